package ledger

import (
	"context"
	"iter"
	"path"
	"sync"
	"time"

	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// clockSlack allows for a store whose clock is behind a worker's.
const clockSlack = time.Hour

// PlanOf returns the plan in an entry's key.
func PlanOf(key string) string { return lineOf(path.Base(key)).Plan }

// ScopeOf returns a plan's scope, which entries of the first release lack. It is empty if the request is gone or damaged.
func (l *Ledger) ScopeOf(ctx context.Context, plan string) (string, error) {
	scope, _, err := l.scopeOf(ctx, plan)
	return scope, err
}

func (l *Ledger) scopeOf(ctx context.Context, plan string) (scope string, known bool, err error) {
	submission, err := l.archive.Submission(ctx, plan)
	switch {
	case err == nil:
		return submission.Request.Scope, true, nil
	case store.Unreadable(err) || evidence.CodeOf(err) == evidence.CodeNotFound:
		return "", false, nil
	}
	return "", false, err
}

// Period is the time from Since until just before Until. A zero time leaves that end open.
type Period struct{ Since, Until time.Time }

func (p Period) has(t time.Time) bool {
	return !t.Before(p.Since) && (p.Until.IsZero() || t.Before(p.Until))
}

// paid reports a search that this plan sent to a real provider.
func (e *Entry) paid() bool { return e.Provider != DemoProvider && e.Search.ReusedFrom == "" }

// Each visits, one at a time, the paid searches that were sent in a period. It lists the whole ledger. An entry is
// written after it is timed, so those written before the period need not be read.
func (l *Ledger) Each(ctx context.Context, period Period, visit func(*Entry)) error {
	names := listing.Pick(l.entries(ctx), func(listed store.Listed) (string, bool) {
		return listed.Name, !listed.Modified.Add(clockSlack).Before(period.Since)
	})
	return l.read(ctx, names, func(_ string, entry *Entry, _ bool) {
		if entry.paid() && period.has(entry.Search.SentAt.Time) {
			visit(entry)
		}
	})
}

// entries lists the lines that are neither struck out nor fenced.
func (l *Ledger) entries(ctx context.Context) iter.Seq2[store.Listed, error] {
	return listing.Where(l.store.List(ctx, entriesFolder), func(listed store.Listed) bool {
		return !listed.FenceSized() && listed.Size != int64(len(struck))
	})
}

// read visits the named entries one at a time, each with its outcome and its scope. final says that neither can change.
func (l *Ledger) read(ctx context.Context, names iter.Seq2[string, error], visit func(name string, entry *Entry, final bool)) error {
	var visiting sync.Mutex
	return listing.Each(ctx, names, func(ctx context.Context, name string) error {
		line, entry, err := l.load(ctx, lineOf(name))
		if isForgotten(err) { // A fence over a search that was never sent.
			return nil
		} else if entry == nil {
			return err
		}
		known := true
		if entry.Scope == "" && entry.Holder == "" && !entry.Forgotten {
			if entry.Scope, known, err = l.scopeOf(ctx, line.Plan); err != nil {
				return err
			}
		}
		visiting.Lock()
		defer visiting.Unlock()
		visit(name, entry, known && entry.Search.Outcome != nil && entry.Search.ReusedFrom == "")
		return nil
	})
}
