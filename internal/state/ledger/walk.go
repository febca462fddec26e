package ledger

import (
	"cmp"
	"context"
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

// Walk chooses the searches sent in [Since, Until). A zero time leaves that end open.
type Walk struct {
	Since, Until time.Time
	// Scopes has the scope looked up for entries that lack it.
	Scopes bool
}

// Each visits, one at a time, the paid searches that walk chooses. It lists the whole ledger. An entry is written after
// it is timed, so those written before Since need not be read.
func (l *Ledger) Each(ctx context.Context, walk Walk, visit func(*Entry)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	var visiting sync.Mutex
	var plan string
	var lookUp func() (string, error)
	for listed, err := range l.store.List(ctx, entriesFolder) {
		if err != nil {
			return cmp.Or(group.Wait(), err)
		}
		if listed.Modified.Add(clockSlack).Before(walk.Since) || listed.Size == int64(len(struck)) {
			continue
		}
		if its := PlanOf(listed.Name); its != plan || lookUp == nil { // A plan's entries are listed together.
			plan, lookUp = its, sync.OnceValues(func() (string, error) { return l.ScopeOf(ctx, its) })
		}
		scope := lookUp
		group.Go(func() error {
			_, entry, err := l.load(ctx, lineOf(listed.Name))
			if isForgotten(err) { // A fence over a search that was never sent.
				return nil
			}
			if entry == nil || !walk.chooses(entry) {
				return err
			}
			if walk.Scopes && entry.Scope == "" && entry.Holder == "" && !entry.Forgotten {
				if entry.Scope, err = scope(); err != nil {
					return err
				}
			}
			visiting.Lock()
			defer visiting.Unlock()
			visit(entry)
			return nil
		})
	}
	return group.Wait()
}

func (w Walk) chooses(entry *Entry) bool {
	sent := entry.Search.SentAt
	return entry.Provider != DemoProvider && entry.Search.ReusedFrom == "" && !sent.Before(w.Since) && (w.Until.IsZero() || sent.Before(w.Until))
}
