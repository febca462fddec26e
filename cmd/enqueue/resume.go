package main

import (
	"context"

	"example.com/refleet/tasks/client"
)

type resumeCommand struct {
	IDs  []string `arg:"" name:"id" help:"The jobs to resume."`
	Wait bool     `help:"Return only when the jobs have ended. The embedded mode always does."`
}

func (r *resumeCommand) Run(c *console) error {
	refleet, err := c.workingClient()
	if err != nil {
		return err
	}
	return (&batch{
		console: c, client: refleet, size: len(r.IDs), noWait: !r.Wait && !c.working, showJobs: true,
		submit: func(ctx context.Context, i int) (*client.Ticket, error) { return refleet.Resume(ctx, r.IDs[i]) },
	}).run()
}
