package lifecycle

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"sync"
	"time"

	"example.com/refleet/internal/rules/document"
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
	// unread are the plans that were passed over.
	unread map[string]bool
	// earlier has the ids of the scope's plans that an earlier call erased.
	earlier sync.Map
}

// halted is what erasing a plan needs of its tombstone.
type halted struct {
	scope    string
	searches int
	again    bool
}

func (j *Jobs) newErasure(dryRun bool) *erasure {
	return &erasure{
		Jobs: j, dryRun: dryRun, plans: map[string]evidence.ErasedPlan{}, halted: map[string]halted{}, heirs: map[string]evidence.Heir{}, unread: map[string]bool{},
	}
}

// halt makes a plan forgotten, even one whose request is yet to be stored, and stops its job. One that a later release has
// written to is passed over, so that it holds up no other.
func (e *erasure) halt(ctx context.Context, id string) error {
	if !e.take(id) {
		return nil
	}
	tombstone, buried, err := e.inspect(ctx, id)
	if store.Unreadable(err) {
		e.passOver(id)
		return nil
	} else if err != nil && evidence.CodeOf(err) != evidence.CodeNotFound {
		return err
	}
	if !e.dryRun {
		if err := e.bury(ctx, id, tombstone, buried); err != nil {
			return err
		}
	}
	e.addReceipts(tombstone.Receipts)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.halted[id] = halted{tombstone.Scope, tombstone.Searches, buried}
	return nil
}

// bury fences the evidence before Redis wakes the job's waiters, who look there.
func (j *Jobs) bury(ctx context.Context, id string, tombstone archive.Tombstone, buried bool) error {
	if !buried {
		tombstone.At = evidence.At(time.Now())
		if err := j.archive.SaveTombstone(ctx, id, &tombstone); err != nil {
			return err
		}
	}
	if err := j.archive.FenceEvidence(ctx, id); err != nil {
		return err
	}
	return j.live.Forget(ctx, id)
}

// eraseEach calls visit, which halts plans, for each id. It then erases those, even if a visit has failed.
func (e *erasure) eraseEach(ctx context.Context, ids iter.Seq2[string, error], visit func(context.Context, string) error) error {
	return cmp.Or(listing.Each(ctx, ids, visit), e.eraseHalted(ctx))
}

// eraseHalted erases the plans that have been halted, and then the rechecks that it finds of them.
func (e *erasure) eraseHalted(ctx context.Context) error {
	for len(e.halted) > 0 {
		batch, records := e.halted, e.state.Store
		e.halted = map[string]halted{}
		if len(batch) >= manyPlans {
			records = store.ListOnce(records, func(name string) bool {
				_, wanted := batch[name[:min(len(name), document.PlanIDLength)]]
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

func (e *erasure) erase(ctx context.Context, from family, id string, plan halted) error {
	if !e.dryRun {
		if err := from.archive.BarFollowUps(ctx, id); err != nil {
			return err
		}
	}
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
	return e.state.Queues.Remove(ctx, func(id string) bool {
		_, earlier := e.earlier.Load(id)
		return earlier || e.has(id)
	})
}
