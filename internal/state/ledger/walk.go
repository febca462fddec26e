package ledger

import (
	"cmp"
	"context"
	"iter"
	"path"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const (
	// parallelReads is how many objects a walk over the ledger reads at once.
	parallelReads = 16
	// clockSlack allows for a store whose clock is behind a worker's.
	clockSlack = time.Hour
)

// PlanOf returns the plan in an entry's key.
func PlanOf(key string) string { return lineOf(path.Base(key)).Plan }

// ScopeOf returns a plan's scope, which entries of the first release lack. It is empty if the request is gone or damaged.
func (l *Ledger) ScopeOf(ctx context.Context, plan string) (string, error) {
	submission, err := l.archive.Submission(ctx, plan)
	switch {
	case err == nil:
		return submission.Request.Scope, nil
	case store.Unreadable(err) || isForgotten(err) || evidence.CodeOf(err) == evidence.CodeNotFound:
		return "", nil
	}
	return "", err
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
	names := func(yield func(string, error) bool) {
		for listed, err := range l.entries(ctx) {
			if (err != nil || !listed.Modified.Add(clockSlack).Before(period.Since)) && !yield(listed.Name, err) {
				return
			}
		}
	}
	return l.read(ctx, names, func(_ string, entry *Entry) {
		if entry.paid() && period.has(entry.Search.SentAt.Time) {
			visit(entry)
		}
	})
}

// entries lists the lines that are neither struck out nor fenced.
func (l *Ledger) entries(ctx context.Context) iter.Seq2[store.Listed, error] {
	return func(yield func(store.Listed, error) bool) {
		for listed, err := range l.store.List(ctx, entriesFolder) {
			if (err != nil || !listed.FenceSized() && listed.Size != int64(len(struck))) && !yield(listed, err) {
				return
			}
		}
	}
}

// read visits the named entries one at a time, each with its outcome and its scope.
func (l *Ledger) read(ctx context.Context, names iter.Seq2[string, error], visit func(name string, entry *Entry)) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	var visiting sync.Mutex
	var plan string
	var lookUp func() (string, error)
	for name, err := range names {
		if err = cmp.Or(err, running.Err()); err != nil {
			return cmp.Or(group.Wait(), err)
		}
		line := lineOf(name)
		if line.Plan != plan || lookUp == nil { // A plan's entries are listed together.
			plan, lookUp = line.Plan, sync.OnceValues(func() (string, error) { return l.ScopeOf(running, line.Plan) })
		}
		scope := lookUp
		group.Go(func() error {
			_, entry, err := l.load(running, line)
			if isForgotten(err) { // A fence over a search that was never sent.
				return nil
			} else if entry == nil {
				return err
			}
			if entry.Scope == "" && entry.Holder == "" && !entry.Forgotten {
				if entry.Scope, err = scope(); err != nil {
					return err
				}
			}
			visiting.Lock()
			defer visiting.Unlock()
			visit(name, entry)
			return nil
		})
	}
	return group.Wait()
}
