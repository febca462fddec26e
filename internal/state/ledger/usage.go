package ledger

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/tasks/evidence"
)

const (
	// parallelReads is how many objects a walk over the ledger reads at once.
	parallelReads = 16
	// clockSlack allows for a store whose clock is behind a worker's.
	clockSlack = time.Hour
)

// Usage counts the searches sent in [since, until). A zero time leaves that end open.
func (l *Ledger) Usage(ctx context.Context, since, until time.Time) (evidence.Usage, error) {
	usage := evidence.Usage{Rows: []evidence.UsageRow{}}
	counts := map[evidence.UsageRow]int{}
	err := l.each(ctx, since, until, func(entry *Entry) {
		outcome := cmp.Or(evidence.OrZero(entry.Search.Outcome), evidence.OutcomeUnsettled)
		counts[evidence.UsageRow{Day: dayOf(entry.Search.SentAt.Time), Provider: entry.Provider, Outcome: outcome}]++
	})
	for row, count := range counts {
		row.Searches = count
		usage.Rows, usage.Total = append(usage.Rows, row), usage.Total+count
	}
	slices.SortFunc(usage.Rows, func(a, b evidence.UsageRow) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Outcome, b.Outcome))
	})
	return usage, err
}

// each visits, one at a time, the paid entries sent in [since, until). An entry is written after it is timed, so those
// written before since need not be read.
func (l *Ledger) each(ctx context.Context, since, until time.Time, visit func(*Entry)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	var visiting sync.Mutex
	for listed, err := range l.store.List(ctx, entriesFolder) {
		if err != nil {
			return cmp.Or(group.Wait(), err)
		}
		if listed.Modified.Add(clockSlack).Before(since) {
			continue
		}
		group.Go(func() error {
			entry, err := l.load(ctx, entriesFolder+"/"+listed.Name)
			if isForgotten(err) || entry != nil && entry.Search.ReusedFrom != "" { // Listed for its fence, and never sent.
				return nil
			} else if entry == nil {
				return err
			}
			if sent := entry.Search.SentAt; entry.Provider != DemoProvider && !sent.Before(since) && (until.IsZero() || sent.Before(until)) {
				visiting.Lock()
				defer visiting.Unlock()
				visit(entry)
			}
			return nil
		})
	}
	return group.Wait()
}

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }
