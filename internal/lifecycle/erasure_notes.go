package lifecycle

import (
	"maps"
	"slices"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// namedInError is how many unreadable plans an error lists.
const namedInError = 10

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

func (e *erasure) passOver(id string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.plans, id)
	e.unread[id] = true
}

// has, ids, kept and incomplete are for when no plan is being halted or erased.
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

// incomplete returns an error if any plan was passed over.
func (e *erasure) incomplete() error {
	if len(e.unread) == 0 {
		return nil
	}
	ids := slices.Sorted(maps.Keys(e.unread))
	return evidence.Errorf(evidence.CodeHost,
		"%d plans are damaged or newer, and may be among those to forget (%s); all else was dealt with. Restore them, upgrade, or forget them by id",
		len(ids), strings.Join(ids[:min(len(ids), namedInError)], ", "))
}
