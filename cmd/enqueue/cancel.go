package main

import "example.com/refleet/tasks/evidence"

type cancelCommand struct {
	ID string `arg:"" help:"The job to cancel. A search in flight is still recorded."`
}

func (l *cancelCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	job, err := refleet.Cancel(c.ctx, l.ID)
	if err != nil {
		return err
	}
	if job.State != evidence.JobCancelled {
		c.say("%s had already ended; its state is still %s.", job.ID, job.State)
	}
	return printJSON(c, job)
}
