// Package prune deletes the blobs that nothing names, beside running jobs.
//
// A blob is named by its content, so a job may store one that is there already, and name it a moment later. No look at
// a blob's age can rule that out, since the write may fall between the look and the deletion. So a run deletes in two steps:
//
//  1. Mark what Redis and every record name, and move the rest to the trash, where readers still find it.
//  2. Wait for the writers under way (see archive.Draft), and mark what has been written since. Bring that back, and
//     delete the rest.
//
// A run that is killed leaves blobs in the trash, and the next one judges them with its own. Runs take no lock, since none
// could stop a run that was only suspended: archive.SetAside says why any number may overlap.
package prune

import (
	"context"
	"crypto/rand"
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state"
	"example.com/refleet/tasks/evidence"
)

// Run is one prune. Set its fields, call Survey or SurveyOnly, and then Sweep.
type Run struct {
	State *state.State
	// Erased are the plans whose records keep no blob.
	Erased Plans
	// Unseen, if set, returns since when jobs whose Redis is out of sight may have stored blobs, or zero if none runs.
	Unseen func(context.Context) (time.Time, error)
	// DryRun writes nothing.
	DryRun   bool
	Progress func(evidence.PruneProgress)

	// Counts has Records and what follows it.
	Counts evidence.Pruning
	// Leftovers are those of Erased that still have a record with words in it. One may stand twice.
	Leftovers []string

	// mu guards Counts, Leftovers, Progress and setAside.
	mu   sync.Mutex
	name string
	// began is by the store's clock. A blob that was written after cutoff is spared.
	began, cutoff time.Time
	// only, unless nil, are the digests to judge, whatever their age.
	only       []string
	candidates candidates
	// strays are the hashes of the names that other runs had put in the trash when this one began.
	strays []uint64
	// straysSeen is when they had all been listed.
	straysSeen time.Time
	// recent has a hash for each record that was read, and is new enough for the second mark.
	recent   map[uint64]bool
	seed     maphash.Seed
	setAside int
}

// Survey finds the blobs that are older than grace and that nothing names. It fails unless it can read every record.
func (r *Run) Survey(ctx context.Context, grace time.Duration) error {
	unseen, err := r.begin(ctx)
	if err != nil {
		return err
	}
	if r.cutoff = r.began.Add(-grace); !unseen.IsZero() && unseen.Before(r.cutoff) {
		r.cutoff = unseen
	}
	for blob, err := range r.State.Archive.Blobs(ctx) {
		if err != nil {
			return err
		}
		if r.Counts.Blobs++; blob.Modified.After(r.cutoff) {
			r.Counts.Spared++
		} else if len(blob.Name) == digestLength {
			r.candidates.add(blob.Name)
		}
		r.report(evidence.PruneListing, r.Counts.Blobs)
	}
	return r.survey(ctx)
}

// SurveyOnly is Survey for the given refs alone, however new. They must be of blobs that their writers name in the store.
func (r *Run) SurveyOnly(ctx context.Context, refs []string) error {
	r.only, r.Unseen = []string{}, nil
	for _, ref := range refs {
		if digest, err := document.ParseRef(ref); err == nil && r.candidates.add(digest) {
			r.only = append(r.only, digest)
		}
	}
	slices.Sort(r.only)
	r.only = slices.Compact(r.only)
	if _, err := r.begin(ctx); err != nil {
		return err
	}
	return r.survey(ctx)
}

// Named returns how many of SurveyOnly's blobs are kept, once that has succeeded.
func (r *Run) Named() (count int) {
	for _, digest := range r.only {
		if _, named := r.candidates.judge(digest); named {
			count++
		}
	}
	return count
}

func (r *Run) begin(ctx context.Context) (unseen time.Time, err error) {
	r.name, r.seed, r.recent = rand.Text(), maphash.MakeSeed(), map[uint64]bool{}
	r.began, unseen, err = r.stamp(ctx)
	return unseen, err
}

// stamp comes before the look at unseen jobs: a job that is resumed later than that look finds the stamp.
func (r *Run) stamp(ctx context.Context) (now, unseen time.Time, err error) {
	if now = time.Now(); !r.DryRun {
		now, err = r.State.Archive.StampPrune(ctx)
	}
	if err == nil && r.Unseen != nil {
		unseen, err = r.Unseen(ctx)
	}
	return now, unseen, err
}

func (r *Run) survey(ctx context.Context) error {
	for stray, err := range r.State.Archive.Trash(ctx) {
		if err != nil {
			return err
		}
		digest, _, _ := strings.Cut(stray.Name, ".")
		if _, wanted := slices.BinarySearch(r.only, digest); (wanted || r.only == nil) && r.candidates.add(digest) {
			r.strays = append(r.strays, maphash.String(r.seed, stray.Name))
		}
	}
	if slices.Sort(r.strays); len(r.strays) > 0 {
		r.straysSeen = time.Now()
	}
	r.candidates.seal()
	return r.mark(ctx, time.Time{})
}

func (r *Run) report(stage evidence.PruneStage, done int) {
	if r.Progress != nil {
		r.Progress(evidence.PruneProgress{Stage: stage, Done: done})
	}
}

// count adds one to a counter of the run's.
func (r *Run) count(stage evidence.PruneStage, counter *int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*counter++
	r.report(stage, *counter)
}
