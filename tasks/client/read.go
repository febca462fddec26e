package client

import (
	"context"
	"errors"
	"slices"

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
	d, job, err := c.Look(ctx, id)
	return evidence.OrZero(d).Evidence, job, err
}

// Look is Get, with the evidence or the checkpoint as a Document.
func (c *Client) Look(ctx context.Context, id string) (*Document, *evidence.Job, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	d, err := c.Open(ctx, id)
	if evidence.CodeOf(err) != evidence.CodeNotFound || id != document.PlanID(id) {
		return d, nil, err
	}
	current, err := c.jobs.Job(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	if current.State == evidence.JobCollected { // Just now.
		d, err = c.Open(ctx, id)
		return d, nil, err
	}
	checkpoint, err := c.jobs.Checkpoint(ctx, id)
	if checkpoint != nil {
		d = &Document{Evidence: checkpoint, archive: c.state.Archive}
	}
	if evidence.CodeOf(err) == evidence.CodeNotFound || errors.Is(err, store.ErrDamaged) { // The job's error tells of the damage.
		err = nil
	}
	return d, current, err
}

// Timeline returns when each search, page and image of collected or final evidence ran.
func (c *Client) Timeline(ctx context.Context, id string) ([]evidence.Span, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	return storedTimeline(ctx, c.state.Archive, id)
}

// Timeline is [Client.Timeline].
func (d *Document) Timeline(ctx context.Context) ([]evidence.Span, error) {
	if d.Status == evidence.StatusCollected {
		return slices.Clone(d.timeline), nil
	}
	return storedTimeline(ctx, d.archive, d.ID)
}

func storedTimeline(ctx context.Context, from *archive.Archive, id string) ([]evidence.Span, error) {
	record, err := from.Record(ctx, document.PlanID(id))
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
