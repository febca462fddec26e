package main

import (
	"cmp"

	"example.com/refleet/tasks/client"
)

type usageCommand struct {
	Since string `placeholder:"WHEN" help:"From a UTC day (2027-01-31), a time, or an age (24h, 7d)."`
	Until string `placeholder:"WHEN" help:"Up to a time, or to the end of a UTC day."`
}

func (u *usageCommand) Run(c *console) error {
	since, sinceErr := client.ParseSince(u.Since)
	until, untilErr := client.ParseUntil(u.Until)
	if err := cmp.Or(sinceErr, untilErr); err != nil {
		return err
	}
	refleet, err := c.client()
	if err != nil {
		return err
	}
	usage, err := refleet.Usage(c.ctx, since, until)
	if err != nil {
		return err
	}
	return printJSON(c, usage)
}
