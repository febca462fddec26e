package main

import (
	"strings"

	"example.com/refleet/internal/surface/doctor"
)

type doctorCommand struct{}

func (*doctorCommand) Run(c *console) error {
	report := doctor.Examine(c.ctx, c.getenv, doctor.DefaultPatience)
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if err := printJSON(c, report); err != nil {
		return err
	}
	for _, finding := range report.Findings {
		c.say("%-8s %s: %s.", finding.Status, finding.Check, strings.TrimSuffix(finding.Message, "."))
		if finding.Remedy != "" {
			c.say("%-8s %s", "", finding.Remedy)
		}
	}
	c.say("Problems: %d. Warnings: %d.", report.Count(doctor.Problem), report.Count(doctor.Warning))
	if !report.Healthy {
		return exitWith(exitFailed)
	}
	return nil
}
