package client

import (
	"context"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// Retry submits a plan's request again with plan.retry_of set. The new plan reuses the completed searches, pays for
// the failed and doubtful ones again, and reads pages afresh. Its id follows from the old one, so a second Retry
// joins the first and pays nothing. The retry of a follow-up keeps what that inherited, failed searches too.
func (c *Client) Retry(ctx context.Context, id string) (*Ticket, error) {
	c, submission, err := c.retryOf(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.submit(ctx, submission, nil)
}

// RetryCost says what Retry would do now, and does none of it. It refuses what Retry would.
func (c *Client) RetryCost(ctx context.Context, id string) (*evidence.RetryCost, error) {
	c, submission, err := c.retryOf(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.jobs.RetryCost(ctx, submission)
}

func (c *Client) retryOf(ctx context.Context, id string) (*Client, *archive.Submission, error) {
	c, submission, err := c.submission(ctx, id)
	if err == nil {
		submission.Request.Plan.RetryOf = submission.Request.ID()
		err = c.state.Archive.Remembered(ctx, submission.Request.Plan.RetryOf) // Its request is erased last.
	}
	return c, submission, err
}
