package archive

import (
	"context"
	"errors"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// finalsAtOnce is how many finals' records are read side by side.
const finalsAtOnce = 8

// repeat notes when a final's judgement was last submitted again. The final's own record never changes.
type repeat struct {
	store.Versioned
	At evidence.Time `json:"at"`
}

// SaveRepeat notes that the judgement of a stored final was submitted again.
func (a *Archive) SaveRepeat(ctx context.Context, final string, at evidence.Time) error {
	return store.Save(ctx, a.store, "repeats/"+final, &repeat{At: at})
}

// finalsOf needs no index: a final's id begins with its plan's.
func (a *Archive) finalsOf(ctx context.Context, plan string) iter.Seq2[store.Listed, error] {
	return a.store.ListPrefix(ctx, EvidenceFolder, plan+"-f")
}

// Finals returns the finals that were made from a plan, in the order in which they were first made.
func (a *Archive) Finals(ctx context.Context, plan string) ([]evidence.Finalized, error) {
	var finals []evidence.Finalized
	for listed, err := range a.finalsOf(ctx, plan) {
		if err != nil {
			return nil, err
		}
		if _, err := document.ParseID(listed.Name); err == nil {
			finals = append(finals, evidence.Finalized{ID: listed.Name, FirstAt: evidence.At(listed.Modified)})
		}
	}
	if len(finals) == 0 {
		return nil, a.Remembered(ctx, plan)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(finalsAtOnce)
	for i := range finals {
		group.Go(func() error { return a.date(ctx, &finals[i]) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(finals, func(a, b evidence.Finalized) int { return a.FirstAt.Compare(b.FirstAt.Time) })
	return finals, nil
}

// date takes a final's times from its records, since copying a store changes those of its objects. A record that
// cannot be understood must not hide the other finals, so it keeps its object's time.
func (a *Archive) date(ctx context.Context, final *evidence.Finalized) error {
	record, recordErr := store.LoadOptional[Record](ctx, a.store, evidenceKey(final.ID))
	note, noteErr := store.LoadOptional[repeat](ctx, a.store, "repeats/"+final.ID)
	for _, err := range []error{recordErr, noteErr} {
		if err != nil && !errors.Is(err, store.ErrDamaged) && !errors.Is(err, store.ErrNewerFormat) {
			return err
		}
	}
	if record != nil {
		final.FirstAt = record.StoredAt
	}
	if final.LastAt = final.FirstAt; note != nil && note.At.After(final.FirstAt.Time) {
		final.LastAt = note.At
	}
	return nil
}
