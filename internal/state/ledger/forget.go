package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// unknownProvider stands in the bill for that of a forgotten entry which could not be read.
const unknownProvider = "unknown"

// blank returns what the bill needs of an entry, and nothing else.
func (e Entry) blank() *Entry {
	return &Entry{
		Versioned: store.Versioned{Format: e.Newest()}, Forgotten: true, Plan: e.Plan, Scope: e.Scope, Provider: e.Provider, Holder: e.Holder,
		Search: planner.Search{Search: evidence.Search{ID: e.Search.ID, SentAt: e.Search.SentAt, Outcome: e.Search.Outcome}},
	}
}

// remembered turns a blank entry into the error that a fence gives.
func remembered(entry *Entry, err error) (*Entry, error) {
	if err == nil && entry != nil && entry.Forgotten {
		return nil, evidence.Forgotten(entry.Plan)
	}
	return entry, err
}

func isForgotten(err error) bool { return evidence.CodeOf(err) == evidence.CodeForgotten }

// Forget erases the queries and results of a plan with so many searches. One that was sent is blanked, and stays on the
// scope's bill. One that was not is fenced, so that it never will be. Neither can get an outcome with results again.
// It returns the refs of the receipts that the searches named.
func (l *Ledger) Forget(ctx context.Context, plan, scope string, searches int) (receipts []string, err error) {
	keys, err := l.keysOf(ctx, plan, searches)
	if err != nil {
		return nil, err
	}
	for _, entryKey := range keys {
		receipt, err := l.forget(ctx, entryKey, plan, scope)
		if err != nil {
			return nil, err
		} else if receipt != nil {
			receipts = append(receipts, *receipt)
		}
	}
	return receipts, nil
}

// keysOf returns the keys of a plan's entries, with those that the store has beyond the given number.
func (l *Ledger) keysOf(ctx context.Context, plan string, searches int) ([]string, error) {
	var keys []string
	for i := range searches {
		keys = append(keys, key(plan, planner.SearchID(i)))
	}
	for _, folder := range []string{entriesFolder, outcomesFolder} {
		for listed, err := range l.store.ListPrefix(ctx, folder, plan+".") {
			if err != nil {
				return nil, err
			}
			keys = append(keys, entriesFolder+"/"+listed.Name)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

func (l *Ledger) forget(ctx context.Context, entryKey, plan, scope string) (receipt *string, err error) {
	if _, err := store.FenceIfFree(ctx, l.store, entryKey); err != nil {
		return nil, err
	}
	sent, err := store.Load[Entry](ctx, l.store, entryKey)
	switch {
	case isForgotten(err):
		return nil, store.Fence(ctx, l.store, outcomeKey(entryKey))
	case errors.Is(err, store.ErrDamaged):
		sent = &Entry{Plan: plan, Provider: unknownProvider}
		sent.Search.SentAt = evidence.At(time.Now())
	case err != nil:
		return nil, err
	}
	sent.Scope = scope
	// An outcome is created, by its sender or here, and whoever loses that race blanks the one that stands.
	settled, err := store.SaveFirst(ctx, l.store, outcomeKey(entryKey), sent.blank())
	if errors.Is(err, store.ErrDamaged) {
		settled, err = sent, nil
	}
	if err == nil && (!settled.Forgotten || settled == sent) {
		settled.Scope = scope
		err = store.Save(ctx, l.store, outcomeKey(entryKey), settled.blank())
	}
	if err != nil {
		return nil, err
	}
	return settled.Search.ReceiptBlobRef, store.Save(ctx, l.store, entryKey, sent.blank())
}

// Outcomes returns the searches of a plan that have one, without those that cannot be read.
func (l *Ledger) Outcomes(ctx context.Context, plan string) ([]evidence.Search, error) {
	var searches []evidence.Search
	for listed, err := range l.store.ListPrefix(ctx, outcomesFolder, plan+".") {
		if err != nil {
			return nil, err
		}
		switch entry, err := store.Load[Entry](ctx, l.store, outcomesFolder+"/"+listed.Name); {
		case isForgotten(err), errors.Is(err, store.ErrDamaged):
		case err != nil:
			return nil, err
		default:
			searches = append(searches, entry.Search.Search)
		}
	}
	return searches, nil
}

// Bequeath gives a retry its own copy of each search that it inherits, before a plan that it descends from is forgotten.
func (l *Ledger) Bequeath(ctx context.Context, own *archive.Submission) error {
	retry := own.Request
	repeated := own.Earlier.Repeated(retry.Plan.Queries) // A follow-up has these in its request.
	inherited, err := l.Reusable(ctx, retry)
	if err != nil {
		return err
	}
	entries, err := l.Entries(ctx, retry)
	for i, search := range inherited {
		if err == nil && search != nil && entries[i] == nil && repeated[i] == nil {
			copied := Entry{Plan: retry.ID(), Scope: retry.Scope, Search: *search}
			_, err = store.SaveFirst(ctx, l.store, outcomeKey(key(copied.Plan, search.ID)), copied.versioned())
		}
	}
	return err
}

// bequest returns, in plan order, the completed searches that a request has its own copies of.
func (l *Ledger) bequest(ctx context.Context, request *document.Request) ([]*planner.Search, error) {
	entries, err := l.Entries(ctx, request)
	copies := make([]*planner.Search, len(entries))
	for i, entry := range entries {
		if entry != nil && entry.Search.ReusedFrom != "" && entry.Search.Status == evidence.SearchCompleted {
			copies[i] = &entry.Search
		}
	}
	return copies, err
}

// Orphaned reports whether a request retries a forgotten plan, at any remove.
func (l *Ledger) Orphaned(ctx context.Context, request *document.Request) (bool, error) {
	for request.Plan.RetryOf != "" {
		if err := l.archive.Remembered(ctx, request.Plan.RetryOf); isForgotten(err) {
			return true, nil
		} else if err != nil {
			return false, err
		}
		elder, err := l.archive.Submission(ctx, request.Plan.RetryOf)
		if err != nil {
			return false, err
		}
		request = elder.Request
	}
	return false, nil
}

// Outcomes are the ledger's records that name blobs.
func Outcomes() store.Kind {
	return store.Kind{Folder: outcomesFolder, Check: func(name string, data []byte) error {
		entry, err := remembered(store.Decode[Entry](outcomesFolder+"/"+name, data))
		if err == nil && entry.Plan == "" {
			return store.Damaged(outcomesFolder+"/"+name, errors.New("it names no plan"))
		}
		return err
	}}
}
