package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/refleet/internal/state/prune"
	"example.com/refleet/tasks/evidence"
)

const (
	unlimited = math.MaxInt
	// jobsPerLook is how many jobs Redis is asked about in one round trip.
	jobsPerLook = 500
)

// finish removes what is found for all the erased plans at once: their tasks, and their receipts if that takes reading no
// more than so many records.
func (e *erasure) finish(ctx context.Context, records int) (*evidence.Erasure, error) {
	result := &evidence.Erasure{DryRun: e.dryRun, Plans: []evidence.ErasedPlan{}, Kept: e.kept()}
	ids := e.ids()
	for _, id := range ids {
		result.Plans = append(result.Plans, e.plans[id])
	}
	if e.dryRun {
		return result, nil
	}
	err := e.tidy(ctx)
	if err == nil {
		result.Receipts, err = e.deleteReceipts(ctx, ids, e.receipts, records)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// tidy removes the erased plans' tasks, and the half-written files of a folder's dead writers.
func (e *erasure) tidy(ctx context.Context) error {
	if dir := e.state.Dir; dir != nil {
		if err := dir.TidyScratch(ctx); err != nil {
			return err
		}
	}
	return e.state.Queues.Remove(ctx, e.has)
}

// deleteReceipts deletes those blobs of forgotten plans that nothing else names. Another tenant's search may have had
// the very same reply, and only the records can tell.
func (j *Jobs) deleteReceipts(ctx context.Context, plans, refs []string, records int) (*evidence.ErasedReceipts, error) {
	if refs = slices.Compact(slices.Sorted(slices.Values(refs))); len(refs) == 0 {
		return &evidence.ErasedReceipts{}, nil
	}
	if records != unlimited {
		if large, err := prune.Exceeds(ctx, j.state.Store, records); large || err != nil {
			return &evidence.ErasedReceipts{Left: len(refs), LeftBecause: fmt.Sprintf("the store has over %d records, any of which may share them", records)}, err
		}
	}
	run := &prune.Run{State: j.state}
	for _, id := range plans {
		run.Erased.Add(id)
	}
	err := run.SurveyOnly(ctx, refs)
	if err == nil {
		err = run.Sweep(ctx)
	}
	if errors.Is(err, prune.ErrUnread) {
		return &evidence.ErasedReceipts{Left: len(refs), LeftBecause: evidence.AsError(err).Message}, nil
	} else if err != nil {
		return nil, err
	}
	return &evidence.ErasedReceipts{Deleted: run.Counts.Deleted, Shared: run.Named()}, nil
}

// Disown deletes the search results that a step stored for a job which turned out to be forgotten.
func (j *Jobs) Disown(ctx context.Context, id string, refs []string) error {
	_, err := j.deleteReceipts(ctx, []string{id}, refs, promptRecords)
	return err
}

// evict takes a job out of this process's Redis if it is forgotten, and then returns CodeForgotten.
func (j *Jobs) evict(ctx context.Context, id string) error {
	err := j.archive.Remembered(ctx, id)
	if !isForgotten(err) {
		return err
	}
	if fault := j.live.Forget(ctx, id); fault != nil {
		return fault
	}
	return cmp.Or(j.state.Queues.Remove(ctx, func(job string) bool { return job == id }), err)
}

// evictAll takes out of Redis the forgotten jobs that a backup or a stale replica has brought back.
func (j *Jobs) evictAll(ctx context.Context) error {
	var asked []string
	back := map[string]bool{}
	look := func() error {
		present, err := j.live.Among(ctx, asked)
		for _, id := range present {
			if back[id] = true; err == nil {
				err = j.live.Forget(ctx, id)
			}
		}
		asked = asked[:0]
		return err
	}
	for id, err := range j.archive.Forgotten(ctx) {
		if asked = append(asked, id); err == nil && len(asked) == jobsPerLook {
			err = look()
		}
		if err != nil {
			return err
		}
	}
	if err := look(); err != nil || len(back) == 0 {
		return err
	}
	return j.state.Queues.Remove(ctx, func(id string) bool { return back[id] })
}
