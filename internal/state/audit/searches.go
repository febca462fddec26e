package audit

import (
	"context"
	"fmt"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks/evidence"
)

// searches returns a plan's searches as the ledger has them. One that the ledger lacks stays as the document has it. What a
// follow-up inherited is taken from its own request's copy, so that it verifies when the plans before it are gone.
func (a *auditor) searches(ctx context.Context, id string, plan planner.Results, stored []evidence.Search) []planner.Search {
	queries := plan.Request.Plan.Queries
	searches, repeated := make([]planner.Search, len(queries)), plan.Earlier.Repeated(queries)
	inherited, err := a.ledger.Reusable(ctx, plan.Request)
	a.usable("request.plan.retry_of", err)
	for i, place := range plan.Earlier.Places(queries) {
		search, field := &searches[i], fmt.Sprintf("searches[%d]", place)
		if repeated[i] != nil {
			*search = *repeated[i]
			continue
		}
		if place < len(stored) {
			search.Search = stored[place]
			search.ID = planner.SearchID(i)
		}
		entry, err := a.ledger.Entry(ctx, id, planner.SearchID(i))
		switch reused := i < len(inherited) && inherited[i] != nil; {
		case !a.usable(field, err):
		case reused && (entry == nil || search.ReusedFrom != entry.Search.ReusedFrom):
			*search = *inherited[i]
		case search.ReusedFrom != "" && evidence.OrZero(entry).Search.Status != evidence.SearchCompleted &&
			search.ReusedFrom != evidence.OrZero(entry).Search.ReusedFrom && a.orphaned(ctx, plan.Request):
			// It was copied from a plan that is forgotten. The record's digest and the receipt's are what is left to check.
		case entry != nil && entry.Search.Settled():
			*search = entry.Search
		case inherited != nil || search.ReusedFrom == "":
			a.differs(field, "the ledger has no outcome for this search")
		}
	}
	return searches
}

func (a *auditor) orphaned(ctx context.Context, request *document.Request) bool {
	orphaned, err := a.ledger.Orphaned(ctx, request)
	return a.usable("request.plan.retry_of", err) && orphaned
}

// receipts returns the searches with the digests that their receipts give.
func (a *auditor) receipts(stored []evidence.Search) []evidence.Search {
	searches := slices.Clone(stored)
	for i, search := range searches {
		if search.ReceiptBlobRef != nil {
			if receipt := a.text(fmt.Sprintf("searches[%d].receipt_blob_ref", i), search.ReceiptBlobRef); receipt != nil {
				searches[i].ReceiptSHA256 = &receipt.textSHA256
			}
		}
	}
	a.result.Checked.Searches = len(searches)
	return searches
}

// kept checks that a follow-up has, unchanged and under its old id, each page and picture that had been read before it.
func (a *auditor) kept(doc *evidence.Evidence, earlier planner.Earlier) {
	const source = "the evidence that it extends"
	if len(doc.Pages) < len(earlier.Pages) || len(doc.Images) < len(earlier.Images) {
		a.differs("pages", "or the images are fewer than those of %s", source)
		return
	}
	for i, page := range earlier.Pages {
		if page.Reason == nil {
			compare(fmt.Sprintf("pages[%d]", i), doc.Pages[i], page, source, a.differs)
		}
	}
	for i, image := range earlier.Images {
		if image.Reason == nil {
			compare(fmt.Sprintf("images[%d]", i), doc.Images[i], image, source, a.differs)
		}
	}
}
