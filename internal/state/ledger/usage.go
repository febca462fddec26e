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

// pagesAtOnce is how many pages of the ledger are added up side by side.
const pagesAtOnce = 4

// Usage counts the searches that filter chooses. It lists the ledger, and reads only what has no subtotal yet.
func (l *Ledger) Usage(ctx context.Context, filter evidence.UsageFilter) (evidence.Usage, error) {
	period := Period{filter.Since, filter.Until}
	pages, err := l.pages(ctx, period.Since)
	if err != nil {
		return evidence.Usage{}, err
	}
	total := counts{}
	var adding sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(pagesAtOnce)
	for _, page := range pages {
		group.Go(func() error {
			part, err := l.count(ctx, page, period)
			adding.Lock()
			defer adding.Unlock()
			for row, count := range part {
				if filter.Scope != "" && row.Scope != filter.Scope {
					continue
				}
				if !filter.ByScope {
					row.Scope = ""
				}
				total[row] += count
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return evidence.Usage{}, err
	}
	usage := evidence.Usage{Rows: total.rows()}
	for _, row := range usage.Rows {
		usage.Total += row.Searches
	}
	return usage, nil
}

// counts has the Searches of each row, under the row without them.
type counts map[evidence.UsageRow]int

func (c counts) add(entry *Entry) {
	c[evidence.UsageRow{
		Day: entry.Search.SentAt.UTC().Format(time.DateOnly), Provider: entry.Provider, Scope: entry.Scope,
		Outcome: cmp.Or(evidence.OrZero(entry.Search.Outcome), evidence.OutcomeUnsettled),
	}]++
}

func (c counts) rows() []evidence.UsageRow {
	rows := make([]evidence.UsageRow, 0, len(c))
	for row, count := range c {
		row.Searches = count
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b evidence.UsageRow) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Day, b.Day), cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Outcome, b.Outcome))
	})
	return rows
}
