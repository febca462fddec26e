package main

type linksCommand struct {
	ID   string `arg:"" help:"The id of collected or final evidence."`
	Page string `arg:"" help:"A page's id, such as p1."`
}

func (l *linksCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	saved, err := refleet.Links(c.ctx, l.ID, l.Page)
	if err != nil {
		return err
	}
	if len(saved.Links) == 0 {
		defer c.say("No links were saved of %s.", l.Page)
	}
	return printJSON(c, saved)
}
