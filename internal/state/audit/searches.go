package audit

import (
	"context"
	"fmt"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks/evidence"
)

// searches returns a plan's searches as the ledger has them, with the digests that their receipts give. One that the
// ledger lacks stays as the document has it. request is nil if it is lost.
func (a *auditor) searches(ctx context.Context, id string, request *document.Request, stored []evidence.Search) []planner.Search {
	searches := make([]planner.Search, len(stored))
	var inherited []*planner.Search
	if request != nil {
		searches = make([]planner.Search, len(request.Plan.Queries))
		reusable, err := a.ledger.Reusable(ctx, request)
		if a.usable("request.plan.retry_of", err) {
			inherited = reusable
		}
	}
	for i := range searches {
		search, field := &searches[i], fmt.Sprintf("searches[%d]", i)
		if i < len(stored) {
			search.Search = stored[i]
		}
		entry, err := a.ledger.Entry(ctx, id, planner.SearchID(i))
		switch reused := i < len(inherited) && inherited[i] != nil; {
		case !a.usable(field, err):
		case reused && (entry == nil || search.ReusedFrom != entry.Search.ReusedFrom):
			*search = *inherited[i]
		case entry != nil && entry.Search.Settled():
			*search = entry.Search
		case inherited != nil || search.ReusedFrom == "":
			a.differs(field, "the ledger has no outcome for this search")
		}
		if search.ReceiptBlobRef != nil {
			if receipt := a.text(field+".receipt_blob_ref", search.ReceiptBlobRef); receipt != nil {
				search.ReceiptSHA256 = &receipt.textSHA256
			}
		}
	}
	a.result.Checked.Searches = len(searches)
	return searches
}
