package archive

import (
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

// Pages reads the pages' saved texts and shapes side by side, each blob once, and returns them by page id. If some cannot be
// read, it returns the rest with the error of one. A page that was stored without a shape has only its title as a heading.
func (a *Archive) Pages(ctx context.Context, pages []evidence.Page) (map[string]shape.Page, error) {
	shapes := map[string]func() (*document.Shapes, error){"": func() (none *document.Shapes, _ error) { return none, nil }}
	for _, page := range pages {
		if ref := page.ShapeBlobRef; shapes[ref] == nil {
			shapes[ref] = sync.OnceValues(func() (*document.Shapes, error) { return a.shapes(ctx, ref) })
		}
	}
	saved := make(map[string]shape.Page, len(pages))
	var writing sync.Mutex
	var group errgroup.Group
	for _, page := range pages {
		group.Go(func() error {
			read, err := a.page(ctx, &page, shapes[page.ShapeBlobRef])
			switch {
			case err == nil:
				writing.Lock()
				defer writing.Unlock()
				saved[page.ID] = read
			case evidence.CodeOf(err) != evidence.CodeHost:
				// The caller is not at fault, so this must not look like a refusal or an unknown id.
				return evidence.Errorf(evidence.CodeHost, "%w of %s: %s", ErrTextLost, page.ID, evidence.AsError(err).Message)
			}
			return err
		})
	}
	return saved, group.Wait()
}

func (a *Archive) page(ctx context.Context, page *evidence.Page, loadShapes func() (*document.Shapes, error)) (shape.Page, error) {
	var shapes *document.Shapes
	var beside errgroup.Group
	beside.Go(func() (err error) {
		shapes, err = loadShapes()
		return err
	})
	text, err := a.Text(ctx, evidence.OrZero(page.TextBlobRef))
	if shapesErr := beside.Wait(); err == nil {
		err = shapesErr
	}
	if err != nil {
		return shape.Page{}, err
	}
	read, err := shapes.Page(page, text)
	if err != nil {
		return shape.Page{}, evidence.Errorf(evidence.CodeNotFound, "its shape does not fit: %w", err)
	}
	return read, nil
}

func (a *Archive) shapes(ctx context.Context, ref string) (*document.Shapes, error) {
	data, err := a.Blob(ctx, ref)
	if err != nil {
		return nil, err
	}
	shapes, err := document.BlobShapes(data)
	if err != nil {
		return nil, evidence.Errorf(evidence.CodeNotFound, "%s is not a blob of shapes", ref)
	}
	return shapes, nil
}
