package main

import "example.com/refleet/tasks/evidence"

type getCommand struct {
	ID  string `arg:"" help:"A plan's or a final's id."`
	Job bool   `help:"Print the job, even if there is evidence."`
}

func (g *getCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	if g.Job {
		job, err := refleet.Job(c.ctx, g.ID)
		if err != nil {
			return err
		}
		return printJSON(c, job)
	}
	doc, job, err := refleet.Get(c.ctx, g.ID)
	switch {
	case err != nil:
		return err
	case doc == nil:
		return printJSON(c, job)
	case doc.Status == evidence.StatusInProgress:
		c.say("This is a checkpoint, not a result: the job's state is %s.", job.State)
	}
	return printJSON(c, doc)
}
