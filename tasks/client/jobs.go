package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state"
	"example.com/refleet/tasks/evidence"
)

// The size of a page of jobs.
const (
	DefaultListLimit = 50
	MaxListLimit     = 1000
)

// Job returns where a plan's work stands. A final's id gives the job that it was made from.
func (c *Client) Job(ctx context.Context, id string) (*evidence.Job, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.jobs.Job(ctx, document.PlanID(id))
}

// List returns a page of jobs, newest first. A fleet lists a job until a week after it ended, and a doubtful one until
// it is retried.
func (c *Client) List(ctx context.Context, filter evidence.JobFilter) (evidence.JobList, error) {
	var failures []evidence.Failure
	if filter.State != "" && !slices.Contains(evidence.JobStates(), filter.State) {
		failures = append(failures, evidence.Failure{Field: "state", Message: fmt.Sprintf("must be one of %v", evidence.JobStates())})
	}
	if filter.Limit = cmp.Or(filter.Limit, DefaultListLimit); filter.Limit < 1 || filter.Limit > MaxListLimit {
		failures = append(failures, evidence.Failure{Field: "limit", Message: fmt.Sprintf("must be from 1 to %d", MaxListLimit)})
	}
	if filter.Cursor != "" && !lifecycle.IsCursor(filter.Cursor) {
		failures = append(failures, evidence.Failure{Field: "cursor", Message: "must be the next of an earlier page"})
	}
	if len(failures) > 0 {
		return evidence.JobList{}, evidence.Invalid(failures...)
	}
	c, scope, err := c.enterFilter(filter.Scope)
	if err != nil {
		return evidence.JobList{}, err
	}
	filter.Scope = scope
	return c.jobs.List(ctx, filter)
}

// Resume submits a failed or cancelled job again, under its own id. It pays only for searches that were never sent,
// by it or by a retry of it.
func (c *Client) Resume(ctx context.Context, id string) (*Ticket, error) {
	c, submission, err := c.submission(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.submit(ctx, submission, nil)
}

// Cancel starts no further step of a job, and returns it. A search in flight is still recorded. A failed job is given
// up; any other that has ended is returned as it is.
func (c *Client) Cancel(ctx context.Context, id string) (*evidence.Job, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.jobs.Cancel(ctx, document.PlanID(id))
}

// Usage counts, from the ledger, the searches sent from since until just before until: what the provider's bill should
// say. A zero time leaves that end open.
func (c *Client) Usage(ctx context.Context, since, until time.Time) (evidence.Usage, error) {
	return c.UsageOf(ctx, evidence.UsageFilter{Since: since, Until: until})
}

// UsageOf is Usage for one scope, or broken down by scope.
func (c *Client) UsageOf(ctx context.Context, filter evidence.UsageFilter) (evidence.Usage, error) {
	if !filter.Until.IsZero() && filter.Until.Before(filter.Since) {
		return evidence.Usage{}, evidence.Invalid(evidence.Failure{Field: "until", Message: "is before since"})
	}
	c, scope, err := c.enterFilter(filter.Scope)
	if err != nil {
		return evidence.Usage{}, err
	}
	filter.Scope = scope
	usage, err := c.state.Ledger.Usage(ctx, filter)
	if err == nil && usage.Total == 0 && c.state.Mode == state.Fleet { // A bucket that does not exist lists as empty.
		err = c.state.Store.Ping(ctx)
	}
	return usage, err
}
