package prune

import (
	"context"
	"errors"
	"hash/maphash"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// ErrUnread is in the chain of the error for a damaged or a newer record.
var ErrUnread = errors.New("no blob was deleted, since a record that may name any of them cannot be read")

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
	for _, kind := range append(archive.Holders(), ledger.Outcomes()) {
		records := listing.Where(r.State.Store.List(ctx, kind.Folder), func(record store.Listed) bool {
			return !record.Modified.Before(since) && (!record.FenceSized() || !r.Erased.Has(record.Name)) && r.firstSight(kind, record)
		})
		err := listing.Each(ctx, records, func(ctx context.Context, record store.Listed) error {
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

// firstSight keeps the second mark from reading again the new records that the first has read.
func (r *Run) firstSight(kind store.Kind, record store.Listed) bool {
	if record.Modified.Before(r.began.Add(-writeSlack)) {
		return true
	}
	key := maphash.Comparable(r.seed, sighting{kind.Folder, record.Name, record.Modified.UnixNano(), record.Size})
	seen := r.recent[key]
	r.recent[key] = true
	return !seen
}

type sighting struct {
	folder, name   string
	modified, size int64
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
