package main

import (
	"context"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// maxInputBytes bounds a whole batch of requests.
const maxInputBytes = 256 << 20

type researchCommand struct {
	File   string `arg:"" optional:"" help:"A request in JSON, or several in JSON Lines. Without it, or with -, stdin."`
	Image  string `placeholder:"PHOTO" help:"Attach a photo in any format that Refleet reads. It is measured and never used to search; its ratio means something only for a straight-on view."`
	NoWait bool   `help:"Print the job and return. This needs a fleet."`
}

func (r *researchCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	if r.NoWait && c.app.Settings.Embedded() {
		return usageError{evidence.Errorf(evidence.CodeValidation, "--no-wait needs a fleet: without REDIS_URL the job would end with this process")}
	}
	text, err := c.read(r.File, maxInputBytes)
	if err != nil {
		return err
	}
	requests := document.Split(text)
	if len(requests) == 0 {
		return evidence.Invalid(evidence.Failure{Message: "the input is empty"})
	}
	var photo []byte
	if r.Image != "" {
		if photo, err = app.ReadPhoto(c.ctx, r.Image); err != nil {
			return err
		}
	}
	if _, err := c.startWork(); err != nil {
		return err
	}
	return (&batch{
		console: c, client: refleet, size: len(requests), noWait: r.NoWait, showJobs: r.NoWait,
		submit: func(ctx context.Context, i int) (*client.Ticket, error) {
			return refleet.SubmitJSON(ctx, requests[i], photo)
		},
	}).run()
}
