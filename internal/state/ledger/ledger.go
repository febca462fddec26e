// Package ledger is the authority on paid searches. A search may be sent only by the one who created its entry, and an
// entry is never removed, and changed only to forget its words. It lives in the store because Redis can lose writes.
//
//	ledger/<plan id>.<search id>             one search, created before it is sent
//	ledger/<plan id>.<search id>-<n>         the same, if the keys before it are struck out (see Claim)
//	ledger/outcomes/<plan id>.<search id>    the same with its outcome; a new object costs a store less than a rewrite
//	ledger/retries/<plan id>.<retry id>      that the one plan was retried as the other
//	usage/<day>                              a subtotal, which only saves reading
package ledger

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/format1"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// DemoProvider names the demo's made-up search endpoint. Its entries cost nothing and are never counted.
const DemoProvider = "demo"

// Entry is one search that was, or may have been, sent.
type Entry struct {
	store.Versioned
	Plan     string `json:"plan"`
	Scope    string `json:"scope,omitzero"`
	Provider string `json:"provider"`
	// Holder names the process that took its room under the daily limits. The first release wrote neither it nor Scope.
	Holder string `json:"holder,omitzero"`
	// Sender is the token of the lease under which the entry was created.
	Sender string         `json:"sender"`
	Search planner.Search `json:"search"`
	// Forgotten marks an entry that holds no query and no result.
	Forgotten bool `json:"forgotten,omitzero"`
	// Struck marks a line that has no entry and never will.
	Struck bool `json:"struck,omitzero"`
}

// Newest implements store.Record. Format 2 is for an entry whose search holds anything that format 1 had no word for.
func (Entry) Newest() store.Version { return 2 }

func (e Entry) versioned() *Entry {
	e.Format = store.Version(format1.FormatOf(e.Search.Search, format1.Search))
	return &e
}

// Ledger reads and writes entries.
type Ledger struct {
	store   store.Store
	archive *archive.Archive
}

// New returns the ledger in s.
func New(s store.Store) *Ledger { return &Ledger{store: s, archive: archive.New(s)} }

const (
	entriesFolder  = "ledger"
	outcomesFolder = entriesFolder + "/outcomes"
)

// Key names a search among all plans'. It is also the key of its first line.
func Key(plan, search string) string { return entriesFolder + "/" + plan + "." + search }

func outcomeKey(plan, search string) string { return outcomesFolder + "/" + plan + "." + search }

// Open creates the entry, and reports whether its sender has the right to send. After a fault it can be called again:
// finding the sender's own entry means that the first call won.
func (l *Ledger) Open(ctx context.Context, entry *Entry, claim Claim) (won bool, err error) {
	for _, rival := range claim.Rivals {
		if out, err := l.strikeOut(ctx, rival); !out {
			return false, err
		}
	}
	line := Line{entry.Plan, entry.Search.ID, claim.Line}
	standing, err := remembered(store.SaveFirst(ctx, l.store, line.key(), entry.versioned()))
	return err == nil && !standing.Struck && standing.Sender == entry.Sender, err
}

// Settle stores the outcome of an entry that its sender opened. If the plan has been forgotten meanwhile, only the bill
// learns of it, and the error is CodeForgotten.
func (l *Ledger) Settle(ctx context.Context, entry *Entry) error {
	at := outcomeKey(entry.Plan, entry.Search.ID)
	standing, err := store.SaveFirst(ctx, l.store, at, entry.versioned())
	switch {
	case err != nil:
		return err
	case standing.Forgotten:
		standing.Search.Outcome, standing.Search.ReceiptBlobRef = entry.Search.Outcome, entry.Search.ReceiptBlobRef
		return cmp.Or(store.Save(ctx, l.store, at, standing), error(evidence.Forgotten(entry.Plan)))
	case standing.Sender != entry.Sender: // A copy of another plan's search gives way to what was really sent.
		return store.Save(ctx, l.store, at, entry.versioned())
	}
	return nil
}

// Entry returns one search's entry, with its outcome if it has one, or nil if it was never sent.
func (l *Ledger) Entry(ctx context.Context, plan, search string) (*Entry, error) {
	_, entry, err := l.load(ctx, Line{Plan: plan, Search: search})
	return remembered(entry, err)
}

// load returns a search's outcome, or else what current does.
func (l *Ledger) load(ctx context.Context, line Line) (Line, *Entry, error) {
	if settled, err := store.LoadOptional[Entry](ctx, l.store, outcomeKey(line.Plan, line.Search)); settled != nil || err != nil {
		return line, settled, err
	}
	return l.current(ctx, line)
}

// Account is what the ledger has of a plan's searches, in plan order.
type Account struct {
	// Entries has nil for a search that was never sent, and Free the line that it would go on.
	Entries []*Entry
	Free    []Line
}

// NewAccount returns that of a plan which has never run.
func NewAccount(plan string, searches int) Account {
	account := Account{Entries: make([]*Entry, searches), Free: make([]Line, searches)}
	for i := range account.Free {
		account.Free[i] = Line{Plan: plan, Search: planner.SearchID(i)}
	}
	return account
}

// Account reads a request's searches.
func (l *Ledger) Account(ctx context.Context, request *document.Request) (Account, error) {
	account := NewAccount(request.ID(), len(request.Plan.Queries))
	var group errgroup.Group
	for i, first := range account.Free {
		group.Go(func() error {
			line, entry, err := l.load(ctx, first)
			entry, err = remembered(entry, err)
			if entry != nil && (entry.Search.ID != first.Search || !planner.Planned(entry.Search.Search, request)) {
				return store.Damaged(line.key(), errors.New("its search is not the plan's"))
			}
			account.Entries[i], account.Free[i] = entry, line
			return err
		})
	}
	return account, group.Wait()
}

// Entries returns the entry of each of a request's searches, in plan order; nil for one that was never sent.
func (l *Ledger) Entries(ctx context.Context, request *document.Request) ([]*Entry, error) {
	account, err := l.Account(ctx, request)
	return account.Entries, err
}
