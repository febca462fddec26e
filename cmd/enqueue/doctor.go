package main

import (
	"strings"

	"example.com/refleet/internal/surface/doctor"
)

type doctorCommands struct {
	Doctor doctorCommand `cmd:"" group:"For operators:" help:"Check the settings, servers, workers and DNS, and say what to mend. Sends no search."`
}

type doctorCommand struct{}

func (*doctorCommand) Run(c *console) error {
	getenv := c.getenv
	if c.dataDir != "" { // The flag chooses the embedded mode on purpose, so a fleet's settings are no slip.
		chosen := map[string]string{"REFLEET_DATA_DIR": c.dataDir, "REDIS_URL": "", "S3_ENDPOINT": "", "S3_BUCKET": ""}
		getenv = func(name string) string {
			if value, overridden := chosen[name]; overridden {
				return value
			}
			return c.getenv(name)
		}
	}
	report := doctor.Examine(c.ctx, getenv, doctor.DefaultPatience)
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
