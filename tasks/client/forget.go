package client

import (
	"context"
	"time"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// DefaultGrace is how old a blob must be before Prune looks at it.
const DefaultGrace = 24 * time.Hour

// ForgetOptions change what Forget and ForgetScope do.
type ForgetOptions struct {
	// DryRun says what would be erased, and changes nothing.
	DryRun bool
}

// Forget erases plans with their finals and rechecks, and stops their jobs. A final's id stands for its plan. Their
// words, queries and results go at once; their photos and pages with the next Prune. Each id then answers CodeForgotten,
// and is never paid for again. It reads every record, to learn whether another plan has the same results.
//
// If an id is unknown, nothing is erased. After any other error, call it again: it takes up where it stopped.
func (c *Client) Forget(ctx context.Context, ids []string, options ForgetOptions) (*evidence.Erasure, error) {
	if len(ids) == 0 {
		return nil, evidence.Invalid(evidence.Failure{Field: "id", Message: "is missing"})
	}
	plans := make([]string, len(ids))
	for i, given := range ids {
		id, err := document.ParseID(given)
		if err != nil {
			return nil, err
		}
		plans[i] = document.PlanID(id)
	}
	return c.jobs.Forget(ctx, plans, options.DryRun)
}

// ForgetScope is Forget for every plan of a scope, however old. It reads every stored request. If one cannot be read,
// the rest are erased all the same, and are returned with the error. The scope may go on submitting new requests.
func (c *Client) ForgetScope(ctx context.Context, scope string, options ForgetOptions) (*evidence.Erasure, error) {
	scope, err := document.ParseScope(scope) // A caller's unset variable must not choose all the plans that have no scope.
	if err != nil {
		return nil, err
	}
	return c.jobs.ForgetScope(ctx, scope, options.DryRun)
}

// PruneOptions change what Prune does.
type PruneOptions struct {
	// OlderThan, unless nil, first forgets every job that ended at least so long ago.
	OlderThan *time.Duration
	// Grace spares newer blobs. It is DefaultGrace if nil.
	Grace *time.Duration
	// DryRun says what would be deleted, and changes nothing.
	DryRun bool
	// Progress, unless nil, is called for every blob and record, one call at a time. It must return quickly.
	Progress func(evidence.PruneProgress)
}

// Prune deletes the blobs that nothing names, and finishes any Forget that was cut short. It is safe beside running
// jobs, and may be stopped at any point. It deletes nothing unless it can read every record.
func (c *Client) Prune(ctx context.Context, options PruneOptions) (*evidence.Pruning, error) {
	given := lifecycle.PruneOptions{Grace: DefaultGrace, DryRun: options.DryRun, Progress: options.Progress}
	if options.Grace != nil {
		if given.Grace = *options.Grace; given.Grace < 0 {
			return nil, evidence.Invalid(evidence.Failure{Field: "grace", Message: "is negative"})
		}
	}
	if age := options.OlderThan; age != nil {
		if given.EndedBefore = time.Now().Add(-*age); *age < 0 {
			return nil, evidence.Invalid(evidence.Failure{Field: "older-than", Message: "is negative"})
		}
	}
	return c.jobs.Prune(ctx, given)
}
