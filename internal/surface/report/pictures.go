package report

import (
	"context"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// PicturesPath is where the board serves the copies that it shows. /v1/blobs/ has the stored bytes.
const PicturesPath = "/pictures/"

func (b board) picture(w http.ResponseWriter, r *http.Request) error {
	stored, err := b.client.Blob(r.Context(), r.PathValue("ref"))
	if err != nil {
		return err
	}
	mediaType := http.DetectContentType(stored)
	if !slices.Contains([]string{evidence.MediaTypePNG, "image/jpeg", "image/webp"}, mediaType) {
		return notFound(w, r)
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Cache-Control", "private, max-age=86400, immutable")
	_, _ = w.Write(picture.WithoutMetadata(stored)) // The browser has left.
	return nil
}

// loadPictures takes the picture off each card whose blob the store has lost, and puts the others into a file.
func (p *jobPage) loadPictures(ctx context.Context, c *client.Client) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, card := range append(slices.Clone(p.Cards), p.Input) {
		if card == nil || card.Image == nil {
			continue
		}
		group.Go(func() error {
			stored, err := c.EvidenceBlob(ctx, p.ID, card.Image.BlobRef)
			switch {
			case lost(err):
				card.Picture = ""
				return nil
			case err == nil && p.File: // The schema allows only PNG, JPEG and WebP.
				card.Picture = template.URL("data:" + card.Image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(picture.WithoutMetadata(stored)))
			}
			return err
		})
	}
	return group.Wait()
}
