package report

import (
	"context"
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// Write writes the page of the document with this very id, or of its unfinished job, as one HTML file in the
// document's language. The file has no script and makes no request. Nothing is written on error.
func Write(ctx context.Context, c *client.Client, id string, out io.Writer) error {
	page, err := loadJob(ctx, c, id, false)
	if err != nil {
		return err
	}
	page.show(frame{Language: page.Written, File: true})
	group, ctx := errgroup.WithContext(ctx)
	for _, card := range append(slices.Clone(page.Cards), page.Input) {
		if card != nil && card.Image != nil {
			group.Go(func() (err error) {
				card.Picture, err = inline(ctx, c, card.Image)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	html, err := render(page.Language, "job", page)
	if err == nil {
		_, err = io.WriteString(out, html)
	}
	return err
}

// inline returns a saved picture as a data URL, or "" if the store has lost it.
func inline(ctx context.Context, c *client.Client, image *evidence.ImageRef) (template.URL, error) {
	data, err := c.Blob(ctx, image.BlobRef)
	if lost(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	// The schema allows only PNG, JPEG and WebP.
	return template.URL("data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(data)), nil
}
