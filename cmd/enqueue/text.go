package main

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/tasks/evidence"
)

type textCommand struct {
	ID   string  `arg:"" help:"The id of collected or final evidence."`
	Page string  `arg:"" optional:"" help:"A page's id, such as p1. Without it, --find searches all the pages."`
	Find *string `placeholder:"WORDS" help:"Print only the passages around any of these words, best first and one to a line. Each can be pasted as a quote. Those of all pages keep their rows, under their page and heading."`
}

func (t *textCommand) Run(c *console) error {
	if t.Page == "" && t.Find == nil {
		return evidence.Invalid(evidence.Failure{Field: "page", Message: "is required without --find"})
	}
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
		c.say("The text of %s has none of these words. Try others, or leave out --find to read all of it.", cmp.Or(t.Page, "each page"))
		return nil
	}
	var lines strings.Builder
	for _, found := range passages {
		if t.Page != "" {
			fmt.Fprintln(&lines, strings.Join(strings.Fields(found.Text), " "))
			continue
		}
		fmt.Fprintln(&lines, strings.TrimSpace("# "+found.PageID+" "+found.Heading))
		if found.Columns != "" {
			fmt.Fprintf(&lines, "%s\n…\n", found.Columns)
		}
		fmt.Fprintf(&lines, "%s\n\n", found.Text)
	}
	if len(passages) == facts.MaxPassages {
		defer c.say("These are the best %d passages; more words narrow them down.", facts.MaxPassages)
	}
	return c.printText(lines.String())
}
