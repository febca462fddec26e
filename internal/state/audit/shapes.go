package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// shapes checks that each page's shape was stored for its text, and fits it. A blob that is missing or altered has its
// difference already.
func (a *auditor) shapes(ctx context.Context, pages []evidence.Page) {
	isSound := func(ref string) bool { return a.blobs[ref] != nil && a.blobs[ref].err == nil }
	var shaped []evidence.Page
	for _, page := range pages {
		if text := evidence.OrZero(page.TextBlobRef); isSound(page.ShapeBlobRef) && isSound(text) && a.blobs[text].textSHA256 != "" {
			shaped = append(shaped, page)
		}
	}
	for some := range slices.Chunk(shaped, pagesAtOnce) {
		ctx, closeScope := memory.Open(ctx)
		saved, err := archive.Pages(ctx, a, some)
		closeScope()
		if !errors.Is(err, archive.ErrTextLost) {
			a.usable("pages", err)
			continue
		}
		for _, page := range some {
			if _, fits := saved[page.ID]; !fits {
				i := slices.IndexFunc(pages, func(other evidence.Page) bool { return other.ID == page.ID })
				a.differs(fmt.Sprintf("pages[%d].shape_blob_ref", i), "holds no shape that fits this page's text")
			}
		}
	}
}
