package report

import (
	"context"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/tasks/evidence"
)

// PicturesPath is where the board serves the copies that it shows. /v1/blobs/ has the stored bytes.
const PicturesPath = "/pictures/"

func (b board) picture(w http.ResponseWriter, r *http.Request) error {
	stored, err := b.client.Blob(r.Context(), r.PathValue("ref"))
	if err != nil {
		return err
	}
	mediaType := pictureType(stored)
	if mediaType == "" {
		return notFound(w, r)
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Cache-Control", "private, max-age=86400, immutable")
	_, _ = w.Write(picture.WithoutMetadata(stored)) // The browser has left.
	return nil
}

// pictureType goes by a blob's bytes, and is empty for anything but a picture that carries no script.
func pictureType(blob []byte) string {
	if sniffed := http.DetectContentType(blob); slices.Contains([]string{evidence.MediaTypePNG, "image/jpeg", "image/webp"}, sniffed) {
		return sniffed
	}
	return ""
}

// source returns a src attribute from two parts that need no escaping. The template would go over megabytes of base64 twice.
func source(start, rest string) template.HTMLAttr {
	return template.HTMLAttr(`src="` + start + rest + `"`)
}

// loadPictures takes the picture off each card whose blob the store has lost, and puts the others into a file.
func (p *jobPage) loadPictures(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, card := range append(slices.Clone(p.Cards), p.Input) {
		if card == nil || card.Image == nil {
			continue
		}
		group.Go(func() error {
			stored, err := p.opened.Blob(ctx, card.Image.BlobRef)
			switch mediaType := pictureType(stored); {
			case err != nil && !lost(err):
				return err
			case mediaType == "":
				card.Picture = ""
			case p.File:
				card.Picture = source("data:"+mediaType+";base64,", base64.StdEncoding.EncodeToString(picture.WithoutMetadata(stored)))
			}
			return nil
		})
	}
	return group.Wait()
}
