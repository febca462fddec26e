package client

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/state/job"
	"example.com/refleet/tasks/evidence"
)

// waitPatience is how long a waiter sits out an outage of Redis or the store.
const waitPatience = 2 * time.Minute

// Wait returns the evidence, or the error that stopped the job. If Redis loses the job, Wait submits it again. When
// ctx ends first it returns ctx's error, and the job goes on.
func (t *Ticket) Wait(ctx context.Context) (*evidence.Evidence, error) {
	if t.Saved != nil {
		return t.Saved, nil
	}
	var doc *evidence.Evidence
	var stopped *evidence.Error
	err := t.client.watch(ctx, t.ID, false, func(watch *job.Watch) (bool, error) {
		if data, heard := watch.Collected(); heard {
			return true, json.Unmarshal([]byte(data), &doc)
		}
		var err error
		doc, stopped, err = t.look(ctx)
		return doc != nil || stopped != nil, err
	})
	if stopped != nil {
		return nil, stopped.For(t.ID)
	}
	return doc, err
}

// look returns the job's evidence or why it stopped; neither while it goes on.
func (t *Ticket) look(ctx context.Context) (*evidence.Evidence, *evidence.Error, error) {
	c := t.client
	current, err := c.state.Jobs.Live(ctx, t.ID)
	switch {
	case err != nil || current != nil && current.State.Active():
		return nil, nil, err
	case current != nil && current.State != evidence.JobCollected:
		return nil, current.Error, nil
	}
	if doc, err := c.collected(ctx, t.ID, t.submission.Request); doc != nil || err != nil {
		return doc, nil, err
	}
	// Redis has lost the job, or another embedded process has it. Either way a cancellation stands.
	if stop, err := c.state.Archive.Stop(ctx, t.ID); err != nil || stop.State == evidence.JobCancelled {
		return nil, stop.Error, err
	}
	again := *t
	err = again.start(ctx, job.Lost)
	return again.Saved, nil, err
}

// Wait is Ticket.Wait for a job that was submitted elsewhere. It starts no job that has stopped.
func (c *Client) Wait(ctx context.Context, id string) (*evidence.Evidence, error) {
	id, submission, err := c.submission(ctx, id)
	if err != nil {
		return nil, err
	}
	current, err := c.state.Jobs.Job(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case current.State == evidence.JobCollected:
		return c.Evidence(ctx, id)
	case !current.State.Active():
		return nil, current.Error.For(id)
	}
	return (&Ticket{ID: id, client: c, submission: submission}).Wait(ctx)
}

// Follow calls report with a job as it is now and after each change, until it has ended or ctx has. It starts no work.
func (c *Client) Follow(ctx context.Context, id string, report func(evidence.Job)) error {
	last, err := c.Job(ctx, id)
	if err != nil {
		return err
	}
	if report(*last); !last.State.Active() {
		return nil
	}
	return c.watch(ctx, last.ID, true, func(*job.Watch) (bool, error) {
		current, err := c.state.Jobs.Job(ctx, last.ID)
		if err != nil {
			return false, err
		}
		if current.State != last.State || current.Progress != last.Progress || current.WaitingFor != last.WaitingFor {
			report(*current)
		}
		last = current
		return !current.State.Active(), nil
	})
}

// watch calls look whenever the job may have changed, until look is done or fails for a reason that will not pass.
func (c *Client) watch(ctx context.Context, id string, progress bool, look func(*job.Watch) (done bool, err error)) error {
	watch := c.state.Jobs.Watch(ctx, id, progress)
	defer watch.Close()
	for lastAnswer := time.Now(); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-watch.Changed:
		case <-time.After(watch.PollInterval()):
		}
		switch done, err := look(watch); {
		case done && err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			lastAnswer = time.Now()
		case evidence.CodeOf(err) != evidence.CodeHost || time.Since(lastAnswer) > waitPatience+watch.PollInterval():
			return err
		}
	}
}
