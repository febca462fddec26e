package prune

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// ErrUnread is in the chain of the error for a damaged or a newer record.
var ErrUnread = errors.New("no blob was deleted, since a record that may name any of them cannot be read")

// Holders are all the records that name blobs.
func Holders() []store.Kind { return append(archive.Holders(), ledger.Outcomes()) }

// Exceeds reports whether a store has more than limit records to read. It reads none.
func Exceeds(ctx context.Context, s store.Store, limit int) (bool, error) {
	for _, kind := range Holders() {
		for _, err := range s.List(ctx, kind.Folder) {
			if limit--; err != nil || limit < 0 {
				return err == nil, err
			}
		}
	}
	return false, nil
}

// mark keeps what Redis names, and what the records written since a time name. Redis is read first, because a name
// moves from there to the store.
func (r *Run) mark(ctx context.Context, since time.Time) error {
	err := r.State.Live.EachUnfinished(ctx, func(id, work string) {
		if !r.Erased.Has(id) {
			r.candidates.keepNamed([]byte(work))
		}
	})
	if err != nil {
		return err
	}
	stage, read := evidence.PruneReading, &r.Counts.Records
	if !since.IsZero() {
		stage, read = evidence.PruneRereading, new(int)
	}
	for _, kind := range Holders() {
		records := where(r.State.Store.List(ctx, kind.Folder), func(record store.Listed) bool {
			return !record.Modified.Before(since) && (!record.FenceSized() || !r.Erased.Has(record.Name))
		})
		err := Each(ctx, records, func(ctx context.Context, record store.Listed) error {
			defer r.count(stage, read)
			return r.read(ctx, kind, record.Name)
		})
		if store.Unreadable(err) {
			return evidence.Errorf(evidence.CodeHost, "%w: %s", ErrUnread, evidence.AsError(err).Message)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) read(ctx context.Context, kind store.Kind, name string) error {
	data, err := r.State.Store.Get(ctx, kind.Folder+"/"+name)
	if errors.Is(err, store.ErrNotFound) { // A final that has just been forgotten.
		return nil
	} else if err != nil {
		return err
	}
	switch err := kind.Check(name, data); {
	case evidence.CodeOf(err) == evidence.CodeForgotten:
	case r.Erased.Has(name):
		r.mu.Lock()
		defer r.mu.Unlock()
		r.Leftovers = append(r.Leftovers, document.PlanID(name))
	case err != nil:
		return err
	default:
		r.candidates.keepNamed(data)
	}
	return nil
}
