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

// inspect returns the tombstone that a plan should have, by all that the store has of it, and whether it has one already.
// It fails with CodeNotFound, and a tombstone that can be used, if nothing has the id. It fails with store.ErrNewerFormat
// for a plan of which a later release may keep more than this one knows of.
func (j *Jobs) inspect(ctx context.Context, id string) (tombstone archive.Tombstone, buried bool, err error) {
	stored, tombstoneErr := j.archive.Tombstone(ctx, id)
	submission, requestErr := j.archive.Submission(ctx, id)
	record, recordErr := j.archive.Record(ctx, id)
	tombstone, buried = archive.Tombstone{Searches: ledger.Uncounted}, stored != nil || tombstoneErr != nil
	if stored != nil {
		tombstone = *stored
	}
	var doc evidence.Evidence
	if recordErr == nil {
		_ = json.Unmarshal(record.Evidence, &doc) // What cannot be read here is found by the next prune.
	}
	if requestErr == nil {
		tombstone.Scope, tombstone.Searches = submission.Request.Scope, len(submission.Request.Plan.Queries)
		doc.Pages = append(doc.Pages, submission.Earlier.Pages...)
		for _, search := range submission.Earlier.Searches {
			doc.Searches = append(doc.Searches, search.Search)
		}
	}
	searches, ledgerErr := j.ledger.Outcomes(ctx, id, tombstone.Searches)
	for _, err := range []error{tombstoneErr, requestErr, recordErr, ledgerErr} {
		if err != nil && !isAbsent(err) {
			return tombstone, buried, err
		}
	}
	if doc.Searches = append(doc.Searches, searches...); recordErr != nil {
		doc.Pages = append(doc.Pages, snippetPages(searches)...)
	}
	tombstone.Receipts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(tombstone.Receipts, resultBlobs(&doc)))))
	if !buried && evidence.CodeOf(requestErr) == evidence.CodeNotFound && evidence.CodeOf(recordErr) == evidence.CodeNotFound {
		if listed, err := j.live.Has(ctx, id); !listed {
			return tombstone, buried, cmp.Or(err, requestErr)
		}
	}
	return tombstone, buried, nil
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
