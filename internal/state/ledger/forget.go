package ledger

import (
	"cmp"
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

// blank returns what the bill needs of an entry, and its receipt's ref, which keeps no blob and lets any later erasure find it.
func (e Entry) blank() *Entry {
	return &Entry{
		Versioned: store.Versioned{Format: e.Newest()}, Forgotten: true, Plan: e.Plan, Scope: e.Scope, Provider: e.Provider, Holder: e.Holder,
		Search: planner.Search{Search: evidence.Search{ID: e.Search.ID, SentAt: e.Search.SentAt, Outcome: e.Search.Outcome, ReceiptBlobRef: e.Search.ReceiptBlobRef}},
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

// Uncounted stands for the number of a plan's searches when its request cannot tell. They are then found by listing.
const Uncounted = -1

// Forget erases the queries and results of a plan with so many searches. One that was sent is blanked, and stays on the
// scope's bill. One that was not is fenced, so that it never will be. Neither can get an outcome with results again.
// It returns the refs of the receipts that the searches named.
func (l *Ledger) Forget(ctx context.Context, plan, scope string, searches int) (receipts []string, err error) {
	lines, err := l.firstLines(ctx, plan, searches)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		receipt, err := l.forget(ctx, line, scope)
		if err != nil {
			return nil, err
		} else if receipt != nil {
			receipts = append(receipts, *receipt)
		}
	}
	return receipts, nil
}

// firstLines returns the first line of each search of a plan that has so many.
func (l *Ledger) firstLines(ctx context.Context, plan string, searches int) (lines []Line, err error) {
	if searches != Uncounted {
		return NewAccount(plan, searches).Free, nil
	}
	for _, folder := range []string{entriesFolder, outcomesFolder} {
		for listed, err := range l.store.ListPrefix(ctx, folder, plan+".") {
			if err != nil {
				return nil, err
			}
			if line := (Line{Plan: plan, Search: lineOf(listed.Name).Search}); !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines, nil
}

func (l *Ledger) forget(ctx context.Context, line Line, scope string) (receipt *string, err error) {
	outcome := outcomeKey(line.Plan, line.Search)
	line, sent, err := l.fenceIfUnsent(ctx, line)
	switch {
	case isForgotten(err):
		return nil, store.Fence(ctx, l.store, outcome)
	case errors.Is(err, store.ErrDamaged):
		sent = &Entry{Plan: line.Plan, Provider: unknownProvider}
		sent.Search.SentAt = evidence.At(time.Now())
	case err != nil:
		return nil, err
	}
	sent.Scope = scope
	// An outcome is created, by its sender or here, and whoever loses that race blanks the one that stands.
	settled, err := store.LoadOptional[Entry](ctx, l.store, outcome)
	if settled == nil && err == nil {
		settled, err = store.SaveFirst(ctx, l.store, outcome, sent.blank())
	}
	if errors.Is(err, store.ErrDamaged) {
		settled, err = sent, nil
	}
	if err == nil && (!settled.Forgotten || settled == sent) {
		settled.Scope = scope
		err = store.Save(ctx, l.store, outcome, settled.blank())
	}
	if err != nil {
		return nil, err
	}
	return settled.Search.ReceiptBlobRef, store.Save(ctx, l.store, line.key(), sent.blank())
}

// fenceIfUnsent is current, but leaves no line free: it gives CodeForgotten for a search that has no entry.
func (l *Ledger) fenceIfUnsent(ctx context.Context, line Line) (Line, *Entry, error) {
	for {
		var entry *Entry
		var err error
		if line, entry, err = l.current(ctx, line); entry != nil || err != nil {
			return line, entry, err
		}
		if fenced, err := store.FenceIfFree(ctx, l.store, line.key()); fenced || err != nil {
			return line, nil, cmp.Or(err, error(evidence.Forgotten(line.Plan)))
		}
	}
}

// Outcomes returns those that a plan with so many searches has, without any that cannot be read.
func (l *Ledger) Outcomes(ctx context.Context, plan string, searches int) (outcomes []evidence.Search, err error) {
	lines, err := l.firstLines(ctx, plan, searches)
	for _, line := range lines {
		switch entry, err := store.LoadOptional[Entry](ctx, l.store, outcomeKey(plan, line.Search)); {
		case entry != nil:
			outcomes = append(outcomes, entry.Search.Search)
		case err != nil && !isForgotten(err) && !errors.Is(err, store.ErrDamaged):
			return nil, err
		}
	}
	return outcomes, err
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
			_, err = store.SaveFirst(ctx, l.store, outcomeKey(copied.Plan, search.ID), copied.versioned())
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
