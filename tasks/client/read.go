package client

import (
	"context"
	"errors"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Evidence returns collected or final evidence from the store. It needs no Redis, and like every read starts no work.
func (c *Client) Evidence(ctx context.Context, id string) (*evidence.Evidence, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.state.Archive.Evidence(ctx, id)
}

// Get returns the most that there is under an id: the evidence alone; or else the job, with its checkpoint if it has
// one. A checkpoint has the status in_progress, and is never a result.
func (c *Client) Get(ctx context.Context, id string) (*evidence.Evidence, *evidence.Job, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	doc, err := c.state.Archive.Evidence(ctx, id)
	if evidence.CodeOf(err) != evidence.CodeNotFound || id != document.PlanID(id) {
		return doc, nil, err
	}
	current, err := c.jobs.Job(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	if current.State == evidence.JobCollected { // Just now.
		doc, err = c.state.Archive.Evidence(ctx, id)
		return doc, nil, err
	}
	doc, err = c.jobs.Checkpoint(ctx, id)
	if evidence.CodeOf(err) == evidence.CodeNotFound || errors.Is(err, store.ErrDamaged) { // The job's error tells of the damage.
		err = nil
	}
	return doc, current, err
}

// Timeline returns when each search, page and image of collected or final evidence ran.
func (c *Client) Timeline(ctx context.Context, id string) ([]evidence.Span, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	record, err := c.state.Archive.Record(ctx, document.PlanID(id))
	return evidence.OrZero(record).Timeline, err
}

// submission is enter for the plan behind an id, with its stored request.
func (c *Client) submission(ctx context.Context, id string) (*Client, *archive.Submission, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return c, nil, err
	}
	submission, err := c.state.Archive.Submission(ctx, document.PlanID(id))
	return c, submission, err
}
