package report

import (
	"context"
	"errors"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// lost tells something that the store no longer has, which a page says and goes on, from an outage, which fails it.
func lost(err error) bool {
	return evidence.CodeOf(err) == evidence.CodeNotFound || errors.Is(err, store.ErrDamaged) ||
		errors.Is(err, archive.ErrAltered) || errors.Is(err, archive.ErrTextLost)
}

// documentSource is an archive.Source of the blobs that a document names.
type documentSource struct{ *client.Document }

func (d documentSource) Text(ctx context.Context, ref string) (string, error) {
	data, err := d.Blob(ctx, ref)
	if err != nil {
		return "", err
	}
	return document.BlobText(data)
}
