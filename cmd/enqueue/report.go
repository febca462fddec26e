package main

import (
	"strings"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/surface/report"
	"example.com/refleet/tasks/evidence"
)

type reportCommand struct {
	ID   string          `arg:"" help:"A plan's id, or a final's for its verdicts and quotes."`
	Lang evidence.Locale `enum:",en,zh" default:"" placeholder:"en|zh" help:"The language of the labels. It is the document's unless given."`
}

func (r *reportCommand) Run(c *console) error {
	id, err := document.ParseID(r.ID)
	if err != nil {
		return err
	}
	refleet, err := c.client()
	if err != nil {
		return err
	}
	var page strings.Builder
	if err := report.Write(c.ctx, refleet, id, r.Lang, &page); err != nil {
		return err
	}
	if err := c.printText(page.String()); err != nil {
		return err
	}
	if app.IsTerminal(c.stdout) {
		c.say("This is a page for a browser: send it to a file with > report.html")
	}
	if id == document.PlanID(id) {
		if finals, _ := refleet.Finals(c.ctx, id); len(finals) > 0 { // Only a hint: the report is whole without it.
			c.say(`This is the evidence as collected. "enqueue report %s" has the latest verdicts.`, finals[len(finals)-1])
		}
	}
	return nil
}
