package main

import (
	"context"
	"fmt"
	"strings"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

type retryCommand struct {
	IDs    []string `arg:"" name:"id" help:"The plans to retry."`
	DryRun bool     `help:"Print what each retry would pay for, and submit nothing."`
}

func (r *retryCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	if r.DryRun {
		return r.printCosts(c, refleet)
	}
	if _, err := c.startWork(); err != nil {
		return err
	}
	return (&batch{console: c, client: refleet, size: len(r.IDs), submit: func(ctx context.Context, i int) (*client.Ticket, error) {
		cost, err := refleet.RetryCost(ctx, r.IDs[i])
		if err != nil {
			return nil, err
		}
		ticket, err := refleet.Retry(ctx, r.IDs[i])
		if err == nil {
			c.say("%s", describeCost(cost))
		}
		return ticket, err
	}}).run()
}

// printCosts answers each id in its place, as a batch does.
func (r *retryCommand) printCosts(c *console, refleet *client.Client) error {
	worst := 0
	for i, id := range r.IDs {
		cost, err := refleet.RetryCost(c.ctx, id)
		status := 0
		switch {
		case err == nil:
			err = printJSON(c, cost)
		case len(r.IDs) > 1 && c.ctx.Err() == nil:
			status, err = c.printFailure(i, err)
		}
		if err != nil {
			return err
		}
		worst = worse(worst, status)
	}
	return exitIfFailed(worst)
}

func describeCost(cost *evidence.RetryCost) string {
	if cost.Joins {
		return fmt.Sprintf("%s was already retried as %s; this pays for nothing.", cost.RetryOf, cost.ID)
	}
	pays := "nothing"
	if len(cost.Pays) > 0 {
		queries := make([]string, len(cost.Pays))
		for i, query := range cost.Pays {
			queries[i] = fmt.Sprintf("%q", query.Query)
		}
		pays = strings.Join(queries, ", ")
	}
	text := fmt.Sprintf("Retrying %s as %s: it reuses %d of %d searches and pays for %s.",
		cost.RetryOf, cost.ID, len(cost.Reuses), len(cost.Reuses)+len(cost.Pays), pays)
	for _, search := range cost.Doubtful {
		text += fmt.Sprintf(" The search %s, sent at %s, may have been billed already.", search.ID, search.SentAt)
	}
	return text
}
