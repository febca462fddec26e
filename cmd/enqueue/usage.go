package main

import (
	"cmp"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

type usageCommand struct {
	Since   string  `placeholder:"WHEN" help:"From a UTC day (2027-01-31), a time, or an age (24h, 7d)."`
	Until   string  `placeholder:"WHEN" help:"Up to a time, or to the end of a UTC day."`
	Scope   *string `help:"Only searches of this scope."`
	ByScope bool    `help:"Give each scope rows of its own."`
}

func (u *usageCommand) Run(c *console) error {
	since, sinceErr := client.ParseSince(u.Since)
	until, untilErr := client.ParseUntil(u.Until)
	scope, scopeErr := optionalScope(u.Scope)
	if err := cmp.Or(sinceErr, untilErr, scopeErr); err != nil {
		return err
	}
	refleet, err := c.client()
	if err != nil {
		return err
	}
	usage, err := refleet.UsageOf(c.ctx, evidence.UsageFilter{Since: since, Until: until, Scope: scope, ByScope: u.ByScope})
	if err != nil {
		return err
	}
	return printJSON(c, usage)
}
