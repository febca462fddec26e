package main

import (
	"cmp"
	"context"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

type recheckCommand struct {
	ID string `arg:"" name:"final-id" help:"The id of final evidence. A recheck's own evidence_id prints that recheck again."`
}

func (r *recheckCommand) Run(c *console) error {
	refleet, err := c.clientFor(r.ID)
	if err != nil {
		return err
	}
	return (&batch{
		console: c, client: refleet, size: 1,
		submit: func(ctx context.Context, _ int) (*client.Ticket, error) { return refleet.SubmitRecheck(ctx, r.ID) },
		show: func(doc *evidence.Evidence) error {
			result, err := refleet.Rechecked(c.ctx, doc.ID)
			if err == nil {
				err = printJSON(c, result)
			}
			if err == nil {
				c.noteClaims(result)
			}
			return err
		},
	}).run()
}

// clientFor is workingClient on the web that an id's evidence came from, which for the demo's is the made-up one.
func (c *console) clientFor(id string) (*client.Client, error) {
	refleet, err := c.client()
	if err != nil {
		return nil, err
	}
	if c.app.Settings.Embedded() {
		if job, err := refleet.Job(c.ctx, id); err == nil && job.Scope == evidence.DemoScope {
			c.close()
			c.app = nil
			return c.demoClient()
		}
	}
	return c.startWork()
}

func (c *console) noteClaims(result *evidence.Recheck) {
	c.say("Claims that hold: %d. Changed: %d. Unreadable: %d.",
		result.Count(evidence.ClaimHolds), result.Count(evidence.ClaimChanged), result.Count(evidence.ClaimUnreadable))
	for _, claim := range result.Claims {
		switch {
		case claim.Status == evidence.ClaimHolds:
		case claim.Change == evidence.ChangeValue:
			c.say("  %s %q was %q, and is now %q.", claim.Field, claim.Title, claim.Was, claim.Now)
		default:
			c.say("  %s %q is %s (%s).", claim.Field, claim.Title, claim.Status, cmp.Or(string(claim.Change), string(claim.Reason)))
		}
	}
}
