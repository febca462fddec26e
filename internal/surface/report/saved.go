package report

import (
	"context"
	"errors"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/shape"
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

// savedPages reads a document's pages, and does without a shape that the store has lost: a quote is still in the text.
type savedPages struct {
	*client.Document
	// shapes are by their blob's ref.
	shapes map[string]*document.Shapes
}

func savedPagesOf(ctx context.Context, doc *client.Document) (*savedPages, error) {
	s := &savedPages{Document: doc, shapes: map[string]*document.Shapes{"": nil}}
	for _, page := range doc.Pages {
		if _, read := s.shapes[page.ShapeBlobRef]; read {
			continue
		}
		data, err := doc.Blob(ctx, page.ShapeBlobRef)
		if err != nil && !lost(err) {
			return nil, err
		}
		s.shapes[page.ShapeBlobRef], _ = document.BlobShapes(data)
	}
	return s, nil
}

func (s *savedPages) page(ctx context.Context, page *evidence.Page) (shape.Page, error) {
	text, err := s.PageText(ctx, page.ID)
	if err != nil {
		return shape.Page{}, err
	}
	if saved, err := s.shapes[page.ShapeBlobRef].Page(page, text); err == nil {
		return saved, nil
	}
	return shape.Page{Text: text}, nil
}

func (s *savedPages) links(page *evidence.Page) []shape.Link {
	packed, _ := s.shapes[page.ShapeBlobRef].Packed(page)
	return packed.Links
}
