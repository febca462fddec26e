package main

import (
	"unicode/utf8"

	"example.com/refleet/internal/app"
	"example.com/refleet/tasks/evidence"
)

type blobCommand struct {
	Ref string `arg:"" help:"A blob's ref: sha256: and its digest."`
}

func (b *blobCommand) Run(c *console) error {
	refleet, err := c.client()
	if err != nil {
		return err
	}
	data, err := refleet.Blob(c.ctx, b.Ref)
	if err != nil {
		return err
	}
	if app.IsTerminal(c.stdout) && !utf8.Valid(data) {
		return usageError{evidence.Errorf(evidence.CodeValidation, "this blob is an image: send it to a file with > picture.png")}
	}
	return c.printText(string(data))
}
