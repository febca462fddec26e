package main

import (
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

type forgetCommand struct {
	IDs    []string `arg:"" name:"id" optional:"" help:"The plans to erase. A final's id stands for its plan."`
	Scope  *string  `help:"Erase every plan of this scope instead."`
	DryRun bool     `help:"Print what would be erased, and change nothing."`
}

func (f *forgetCommand) Run(c *console) error {
	if (f.Scope == nil) == (len(f.IDs) == 0) {
		return usageError{evidence.Errorf(evidence.CodeValidation, "forget takes either ids or --scope")}
	}
	refleet, err := c.client()
	if err != nil {
		return err
	}
	var erasure *evidence.Erasure
	if options := (client.ForgetOptions{DryRun: f.DryRun}); f.Scope != nil {
		erasure, err = refleet.ForgetScope(c.ctx, *f.Scope, options)
	} else {
		erasure, err = refleet.Forget(c.ctx, f.IDs, options)
	}
	if err != nil {
		return c.unfinished(err)
	}
	switch {
	case len(erasure.Plans) == 0:
		c.say("The scope has no plan to erase. Its name must match exactly, in letter case too.")
	case f.DryRun:
		c.say("Plans that would be erased: %d. Nothing was changed.", len(erasure.Plans))
	default:
		c.say(`Plans erased: %d. Their photos and pages go with the next "enqueue prune".`, len(erasure.Plans))
	}
	if receipts := evidence.OrZero(erasure.Receipts); receipts.Left > 0 {
		c.say("%d blobs of search results also wait for a prune: %s.", receipts.Left, receipts.LeftBecause)
	}
	c.sayKept(erasure.Kept)
	return printJSON(c, erasure)
}

func (c *console) sayKept(heirs []evidence.Heir) {
	if len(heirs) > 0 {
		c.say(`Retries and follow-ups that still hold what they inherited: %d, listed under "kept". Forget them too to erase that.`, len(heirs))
	}
}

// unfinished words the interruption of a command that erases: unlike a job, its work does not go on without it.
func (c *console) unfinished(err error) error {
	if c.ctx.Err() == nil {
		return err
	}
	c.say("The command was interrupted. Run it again to finish.")
	_ = printJSON(c, evidence.ErrorBody{Error: evidence.Errorf(evidence.CodeCancelled, "the command was interrupted")})
	return exitWith(exitFailed)
}
