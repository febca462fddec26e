package audit

import (
	"context"
	"errors"
	"fmt"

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
	saved, err := a.archive.Pages(ctx, shaped)
	if !errors.Is(err, archive.ErrTextLost) {
		a.usable("pages", err)
		return
	}
	for i, page := range pages {
		if _, fits := saved[page.ID]; !fits && isSound(page.ShapeBlobRef) {
			a.differs(fmt.Sprintf("pages[%d].shape_blob_ref", i), "holds no shape that fits this page's text")
		}
	}
}
