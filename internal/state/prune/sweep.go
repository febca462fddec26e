package prune

import (
	"context"
	"errors"
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// writeSlack is how much older than its arrival a record may look: a store may date it from the start of its upload.
const writeSlack = 5 * time.Minute

// Sweep deletes what the survey found, unless it has been named since.
func (r *Run) Sweep(ctx context.Context) error {
	err := listing.Each(ctx, r.unnamed(ctx), func(ctx context.Context, blob store.Listed) error {
		if r.DryRun {
			r.deleted(blob)
			return nil
		}
		err := r.State.Archive.SetAside(ctx, blob.Name, r.name)
		if err == nil {
			r.count(evidence.PruneSettingAside, &r.setAside)
		} else if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		return err
	})
	if err != nil || r.setAside+len(r.strays) == 0 {
		return err
	}
	var unseen time.Time
	if !r.DryRun {
		if unseen, err = r.markAgain(ctx); err != nil {
			return err
		}
	}
	return listing.Each(ctx, listing.Where(r.State.Archive.Trash(ctx), r.waitedFor), func(ctx context.Context, blob store.Listed) (err error) {
		_, named := r.candidates.judge(blob.Name)
		switch kept := named || !unseen.IsZero() && blob.Modified.After(unseen); {
		case kept && r.DryRun:
			return nil
		case kept:
			return r.State.Archive.BringBack(ctx, blob.Name)
		case !r.DryRun:
			err = r.State.Archive.Destroy(ctx, blob.Name)
		}
		if err == nil {
			r.deleted(blob)
		}
		return err
	})
}

// unnamed yields the candidates that nothing names. It lists the blobs afresh, since one may have been stored again.
func (r *Run) unnamed(ctx context.Context) iter.Seq2[store.Listed, error] {
	blobs := r.State.Archive.Blobs(ctx)
	if r.only != nil {
		blobs = listing.Pick(listing.Of(slices.Values(r.only)), func(digest string) (store.Listed, bool) { return store.Listed{Name: digest}, true })
	}
	return listing.Where(blobs, func(blob store.Listed) bool {
		candidate, named := r.candidates.judge(blob.Name)
		return candidate && !named && len(blob.Name) == digestLength && !blob.Modified.After(r.cutoff)
	})
}

// markAgain waits for the writers that may have stored a blob just before it was set aside, and marks what they named.
func (r *Run) markAgain(ctx context.Context) (unseen time.Time, err error) {
	r.report(evidence.PruneWaiting, 0)
	naming := r.State.Archive.NamingTime
	moving := naming - min(time.Since(r.straysSeen), naming) // Another run's move may still be under way.
	select {
	case <-ctx.Done():
		return unseen, ctx.Err()
	case <-time.After(moving + naming):
	}
	if _, unseen, err = r.stamp(ctx); err != nil {
		return unseen, err
	}
	return unseen, r.mark(ctx, r.began.Add(-writeSlack))
}

// waitedFor reports a blob that was in the trash before the wait. What another run has put there since is that run's.
func (r *Run) waitedFor(blob store.Listed) bool {
	_, stray := slices.BinarySearch(r.strays, maphash.String(r.seed, blob.Name))
	return stray || strings.HasSuffix(blob.Name, "."+r.name)
}

func (r *Run) deleted(blob store.Listed) {
	r.mu.Lock()
	r.Counts.DeletedBytes += blob.Size
	r.mu.Unlock()
	r.count(evidence.PruneDeleting, &r.Counts.Deleted)
}
