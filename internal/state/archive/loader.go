package archive

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// ErrTextLost is in the chain of the error for a page whose text or shape is missing, or is not what its record says.
var ErrTextLost = errors.New("the store has lost the text")

// Source is where pages are read from: an Archive, or something in front of one.
type Source interface {
	Blob(ctx context.Context, ref string) ([]byte, error)
	Text(ctx context.Context, ref string) (string, error)
}

// Loader reads saved pages. It is safe for concurrent use.
type Loader struct {
	from Source
	// shapes are by their blob's ref.
	shapes map[string]func() (*document.Shapes, error)
}

// NewLoader returns a loader of the given pages. Each blob of shapes is read once, in the scope of shared.
func NewLoader(shared context.Context, from Source, pages []evidence.Page) *Loader {
	shapes := map[string]func() (*document.Shapes, error){"": func() (none *document.Shapes, _ error) { return none, nil }}
	for _, page := range pages {
		if ref := page.ShapeBlobRef; shapes[ref] == nil {
			shapes[ref] = sync.OnceValues(func() (*document.Shapes, error) { return readShapes(shared, from, ref) })
		}
	}
	return &Loader{from: from, shapes: shapes}
}

// Page returns a page's text with its shape. If only the shape cannot be had, the bare text comes with the error.
func (l *Loader) Page(ctx context.Context, page *evidence.Page) (shape.Page, error) {
	var shapes *document.Shapes
	var beside errgroup.Group
	beside.Go(func() (err error) {
		shapes, err = l.shapes[page.ShapeBlobRef]()
		return err
	})
	text, err := l.from.Text(ctx, evidence.OrZero(page.TextBlobRef))
	if err = cmp.Or(err, beside.Wait()); err != nil {
		return shape.Page{Text: text}, asLost(page, err)
	}
	read, err := shapes.Page(page, text)
	if err != nil {
		return shape.Page{Text: text}, misfit(page, err)
	}
	return read, nil
}

// Links returns a page's links, without reading its text.
func (l *Loader) Links(page *evidence.Page) ([]shape.Link, error) {
	shapes, err := l.shapes[page.ShapeBlobRef]()
	if err != nil {
		return nil, asLost(page, err)
	}
	packed, err := shapes.Packed(page)
	if err != nil {
		return nil, misfit(page, err)
	}
	return packed.Links, nil
}

// asLost keeps what the store lacks from looking like a refusal or an unknown id, since the caller is not at fault.
func asLost(page *evidence.Page, err error) error {
	if evidence.CodeOf(err) == evidence.CodeHost || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return evidence.Errorf(evidence.CodeHost, "%w of %s: %s", ErrTextLost, page.ID, evidence.AsError(err).Message)
}

func misfit(page *evidence.Page, err error) error {
	return asLost(page, evidence.Errorf(evidence.CodeNotFound, "its shape does not fit: %w", err))
}

func readShapes(ctx context.Context, from Source, ref string) (*document.Shapes, error) {
	data, err := from.Blob(ctx, ref)
	if err != nil {
		return nil, err
	}
	shapes, err := document.BlobShapes(data)
	if err != nil {
		return nil, evidence.Errorf(evidence.CodeNotFound, "%s is not a blob of shapes", ref)
	}
	return shapes, nil
}
