package lifecycle

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/prune"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// PruneOptions are client.PruneOptions with their defaults filled in.
type PruneOptions struct {
	// EndedBefore, unless zero, forgets the jobs that ended before it.
	EndedBefore time.Time
	Grace       time.Duration
	DryRun      bool
	Progress    func(evidence.PruneProgress)
}

// Prune deletes the blobs that nothing names, and finishes any forgetting that was cut short. It changes nothing until
// it has read every record.
func (j *Jobs) Prune(ctx context.Context, options PruneOptions) (*evidence.Pruning, error) {
	if err := j.state.Store.Ping(ctx); err != nil {
		return nil, err
	}
	e := j.newErasure(options.DryRun)
	e.ignoreReceipts = true
	if !options.EndedBefore.IsZero() {
		// With a grace that spares every blob, a survey only proves that the records can be read.
		if _, err := e.survey(ctx, options, math.MaxInt64); err != nil {
			return nil, err
		}
		if err := e.eraseOld(ctx, options); err != nil {
			return nil, err
		}
	}
	run, err := e.survey(ctx, options, options.Grace)
	if err != nil {
		return nil, err
	}
	err = cmp.Or(e.eraseEach(ctx, listing.Of(slices.Values(run.Leftovers)), e.halt), e.incomplete())
	if err == nil && !options.DryRun {
		if err = j.evictAll(ctx); err == nil {
			err = e.tidy(ctx)
		}
	}
	if err == nil {
		err = run.Sweep(ctx)
	}
	if err != nil {
		return nil, err
	}
	result := run.Counts
	result.DryRun, result.Forgotten, result.Kept = options.DryRun, e.ids(), e.kept()
	return &result, nil
}

// survey begins a prune, in which the records of forgotten plans, and of this erasure's, keep no blob.
func (e *erasure) survey(ctx context.Context, options PruneOptions, grace time.Duration) (*prune.Run, error) {
	run := &prune.Run{State: e.state, Unseen: e.runner.unseenSince, DryRun: options.DryRun, Progress: options.Progress}
	var pending []string // Merged in order, since a set that is filled out of order moves its members about.
	if e.dryRun {
		pending = e.ids()
	}
	for id, err := range e.archive.Forgotten(ctx) {
		if err != nil {
			return nil, err
		}
		for ; len(pending) > 0 && pending[0] < id; pending = pending[1:] {
			run.Erased.Add(pending[0])
		}
		run.Erased.Add(id)
	}
	for _, id := range pending {
		run.Erased.Add(id)
	}
	return run, run.Survey(ctx, grace)
}

// eraseOld halts each job as soon as it is found to have ended long ago, so that few can be resumed in between.
func (e *erasure) eraseOld(ctx context.Context, options PruneOptions) error {
	looked := 0
	return e.eraseEach(ctx, e.archive.Submitted(ctx), func(ctx context.Context, id string) error {
		old, err := e.endedBefore(ctx, id, options.EndedBefore)
		if old {
			err = e.halt(ctx, id)
		} else if store.Unreadable(err) {
			err = nil
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		if looked++; options.Progress != nil {
			options.Progress(evidence.PruneProgress{Stage: evidence.PruneForgetting, Done: looked})
		}
		return err
	})
}

func (j *Jobs) endedBefore(ctx context.Context, id string, limit time.Time) (bool, error) {
	submission, err := j.archive.Submission(ctx, id)
	if err != nil || !submission.SubmittedAt.Before(limit) {
		return false, err
	}
	job, err := j.job(ctx, id)
	return err == nil && !job.State.Active() && job.UpdatedAt.Before(limit), err
}
