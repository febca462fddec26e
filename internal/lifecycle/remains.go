package lifecycle

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/tasks/evidence"
)

// remains is what the store has of a plan.
type remains struct {
	// submission is nil if it is erased, damaged or was never stored.
	submission *archive.Submission
	tombstone  archive.Tombstone
	// buried says that the tombstone is stored.
	buried bool
}

// inspect fails with CodeNotFound, and remains that can be used, if nothing has the id. It fails with
// store.ErrNewerFormat for a plan of which a later release may keep more than this one knows of.
func (j *Jobs) inspect(ctx context.Context, id string) (remains, error) {
	tombstone, tombstoneErr := j.archive.Tombstone(ctx, id)
	submission, requestErr := j.archive.Submission(ctx, id)
	record, recordErr := j.archive.Record(ctx, id)
	count := ledger.Uncounted
	if requestErr == nil {
		count = len(submission.Request.Plan.Queries)
	} else if tombstone != nil {
		count = tombstone.Searches
	}
	searches, ledgerErr := j.ledger.Outcomes(ctx, id, count)
	for _, err := range []error{tombstoneErr, requestErr, recordErr, ledgerErr} {
		if err != nil && !isAbsent(err) {
			return remains{}, err
		}
	}
	r := remains{buried: tombstone != nil || tombstoneErr != nil, tombstone: evidence.OrZero(tombstone)}
	r.tombstone.Searches = count
	var doc evidence.Evidence
	if recordErr == nil {
		_ = json.Unmarshal(record.Evidence, &doc) // What cannot be read here is found by the next prune.
	} else {
		doc.Pages = snippetPages(searches)
	}
	doc.Searches = append(doc.Searches, searches...)
	if requestErr == nil {
		r.submission, r.tombstone.Scope = submission, submission.Request.Scope
		doc.Pages = append(doc.Pages, submission.Earlier.Pages...)
		for _, search := range submission.Earlier.Searches {
			doc.Searches = append(doc.Searches, search.Search)
		}
	}
	r.tombstone.Receipts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.tombstone.Receipts, resultBlobs(&doc)))))
	if !r.buried && evidence.CodeOf(requestErr) == evidence.CodeNotFound && evidence.CodeOf(recordErr) == evidence.CodeNotFound {
		if listed, err := j.live.Has(ctx, id); !listed {
			return r, cmp.Or(err, requestErr)
		}
	}
	return r, nil
}

// snippetPages returns a page for each snippet that an assembly may have stored, or be about to, ahead of its evidence.
func snippetPages(searches []evidence.Search) (pages []evidence.Page) {
	for _, search := range searches {
		for _, result := range search.Results {
			page := evidence.Page{TextSource: evidence.SearchSnippet}
			if _, err := planner.SetText(&page, result.Snippet); err == nil && result.Snippet != "" {
				pages = append(pages, page)
			}
		}
	}
	return pages
}

// resultBlobs returns the refs of a document's blobs that hold search results.
func resultBlobs(doc *evidence.Evidence) (refs []string) {
	for _, search := range doc.Searches {
		if search.ReceiptBlobRef != nil {
			refs = append(refs, *search.ReceiptBlobRef)
		}
	}
	for _, page := range doc.Pages {
		if page.TextSource == evidence.SearchSnippet && page.TextBlobRef != nil {
			refs = append(refs, *page.TextBlobRef)
		}
	}
	return refs
}
