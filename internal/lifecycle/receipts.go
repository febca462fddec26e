package lifecycle

import (
	"context"
	"errors"
	"slices"
	"sync"

	"example.com/refleet/internal/state/prune"
	"example.com/refleet/tasks/evidence"
)

// deleteReceipts deletes those blobs of forgotten plans that nothing else names. Another tenant's search may have had
// the very same reply, and only the records can tell, so it reads them all.
func (j *Jobs) deleteReceipts(ctx context.Context, plans, refs []string) (*evidence.ErasedReceipts, error) {
	if refs = slices.Compact(slices.Sorted(slices.Values(refs))); len(refs) == 0 {
		return &evidence.ErasedReceipts{}, nil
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

// disowned is the search results that this process has stored for forgotten jobs, and has yet to delete.
type disowned struct {
	mu          sync.Mutex
	plans, refs []string
	// deleting is held by the step that is at it.
	deleting sync.Mutex
}

func (d *disowned) take() (plans, refs []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	plans, refs, d.plans, d.refs = d.plans, d.refs, nil, nil
	return plans, refs
}

func (d *disowned) add(id string, refs []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.plans, d.refs = append(d.plans, id), append(d.refs, refs...)
}

func (d *disowned) waiting() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.plans) > 0
}

// Disown deletes the search results that a step stored for a job which turned out to be forgotten. Forgetting a busy
// scope has many steps come here together, so the first reads the store for them all, and the others return at once.
func (j *Jobs) Disown(ctx context.Context, id string, refs []string) (err error) {
	d := &j.disowned
	for d.add(id, refs); d.waiting() && d.deleting.TryLock(); {
		func() {
			defer d.deleting.Unlock()
			plans, refs := d.take()
			_, fault := j.deleteReceipts(ctx, plans, refs)
			err = errors.Join(err, fault)
		}()
	}
	return err
}
