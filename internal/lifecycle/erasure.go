package lifecycle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// erasure is the plans that one call forgets. Several may be erased at once.
type erasure struct {
	*Jobs
	dryRun bool

	mu       sync.Mutex
	plans    map[string]evidence.ErasedPlan
	heirs    map[string]evidence.Heir
	receipts []string
	// ignoreReceipts is for a prune, which finds them by itself.
	ignoreReceipts bool
}

func (j *Jobs) newErasure(dryRun bool) *erasure {
	return &erasure{Jobs: j, dryRun: dryRun, plans: map[string]evidence.ErasedPlan{}, heirs: map[string]evidence.Heir{}}
}

// erase forgets one plan, even one whose request is yet to be stored. Each step is safe to repeat, and the order is such
// that no writer is missed: it meets a fence, or finds the tombstone after its write, or has written before the listing
// that follows the tombstone. The request goes last, so a plan that still has one is a plan to finish.
func (e *erasure) erase(ctx context.Context, id string) error {
	if !e.take(id) {
		return nil
	}
	r, err := e.inspect(ctx, id)
	if err != nil && evidence.CodeOf(err) != evidence.CodeNotFound {
		return err
	}
	if err := e.halt(ctx, id, r); err != nil {
		return err
	}
	heirs, rechecks, err := e.descendants(ctx, id, r.submission)
	if err != nil {
		return err
	}
	finals, err := e.archive.FinalIDs(ctx, id)
	if err != nil {
		return err
	}
	for _, recheck := range rechecks {
		if err := e.erase(ctx, recheck); err != nil {
			return err
		}
	}
	e.note(evidence.ErasedPlan{ID: id, Finals: finals, Again: r.buried}, heirs, r.tombstone.Receipts)
	if e.dryRun {
		return nil
	}
	if err := e.bequeath(ctx, id, heirs); err != nil {
		return err
	}
	// A search that was in flight may have landed since the first look.
	landed, err := e.ledger.Forget(ctx, id, r.tombstone.Scope, r.tombstone.Searches)
	if err != nil {
		return err
	}
	e.addReceipts(landed)
	for _, final := range finals {
		if err := e.archive.DeleteFinal(ctx, final); err != nil {
			return err
		}
	}
	return e.archive.FenceRequest(ctx, id)
}

// halt makes a plan forgotten, and stops its job. The evidence is fenced before Redis wakes the job's waiters, who look there.
func (e *erasure) halt(ctx context.Context, id string, r remains) error {
	if e.dryRun {
		return nil
	}
	if !r.buried {
		r.tombstone.At = evidence.At(time.Now())
		if err := e.archive.SaveTombstone(ctx, id, &r.tombstone); err != nil {
			return err
		}
	}
	if err := e.archive.FenceEvidence(ctx, id); err != nil {
		return err
	}
	return e.live.Forget(ctx, id)
}

// recollect takes up the receipts of a scope's plan that was erased before, by a call that may have died before it got to them.
func (e *erasure) recollect(ctx context.Context, id, scope string) error {
	tombstone, err := e.archive.Tombstone(ctx, id)
	if tombstone != nil && tombstone.Scope == scope {
		e.addReceipts(tombstone.Receipts)
	}
	if errors.Is(err, store.ErrDamaged) {
		return nil
	}
	return err
}

// take reports whether a plan is new to this erasure.
func (e *erasure) take(id string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	_, taken := e.plans[id]
	if !taken {
		e.plans[id] = evidence.ErasedPlan{ID: id}
	}
	return !taken
}

func (e *erasure) note(plan evidence.ErasedPlan, heirs []heir, receipts []string) {
	e.addReceipts(receipts)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.plans[plan.ID] = plan
	for _, heir := range heirs {
		e.heirs[heir.ID] = heir.Heir
	}
}

func (e *erasure) addReceipts(refs []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.ignoreReceipts {
		e.receipts = append(e.receipts, refs...)
	}
}

func (e *erasure) has(id string) bool {
	_, erased := e.plans[id]
	return erased
}

// ids and kept are for when no plan is being erased any more.
func (e *erasure) ids() []string {
	ids := slices.AppendSeq(make([]string, 0, len(e.plans)), maps.Keys(e.plans))
	slices.Sort(ids)
	return ids
}

func (e *erasure) kept() []evidence.Heir {
	kept := []evidence.Heir{}
	for _, id := range slices.Sorted(maps.Keys(e.heirs)) {
		if !e.has(id) {
			kept = append(kept, e.heirs[id])
		}
	}
	return kept
}
