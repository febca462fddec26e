package main

type verifyCommand struct {
	ID string `arg:"" help:"The id of collected or final evidence."`
}

func (v *verifyCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	verification, err := refleet.Verify(c.ctx, v.ID)
	if err != nil {
		return err
	}
	if err := printJSON(c, verification); err != nil {
		return err
	}
	if verification.Verified {
		if len(verification.Notes) > 0 {
			c.say("%s is intact. Earlier rules made it, and today's would do otherwise:", verification.ID)
		}
		for _, note := range verification.Notes {
			c.say("  %s", note)
		}
		return nil
	}
	c.say("%s does not match what is stored with it:", verification.ID)
	for _, difference := range verification.Differences {
		c.say("  %s", difference)
	}
	c.say("Do not rely on it until these are restored from a backup.")
	return exitWith(exitFailed)
}
