package ledger

import (
	"context"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks/evidence"
)

// Reusable returns, in plan order, the completed searches that a request inherits through plan.retry_of; nil for one
// that it must send. What the named plan itself inherited counts as that plan's.
func (l *Ledger) Reusable(ctx context.Context, request *document.Request) ([]*planner.Search, error) {
	reusable := make([]*planner.Search, len(request.Plan.Queries))
	if request.Plan.RetryOf == "" {
		return reusable, nil
	}
	completed, err := l.completed(ctx, request.Plan.RetryOf)
	if isForgotten(err) {
		return l.bequest(ctx, request)
	} else if err != nil {
		return nil, err
	}
	for i, query := range request.Plan.Queries {
		if at := slices.IndexFunc(completed, func(search planner.Search) bool { return search.Asked() == query }); at >= 0 {
			search := completed[at]
			search.ID, search.ReusedFrom = planner.SearchID(i), request.Plan.RetryOf
			reusable[i] = &search
		}
	}
	return reusable, nil
}

// completed returns the searches that a plan has good results for, sent or inherited. The recursion ends because a
// plan's id is a digest of the id that it retries.
func (l *Ledger) completed(ctx context.Context, plan string) ([]planner.Search, error) {
	submission, err := l.archive.Submission(ctx, plan)
	if err != nil {
		return nil, err
	}
	entries, err := l.Entries(ctx, submission.Request)
	if err != nil {
		return nil, err
	}
	inherited, err := l.Reusable(ctx, submission.Request)
	if err != nil {
		return nil, err
	}
	var completed []planner.Search
	for i, entry := range entries {
		switch {
		case entry != nil && entry.Search.Status == evidence.SearchCompleted:
			completed = append(completed, entry.Search)
		case inherited[i] != nil:
			completed = append(completed, *inherited[i])
		}
	}
	for _, search := range submission.Earlier.Searches {
		if search.Status == evidence.SearchCompleted {
			completed = append(completed, search)
		}
	}
	return completed, nil
}
