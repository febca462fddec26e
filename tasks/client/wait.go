package client

import (
	"context"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// Wait returns the evidence, or the error that stopped the job. If Redis loses the job, Wait submits it again. When
// ctx ends first it returns ctx's error, and the job goes on.
func (t *Ticket) Wait(ctx context.Context) (*evidence.Evidence, error) {
	if t.Saved != nil {
		return t.Saved, nil
	}
	return t.client.jobs.Wait(ctx, t.submission)
}

// Wait is Ticket.Wait for a job that was submitted elsewhere. It starts no job that has stopped.
func (c *Client) Wait(ctx context.Context, id string) (*evidence.Evidence, error) {
	c, submission, err := c.submission(ctx, id)
	if err != nil {
		return nil, err
	}
	id = submission.Request.ID()
	current, err := c.jobs.Job(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case current.State == evidence.JobCollected:
		return c.Evidence(ctx, id)
	case !current.State.Active():
		return nil, current.Error.For(id)
	}
	return c.jobs.Wait(ctx, submission)
}

// Follow calls report with a job as it is now and after each change, until it has ended or ctx has. It starts no work.
func (c *Client) Follow(ctx context.Context, id string, report func(evidence.Job)) error {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return err
	}
	return c.jobs.Follow(ctx, document.PlanID(id), report)
}
