package main

import (
	"cmp"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

type listCommand struct {
	State    evidence.JobState `help:"Only jobs in this state: queued, running, collected, needs_reconciliation, failed or cancelled."`
	Scope    *string           `help:"Only jobs of this scope."`
	Since    string            `placeholder:"WHEN" help:"Only jobs submitted since a UTC day (2027-01-31), a time, or an age (24h, 7d)."`
	Degraded bool              `help:"Only collected jobs that lost a search, or lost a page or a picture to passing trouble."`
	Limit    int               `help:"Jobs on a page: 50 unless given, at most 1000."`
	Cursor   string            `help:"Continue a listing: give the next field of the page before."`
}

func (l *listCommand) Run(c *console) error {
	since, sinceErr := client.ParseSince(l.Since)
	scope, scopeErr := optionalScope(l.Scope)
	if err := cmp.Or(sinceErr, scopeErr); err != nil {
		return err
	}
	refleet, err := c.client()
	if err != nil {
		return err
	}
	list, err := refleet.List(c.ctx, evidence.JobFilter{
		State: l.State, Scope: scope, Since: since, Degraded: l.Degraded, Limit: l.Limit, Cursor: l.Cursor,
	})
	if err != nil {
		return err
	}
	if list.Next != "" {
		defer c.say("There are more: add --cursor %s", list.Next)
	}
	return printJSON(c, list)
}

// optionalScope refuses an empty --scope: a script's unset variable must not list or bill one tenant for all.
func optionalScope(flag *string) (string, error) {
	if flag != nil && *flag == "" {
		return "", evidence.Invalid(evidence.Failure{Field: "scope", Message: "is empty; leave it out to choose every scope"})
	}
	return evidence.OrZero(flag), nil
}
