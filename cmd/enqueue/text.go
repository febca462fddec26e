package main

import (
	"strings"

	"example.com/refleet/internal/rules/passage"
)

type textCommand struct {
	ID   string  `arg:"" help:"The id of collected or final evidence."`
	Page string  `arg:"" help:"A page's id, such as p1."`
	Find *string `placeholder:"WORDS" help:"Print only the passages around any of these words, best first and one to a line. Each can be pasted as a quote."`
}

func (t *textCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	if t.Find == nil {
		text, err := refleet.Text(c.ctx, t.ID, t.Page)
		if err != nil {
			return err
		}
		return c.printText(text)
	}
	passages, err := refleet.Find(c.ctx, t.ID, t.Page, *t.Find)
	if err != nil {
		return err
	}
	if len(passages) == 0 {
		c.say("The text of %s has none of these words. Try others, or leave out --find to read all of it.", t.Page)
		return nil
	}
	var lines strings.Builder
	for _, found := range passages {
		lines.WriteString(found.Text + "\n")
	}
	if len(passages) == passage.MaxPassages {
		defer c.say("These are the best %d passages; more words narrow them down.", passage.MaxPassages)
	}
	return c.printText(lines.String())
}
