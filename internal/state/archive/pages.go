package archive

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// Pages reads the pages' saved texts and shapes side by side, each blob once, and returns them by page id. If some cannot be
// read, it returns the rest with the error of one. A page that was stored without a shape has only its title as a heading.
func Pages(ctx context.Context, from Source, pages []evidence.Page) (map[string]shape.Page, error) {
	saved := make(map[string]shape.Page, len(pages))
	var writing sync.Mutex
	var group errgroup.Group
	loader := NewLoader(ctx, from, pages)
	for _, page := range pages {
		group.Go(func() error {
			read, err := loader.Page(ctx, &page)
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
	ctx context.Context, from Source, doc *evidence.Evidence, held map[string]shape.Page, extract func(*evidence.Page, shape.Page) T,
) ([]T, error) {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	pages := slices.DeleteFunc(slices.Clone(doc.Pages), func(page evidence.Page) bool { return page.Status != evidence.Read })
	results, loader := make([]T, len(pages)), NewLoader(ctx, from, pages)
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
				if read, err = loader.Page(ctx, &page); err != nil {
					return err
				}
			}
			results[i] = extract(&page, read)
			return nil
		})
	}
	return results, group.Wait()
}

// NoteDisputes adds to a final's unknowns those of its claims that any of its pages contradicts. It is a part of
// judging, and reads no page for a final that claims no figure. held is as for Distil.
func NoteDisputes(ctx context.Context, from Source, final *evidence.Evidence, held map[string]shape.Page) error {
	if !facts.MayBeDisputed(final) {
		return nil
	}
	pages, err := Distil(ctx, from, final, held, func(page *evidence.Page, saved shape.Page) *facts.Page {
		return facts.ReadAgainst(final, page, saved)
	})
	if err == nil {
		facts.NoteDisputes(final, pages)
	}
	return err
}
