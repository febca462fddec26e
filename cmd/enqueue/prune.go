package main

import (
	"cmp"
	"fmt"
	"time"

	"example.com/refleet/internal/app"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// logInterval is how often a prune's progress gets a line where stderr is no terminal.
const logInterval = 10 * time.Second

type pruneCommand struct {
	OlderThan *string `placeholder:"AGE" help:"First forget every job that ended this long ago (36h, 90d)."`
	Grace     *string `placeholder:"AGE" help:"Spare blobs newer than this: 24h unless given."`
	DryRun    bool    `help:"Print what would be deleted, and change nothing."`
}

func (p *pruneCommand) Run(c *console) error {
	olderThan, olderThanErr := optionalAge("older-than", p.OlderThan)
	grace, graceErr := optionalAge("grace", p.Grace)
	if err := cmp.Or(olderThanErr, graceErr); err != nil {
		return err
	}
	refleet, err := c.client()
	if err != nil {
		return err
	}
	pruning, err := refleet.Prune(c.ctx, client.PruneOptions{OlderThan: olderThan, Grace: grace, DryRun: p.DryRun, Progress: c.pruneProgress()})
	if err != nil {
		return c.unfinished(err)
	}
	summary := "Plans forgotten: %d. Blobs deleted: %d of %d, %.1f MB."
	if p.DryRun {
		summary = "Plans that would be forgotten: %d. Blobs that would be deleted: %d of %d, %.1f MB. Nothing was changed."
	}
	c.say(summary, len(pruning.Forgotten), pruning.Deleted, pruning.Blobs, float64(pruning.DeletedBytes)/1e6)
	if pruning.Spared > 0 {
		c.say("Blobs too new to be judged: %d. A later prune takes those that nothing names; --grace says how new.", pruning.Spared)
	}
	c.sayKept(pruning.Kept)
	return printJSON(c, pruning)
}

func optionalAge(flag string, text *string) (*time.Duration, error) {
	if text == nil {
		return nil, nil
	}
	age, err := client.ParseAge(flag, *text)
	return &age, err
}

// pruneProgress redraws a terminal's line. A log gets a line for each stage, and more for a long one.
func (c *console) pruneProgress() func(evidence.PruneProgress) {
	show, interval := func(line string) { c.say("%s", line) }, logInterval
	if app.IsTerminal(c.stderr) {
		show, interval = c.showStatus, drawInterval
	}
	var stage evidence.PruneStage
	var shown time.Time
	return func(progress evidence.PruneProgress) {
		switch {
		case progress.Stage != stage:
			show("prune: " + string(progress.Stage))
		case time.Since(shown) >= interval:
			show(fmt.Sprintf("prune: %s, %d so far", progress.Stage, progress.Done))
		default:
			return
		}
		stage, shown = progress.Stage, time.Now()
	}
}
