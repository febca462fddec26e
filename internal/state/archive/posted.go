package archive

import (
	"context"
	"iter"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const postedFolder = "posted"

// posted says that an outbox has settled every end before Until.
type posted struct {
	store.Versioned
	Until evidence.Time `json:"until"`
}

// SavePosted replaces the time before which the named outbox owes nothing.
func (a *Archive) SavePosted(ctx context.Context, outbox string, until time.Time) error {
	return store.Save(ctx, a.store, postedFolder+"/"+outbox, &posted{Until: evidence.At(until)})
}

// Posted returns that time for each outbox, by name. For a record that cannot be read it is zero: anything may be owed.
func (a *Archive) Posted(ctx context.Context) (map[string]time.Time, error) {
	marks := map[string]time.Time{}
	for listed, err := range a.store.List(ctx, postedFolder) {
		if err != nil {
			return nil, err
		}
		switch mark, err := store.LoadOptional[posted](ctx, a.store, postedFolder+"/"+listed.Name); {
		case mark != nil || store.Unreadable(err):
			marks[listed.Name] = evidence.OrZero(mark).Until.Time
		case err != nil:
			return nil, err
		}
	}
	return marks, nil
}

// DeletePosted follows the end of an outbox that owes nothing.
func (a *Archive) DeletePosted(ctx context.Context, outbox string) error {
	return a.store.Delete(ctx, postedFolder+"/"+outbox)
}

// CollectedSince yields the id of every plan whose evidence was written since a time, by the store's clock.
func (a *Archive) CollectedSince(ctx context.Context, since time.Time) iter.Seq2[string, error] {
	return listing.Pick(a.store.List(ctx, EvidenceFolder), func(listed store.Listed) (string, bool) {
		id, _ := document.ParseID(listed.Name)
		return id, id != "" && id == document.PlanID(id) && !listed.Modified.Before(since)
	})
}
