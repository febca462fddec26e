package lifecycle

import (
	"context"
	"errors"
	"iter"
	"slices"

	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Forget erases plans, with their finals and rechecks. If one of the ids is unknown, it erases none. After a fault or a
// crash, calling it again finishes the work.
func (j *Jobs) Forget(ctx context.Context, ids []string, dryRun bool) (*evidence.Erasure, error) {
	// halt inspects each again: a job runs on until its turn, and only a fresh look finds the snippets that it has stored since.
	err := listing.Each(ctx, listing.Of(slices.Values(ids)), func(ctx context.Context, id string) error {
		_, _, err := j.inspect(ctx, id)
		return err
	})
	if err != nil {
		return nil, err
	}
	e := j.newErasure(dryRun)
	if err := e.eraseEach(ctx, listing.Of(slices.Values(ids)), e.halt); err != nil {
		return nil, err
	}
	return e.finish(ctx)
}

// ForgetScope is Forget for every plan of a scope. Nothing indexes the store by scope, so it reads every request.
func (j *Jobs) ForgetScope(ctx context.Context, scope string, dryRun bool) (*evidence.Erasure, error) {
	if err := j.state.Store.Ping(ctx); err != nil { // A bucket or a folder that is not there lists as empty.
		return nil, err
	}
	e := j.newErasure(dryRun)
	if err := e.eraseEach(ctx, j.listed(ctx, scope), e.halt); err != nil { // These may be running.
		return nil, err
	}
	err := e.eraseEach(ctx, j.archive.Submitted(ctx), func(ctx context.Context, id string) error {
		switch submission, err := j.archive.Submission(ctx, id); {
		case isForgotten(err):
		case store.Unreadable(err):
			e.passOver(id)
		case err != nil:
			return err
		case submission.Request.Scope == scope:
			return e.halt(ctx, id)
		}
		return nil
	})
	if err == nil && !dryRun {
		err = listing.Each(ctx, j.archive.Forgotten(ctx), func(ctx context.Context, id string) error { return e.recollect(ctx, id, scope) })
	}
	if err != nil {
		return nil, err
	}
	return e.finish(ctx)
}

// recollect takes up the tasks and receipts of a scope's plan that was erased before, by a call that may have died before it got to them.
func (e *erasure) recollect(ctx context.Context, id, scope string) error {
	if e.has(id) {
		return nil
	}
	tombstone, err := e.archive.Tombstone(ctx, id)
	if tombstone != nil && tombstone.Scope == scope {
		e.earlier.Store(id, true)
		var late evidence.Evidence
		late.Searches, err = e.ledger.Outcomes(ctx, id, tombstone.Searches)
		e.addReceipts(slices.Concat(tombstone.Receipts, resultBlobs(&late)))
	}
	if store.Unreadable(err) {
		return nil
	}
	return err
}

// finish removes what is found for all the erased plans at once: their tasks and their receipts.
func (e *erasure) finish(ctx context.Context) (*evidence.Erasure, error) {
	result := &evidence.Erasure{DryRun: e.dryRun, Plans: []evidence.ErasedPlan{}, Kept: e.kept()}
	ids := e.ids()
	for _, id := range ids {
		result.Plans = append(result.Plans, e.plans[id])
	}
	if e.dryRun {
		return result, e.incomplete()
	}
	err := e.tidy(ctx)
	if err == nil {
		result.Receipts, err = e.deleteReceipts(ctx, ids, e.receipts)
	}
	if err != nil {
		return nil, err
	}
	return result, e.incomplete()
}

// listed yields the jobs that Redis has of a scope.
func (j *Jobs) listed(ctx context.Context, scope string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		err := j.live.Walk(ctx, evidence.JobFilter{Scope: scope, Limit: jobsPerLook}, func(job live.View) bool {
			return job.Scope != scope || yield(job.ID, nil)
		})
		if err != nil {
			yield("", err)
		}
	}
}

func isForgotten(err error) bool { return evidence.CodeOf(err) == evidence.CodeForgotten }

// isAbsent reports a record that has nothing to tell: it is missing, erased or damaged.
func isAbsent(err error) bool {
	return evidence.CodeOf(err) == evidence.CodeNotFound || isForgotten(err) || errors.Is(err, store.ErrDamaged)
}
