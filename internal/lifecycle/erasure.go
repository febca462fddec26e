package lifecycle

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// manyPlans is from how many on a whole folder is listed once, and not a part of it for each.
const manyPlans = 16

// erasure is the plans that one call forgets: it halts each, and then erases them all.
//
// Each step is safe to repeat, and the order is such that no writer is missed: it meets a fence, or finds the tombstone
// after its write, or has written before the listing that follows the tombstone. The request goes last, so a plan that
// still has one is a plan to finish.
type erasure struct {
	*Jobs
	dryRun bool
	// ignoreReceipts is for a prune, which finds them by itself.
	ignoreReceipts bool

	mu    sync.Mutex
	plans map[string]evidence.ErasedPlan
	// halted are the plans that are yet to be erased.
	halted   map[string]halted
	heirs    map[string]evidence.Heir
	receipts []string
}

// halted is what erasing a plan needs of its tombstone.
type halted struct {
	scope    string
	searches int
	again    bool
}

func (j *Jobs) newErasure(dryRun bool) *erasure {
	return &erasure{Jobs: j, dryRun: dryRun, plans: map[string]evidence.ErasedPlan{}, halted: map[string]halted{}, heirs: map[string]evidence.Heir{}}
}

// halt makes a plan forgotten, even one whose request is yet to be stored, and stops its job. The evidence is fenced
// before Redis wakes the job's waiters, who look there.
func (e *erasure) halt(ctx context.Context, id string) error {
	if !e.take(id) {
		return nil
	}
	tombstone, buried, err := e.inspect(ctx, id)
	if err != nil && evidence.CodeOf(err) != evidence.CodeNotFound {
		return err
	}
	e.addReceipts(tombstone.Receipts)
	e.mu.Lock()
	e.halted[id] = halted{tombstone.Scope, tombstone.Searches, buried}
	e.mu.Unlock()
	if e.dryRun {
		return nil
	}
	if !buried {
		tombstone.At = evidence.At(time.Now())
		if err := e.archive.SaveTombstone(ctx, id, &tombstone); err != nil {
			return err
		}
	}
	if err := e.archive.FenceEvidence(ctx, id); err != nil {
		return err
	}
	return e.live.Forget(ctx, id)
}

// eraseHalted erases the plans that have been halted, and then the rechecks that it finds of them.
func (e *erasure) eraseHalted(ctx context.Context) error {
	for len(e.halted) > 0 {
		batch, records := e.halted, e.state.Store
		e.halted = map[string]halted{}
		if len(batch) >= manyPlans {
			records = store.ListOnce(records, func(name string) bool {
				_, wanted := batch[name[:min(len(name), planIDLength)]]
				return wanted
			})
		}
		from := family{archive.New(records), ledger.New(records)}
		err := listing.Each(ctx, listing.Of(maps.Keys(batch)), func(ctx context.Context, id string) error {
			return e.erase(ctx, from, id, batch[id])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

const planIDLength = len("ref-0123456789abcdef")

func (e *erasure) erase(ctx context.Context, from family, id string, plan halted) error {
	heirs, rechecks, err := from.descendants(ctx, id)
	if err != nil {
		return err
	}
	finals, err := from.archive.FinalIDs(ctx, id)
	if err != nil {
		return err
	}
	for _, recheck := range rechecks {
		if err := e.halt(ctx, recheck); err != nil {
			return err
		}
	}
	if e.note(evidence.ErasedPlan{ID: id, Finals: finals, Again: plan.again}, heirs); e.dryRun {
		return nil
	}
	if err := from.bequeath(ctx, id, heirs); err != nil {
		return err
	}
	// A search that was in flight may have landed since the plan was halted.
	landed, err := from.ledger.Forget(ctx, id, plan.scope, plan.searches)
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

// tidy removes the erased plans' tasks, and the half-written files of a folder's dead writers.
func (e *erasure) tidy(ctx context.Context) error {
	if dir := e.state.Dir; dir != nil {
		if err := dir.TidyScratch(ctx); err != nil {
			return err
		}
	}
	return e.state.Queues.Remove(ctx, e.has)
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

func (e *erasure) note(plan evidence.ErasedPlan, heirs []heir) {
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

// has, ids and kept are for when no plan is being halted or erased.
func (e *erasure) has(id string) bool {
	_, erased := e.plans[id]
	return erased
}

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
