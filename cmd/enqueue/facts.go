package main

type factsCommand struct {
	ID string `arg:"" help:"The id of collected or final evidence."`
}

func (f *factsCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	list, err := refleet.Facts(c.ctx, f.ID)
	if err != nil {
		return err
	}
	if len(list.Facts) == 0 {
		defer c.say("No page has a labelled figure. The command text, with --find, searches their words.")
	} else if len(list.Disagreements) > 0 {
		defer c.say("Not all of these agree: see disagreements.")
	}
	return printJSON(c, list)
}
