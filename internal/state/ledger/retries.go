package ledger

import (
	"context"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const linksFolder = entriesFolder + "/retries"

// link says all in its key.
type link struct{ store.Versioned }

// Link records that plan was retried as the stored plan retry. It must come before the retry sends anything.
func (l *Ledger) Link(ctx context.Context, plan, retry string) error {
	// The archive's note has room for one retry, and may be the only trace of the one before.
	earlier, err := l.archive.RetriedAs(ctx, plan)
	if err != nil {
		return err
	}
	for _, id := range slices.Compact([]string{earlier, retry}) {
		if id == "" {
			continue
		}
		if _, err := store.SaveFirst(ctx, l.store, linksFolder+"/"+plan+"."+id, &link{}); err != nil {
			return err
		}
	}
	return l.archive.SaveRetriedAs(ctx, plan, retry)
}

// RetryIDs returns the ids that a plan's retries may have. Those that were made before links were kept are found by the
// archive's note, or by the id that retrying the request unchanged gives. request is nil if it is erased.
func (l *Ledger) RetryIDs(ctx context.Context, plan string, request *document.Request) ([]string, error) {
	var ids []string
	if request != nil {
		unchanged := *request
		unchanged.Plan.RetryOf = plan
		ids = append(ids, unchanged.ID())
	}
	if noted, err := l.archive.RetriedAs(ctx, plan); err != nil {
		return nil, err
	} else if noted != "" {
		ids = append(ids, noted)
	}
	for listed, err := range l.store.ListPrefix(ctx, linksFolder, plan+".") {
		if err != nil {
			return nil, err
		}
		ids = append(ids, strings.TrimPrefix(listed.Name, plan+"."))
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// Retries returns the plans whose plan.retry_of is the given one. In place of one that is forgotten, it returns that one's.
func (l *Ledger) Retries(ctx context.Context, request *document.Request) ([]*document.Request, error) {
	var retries []*document.Request
	// request is only the first's. The others are forgotten.
	for plans, next := []string{request.ID()}, 0; next < len(plans); next, request = next+1, nil {
		ids, err := l.RetryIDs(ctx, plans[next], request)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			switch submission, err := l.archive.Submission(ctx, id); {
			case evidence.CodeOf(err) == evidence.CodeNotFound, slices.Contains(plans, id):
			case isForgotten(err):
				plans = append(plans, id)
			case err != nil:
				return nil, err
			case submission.Request.Plan.RetryOf == plans[next]:
				retries = append(retries, submission.Request)
			}
		}
	}
	return retries, nil
}

// Adopt makes the outcome of another plan's search that of plan's search at index, and returns the entry that stands.
// It writes an outcome with no entry before it, so the search counts as settled and is not counted as sent.
func (l *Ledger) Adopt(ctx context.Context, plan string, index int, bought *Entry) (*Entry, error) {
	adopted := *bought
	adopted.Plan, adopted.Search.ID, adopted.Search.ReusedFrom = plan, planner.SearchID(index), bought.Plan
	return remembered(store.SaveFirst(ctx, l.store, outcomeKey(plan, adopted.Search.ID), adopted.versioned()))
}
