package client

import (
	"context"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// Retry submits a plan's request again with plan.retry_of set. The new plan reuses the completed searches, pays for
// the failed and doubtful ones again, and reads pages afresh. Its id follows from the old one, so a second Retry
// joins the first and pays nothing.
func (c *Client) Retry(ctx context.Context, id string) (*Ticket, error) {
	submission, err := c.retryOf(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.submit(ctx, submission, nil)
}

// RetryCost says what Retry would do now, and does none of it.
func (c *Client) RetryCost(ctx context.Context, id string) (*evidence.RetryCost, error) {
	submission, err := c.retryOf(ctx, id)
	if err != nil {
		return nil, err
	}
	request := submission.Request
	cost := &evidence.RetryCost{ID: request.ID(), RetryOf: request.Plan.RetryOf, Pays: []evidence.Query{}, Reuses: []evidence.Query{}}
	if err := c.checkRetry(ctx, cost.ID, request); err != nil {
		return nil, err
	}
	reusable, err := c.state.Ledger.Reusable(ctx, request)
	if err != nil {
		return nil, err
	}
	sent, err := c.state.Ledger.Entries(ctx, request)
	if err != nil {
		return nil, err
	}
	existing, err := c.state.Jobs.Job(ctx, cost.ID)
	if err != nil && evidence.CodeOf(err) != evidence.CodeNotFound {
		return nil, err
	}
	cost.Joins = existing != nil && (existing.State.Active() || existing.State == evidence.JobCollected)
	for i, query := range request.Plan.Queries {
		if cost.Joins || reusable[i] != nil || sent[i] != nil {
			cost.Reuses = append(cost.Reuses, query)
		} else {
			cost.Pays = append(cost.Pays, query)
		}
	}
	return cost, nil
}

func (c *Client) retryOf(ctx context.Context, id string) (*archive.Submission, error) {
	id, submission, err := c.submission(ctx, id)
	if err == nil {
		submission.Request.Plan.RetryOf = id
	}
	return submission, err
}

// checkRetry refuses a new plan that retries one whose searches may still change.
func (c *Client) checkRetry(ctx context.Context, id string, request *document.Request) error {
	retried := request.Plan.RetryOf
	if retried == "" {
		return nil
	}
	if _, err := c.state.Archive.Submission(ctx, id); evidence.CodeOf(err) != evidence.CodeNotFound {
		return err // Nil for a retry that was accepted before.
	}
	old, err := c.state.Archive.Submission(ctx, retried)
	// Another scope's plan is as good as unknown: two scopes share nothing.
	if evidence.CodeOf(err) == evidence.CodeNotFound || err == nil && old.Request.Scope != request.Scope {
		return evidence.Errorf(evidence.CodeNotFound, "plan.retry_of: no plan in this scope has the id %s", retried)
	} else if err != nil {
		return err
	}
	current, err := c.state.Jobs.Job(ctx, retried)
	if err != nil {
		return err
	}
	survey, err := c.state.Jobs.Survey(ctx, old.Request)
	if err == nil && (current.State.Active() || survey.InFlight) {
		return evidence.Invalid(evidence.Failure{Field: "plan.retry_of", Message: retried + " is still running or has a search in flight; retry it once that has ended"})
	}
	return err
}
