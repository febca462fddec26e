package archive

import (
	"context"
	"errors"
	"iter"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Tombstone says that a plan is forgotten. It is written before anything is erased, and holds what it takes to finish.
type Tombstone struct {
	store.Versioned
	At    evidence.Time `json:"at"`
	Scope string        `json:"scope,omitzero"`
	// Searches is how many the plan had, sent or not. It is negative if its request could not tell.
	Searches int `json:"searches"`
	// Receipts are the refs of the blobs that held its search results. They keep no blob from being pruned.
	Receipts []string `json:"receipts,omitempty"`
}

// SaveTombstone stores a plan's tombstone unless it has one.
func (a *Archive) SaveTombstone(ctx context.Context, plan string, tombstone *Tombstone) error {
	_, err := store.SaveFirst(ctx, a.store, tombstoneKey(plan), tombstone)
	return err
}

// Tombstone returns a plan's tombstone, or nil if it is not forgotten.
func (a *Archive) Tombstone(ctx context.Context, plan string) (*Tombstone, error) {
	return store.LoadOptional[Tombstone](ctx, a.store, tombstoneKey(plan))
}

// Remembered returns a CodeForgotten error if the plan behind an id is forgotten. A writer that no fence can stop asks
// after its write: either it sees the tombstone, or whoever wrote that sees the write.
func (a *Archive) Remembered(ctx context.Context, id string) error {
	switch _, err := a.store.Get(ctx, tombstoneKey(document.PlanID(id))); {
	case err == nil:
		return evidence.Forgotten(document.PlanID(id))
	case errors.Is(err, store.ErrNotFound):
		return nil
	default:
		return err
	}
}

// Forgotten yields the id of every forgotten plan, in order.
func (a *Archive) Forgotten(ctx context.Context) iter.Seq2[string, error] {
	return a.plansIn(ctx, ForgottenFolder)
}

// plansIn yields the plans that have an object in a folder, but for those that have a fence there.
func (a *Archive) plansIn(ctx context.Context, folder string) iter.Seq2[string, error] {
	return listing.Pick(a.store.List(ctx, folder), func(listed store.Listed) (string, bool) { return listed.Name, !listed.FenceSized() })
}

// FenceEvidence erases a plan's collected evidence, and keeps any from being stored.
func (a *Archive) FenceEvidence(ctx context.Context, plan string) error {
	return store.Fence(ctx, a.store, evidenceKey(plan))
}

// FenceRequest erases a plan's request and why it stopped, and keeps the request from being stored again.
func (a *Archive) FenceRequest(ctx context.Context, plan string) error {
	if err := a.store.Delete(ctx, "stops/"+plan); err != nil {
		return err
	}
	return store.Fence(ctx, a.store, requestKey(plan))
}

// FinalIDs returns the ids of the finals that the store has of a plan.
func (a *Archive) FinalIDs(ctx context.Context, plan string) ([]string, error) {
	ids := []string{}
	for listed, err := range a.finalsOf(ctx, plan) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, listed.Name)
	}
	return ids, nil
}

// DeleteFinal erases a final. Its record goes last, since that is how the rest is found.
func (a *Archive) DeleteFinal(ctx context.Context, id string) error {
	if err := a.store.Delete(ctx, "repeats/"+id); err != nil {
		return err
	}
	return a.store.Delete(ctx, evidenceKey(id))
}

// ConfirmFinal follows the writing of a final. If its plan was forgotten meanwhile, it erases the final again.
func (a *Archive) ConfirmFinal(ctx context.Context, id string) error {
	ctx = context.WithoutCancel(ctx)
	err := a.Remembered(ctx, id)
	if evidence.CodeOf(err) == evidence.CodeForgotten {
		if fault := a.DeleteFinal(ctx, id); fault != nil {
			return fault
		}
	}
	return err
}
