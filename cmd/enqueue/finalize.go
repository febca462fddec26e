package main

import "example.com/refleet/internal/rules/document"

type finalizeCommand struct {
	File string `arg:"" optional:"" help:"A judgement in JSON. Without it, or with -, stdin."`
}

func (f *finalizeCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	judgement, err := c.read(f.File, document.MaxJudgementBytes)
	if err != nil {
		return err
	}
	final, err := refleet.FinalizeJSON(c.ctx, judgement)
	if err != nil {
		return err
	}
	return printJSON(c, final)
}
