package audit

import (
	"context"

	"example.com/refleet/tasks/evidence"
)

// pagesAtOnce keeps a long chain of follow-ups to the memory of one plan.
const pagesAtOnce = 12

// toHold returns the refs of the texts and shapes that stay in memory for all the checks that need them. A longer chain
// holds none, and each check reads its pages again, a few at a time.
func toHold(pages []evidence.Page) map[string]bool {
	refs := map[string]bool{}
	if len(pages) <= pagesAtOnce {
		for _, page := range pages {
			refs[evidence.OrZero(page.TextBlobRef)], refs[page.ShapeBlobRef] = true, true
		}
	}
	return refs
}

// Blob implements archive.Source.
func (a *auditor) Blob(ctx context.Context, ref string) ([]byte, error) {
	if b := a.blobs[ref]; b != nil && b.data != nil {
		return b.data, nil
	}
	return a.archive.Blob(ctx, ref)
}

// Text implements archive.Source.
func (a *auditor) Text(ctx context.Context, ref string) (string, error) {
	if b := a.blobs[ref]; b != nil && b.text != "" {
		return b.text, nil
	}
	return a.archive.Text(ctx, ref)
}
