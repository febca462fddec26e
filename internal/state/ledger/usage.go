package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/refleet/tasks/evidence"
)

// Usage counts the searches that filter chooses.
func (l *Ledger) Usage(ctx context.Context, filter evidence.UsageFilter) (evidence.Usage, error) {
	usage := evidence.Usage{Rows: []evidence.UsageRow{}}
	counts := map[evidence.UsageRow]int{}
	err := l.Each(ctx, Walk{Since: filter.Since, Until: filter.Until, Scopes: filter.Scope != "" || filter.ByScope}, func(entry *Entry) {
		row := evidence.UsageRow{
			Day: entry.Search.SentAt.UTC().Format(time.DateOnly), Provider: entry.Provider,
			Outcome: cmp.Or(evidence.OrZero(entry.Search.Outcome), evidence.OutcomeUnsettled),
		}
		if filter.ByScope {
			row.Scope = entry.Scope
		}
		if filter.Scope == "" || filter.Scope == entry.Scope {
			counts[row]++
		}
	})
	for row, count := range counts {
		row.Searches = count
		usage.Rows, usage.Total = append(usage.Rows, row), usage.Total+count
	}
	slices.SortFunc(usage.Rows, func(a, b evidence.UsageRow) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Day, b.Day), cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Outcome, b.Outcome))
	})
	return usage, err
}
