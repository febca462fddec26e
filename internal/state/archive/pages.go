package archive

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// ErrTextLost is in the chain of the error for a page whose text or shape is missing, or is not what its record says.
var ErrTextLost = errors.New("the store has lost the text")

// Pages reads the pages' saved texts and shapes side by side, each blob once, and returns them by page id. If some cannot be
// read, it returns the rest with the error of one. A page that was stored without a shape has only its title as a heading.
func (a *Archive) Pages(ctx context.Context, pages []evidence.Page) (map[string]shape.Page, error) {
	saved := make(map[string]shape.Page, len(pages))
	var writing sync.Mutex
	var group errgroup.Group
	load := a.loader(ctx, pages)
	for _, page := range pages {
		group.Go(func() error {
			read, err := load(ctx, &page)
			if err == nil {
				writing.Lock()
				defer writing.Unlock()
				saved[page.ID] = read
			}
			return err
		})
	}
	return saved, group.Wait()
}

// pagesAtOnce is how many texts Distil holds, so that their reads overlap and a long chain's pages still fit in memory.
const pagesAtOnce = 4

// Distil returns what extract makes of each of a document's read pages, in order. It lets each text go once that has
// returned, and calls it on several goroutines. held has pages that need not be read again, and may be nil.
func Distil[T any](
	ctx context.Context, a *Archive, doc *evidence.Evidence, held map[string]shape.Page, extract func(*evidence.Page, shape.Page) T,
) ([]T, error) {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	pages := slices.DeleteFunc(slices.Clone(doc.Pages), func(page evidence.Page) bool { return page.Status != evidence.Read })
	results, load := make([]T, len(pages)), a.loader(ctx, pages)
	var group errgroup.Group
	group.SetLimit(pagesAtOnce)
	for i, page := range pages {
		group.Go(func() (err error) {
			ctx, closeScope := memory.Open(ctx)
			defer closeScope()
			defer func() { // No caller can recover a panic of this goroutine.
				if cause := recover(); cause != nil {
					err = evidence.Errorf(evidence.CodeInternal, "a fault of the program").Because(fmt.Errorf("reading %s: %v\n%s", page.ID, cause, debug.Stack()))
				}
			}()
			read, isHeld := held[page.ID]
			if !isHeld {
				if read, err = load(ctx, &page); err != nil {
					return err
				}
			}
			results[i] = extract(&page, read)
			return nil
		})
	}
	return results, group.Wait()
}

// loader returns a function that reads one of the pages. Each blob of shapes is read once, in the scope of shared.
func (a *Archive) loader(shared context.Context, pages []evidence.Page) func(context.Context, *evidence.Page) (shape.Page, error) {
	shapes := map[string]func() (*document.Shapes, error){"": func() (none *document.Shapes, _ error) { return none, nil }}
	for _, page := range pages {
		if ref := page.ShapeBlobRef; shapes[ref] == nil {
			shapes[ref] = sync.OnceValues(func() (*document.Shapes, error) { return a.shapes(shared, ref) })
		}
	}
	return func(ctx context.Context, page *evidence.Page) (shape.Page, error) {
		read, err := a.page(ctx, page, shapes[page.ShapeBlobRef])
		if err != nil && evidence.CodeOf(err) != evidence.CodeHost {
			// The caller is not at fault, so this must not look like a refusal or an unknown id.
			err = evidence.Errorf(evidence.CodeHost, "%w of %s: %s", ErrTextLost, page.ID, evidence.AsError(err).Message)
		}
		return read, err
	}
}

// NoteDisputes adds to a final's unknowns those of its claims that any of its pages contradicts. It is a part of
// judging, and reads no page for a final that claims no figure. held is as for Distil.
func (a *Archive) NoteDisputes(ctx context.Context, final *evidence.Evidence, held map[string]shape.Page) error {
	if !facts.MayBeDisputed(final) {
		return nil
	}
	pages, err := Distil(ctx, a, final, held, func(page *evidence.Page, saved shape.Page) *facts.Page {
		return facts.ReadAgainst(final, page, saved)
	})
	if err == nil {
		facts.NoteDisputes(final, pages)
	}
	return err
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
