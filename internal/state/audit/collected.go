package audit

import (
	"context"
	"fmt"
	"slices"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// collected checks a collected record. It returns the stored document, or nil if that cannot be read.
func (a *auditor) collected(ctx context.Context, id string, record *archive.Record) *evidence.Evidence {
	doc := a.open(id, record)
	if doc == nil {
		return nil
	}
	results, intact := a.sources(ctx, id, record, doc)
	if record.Rules.Assembling <= firstRules {
		a.firstCollected(intact, results)
	}
	a.measureAgain(doc, a.recomputed(record.Rules.Measuring, version.Measuring))
	if results.Request != nil {
		report := a.recomputed(record.Rules.Assembling, version.Assembling)
		if assembly, err := planner.Assemble(results); err == nil {
			compare("", intact, assembly.Evidence, "assembling it today", report)
		} else {
			report("pages", "are not the pages and images that the request and its searches lead to today")
		}
	}
	return doc
}

// sources compares a document with its request, the ledger and its blobs. It returns the results that these hold, and
// the document as they have it. What only a fetch could know, such as a page's title, is taken from doc.
func (a *auditor) sources(ctx context.Context, id string, record *archive.Record, doc *evidence.Evidence) (planner.Results, *evidence.Evidence) {
	var results planner.Results
	want := *doc
	if submission, err := a.archive.Submission(ctx, id); a.usable("request", err) {
		a.follows(record, submission.Versioned, "request")
		if err := planner.Answers(doc, submission.Request); err != nil {
			a.differs("request", "the evidence does not answer the stored request: %v", err)
		}
		results, want.UserImage = submission.Results(), submission.Photo
	}
	a.readBlobs(ctx, record.Evidence, doc)
	if photo := want.UserImage; photo != nil {
		if b := a.blob("user_image.blob_ref", &photo.BlobRef); b != nil {
			want.UserImage = &evidence.Photo{ImageRef: b.image, Measurement: photo.Measurement}
			a.box("user_image.measurement", photo.Measurement, b)
		}
	}
	if results.Request != nil {
		results.Searches = a.searches(ctx, id, results, doc.Searches)
		want.Searches = nil
		for _, search := range results.AllSearches() {
			want.Searches = append(want.Searches, search.Search)
		}
	}
	want.Searches = a.receipts(want.Searches)
	a.kept(doc, results.Earlier)
	want.Pages, want.Images = a.pages(doc.Pages), a.images(doc.Images)
	a.shapes(ctx, want.Pages)
	want.Budget.Queries, want.Budget.Pages, want.Budget.Images = len(want.Searches), len(want.Pages), len(want.Images)
	compare("", doc, &want, "what is stored with it", a.differs)
	results.Photo, results.Reads = want.UserImage, readsOf(&want)
	return results, &want
}

// readsOf takes a document apart into the results of its steps.
func readsOf(doc *evidence.Evidence) map[tasks.Step]planner.Read {
	reads := map[tasks.Step]planner.Read{}
	for _, page := range slices.Backward(doc.Pages) { // Of two pages that today's rules take for one, the first stays.
		step := planner.PageStep(urlpolicy.Key(page.URL))
		if page.TextSource == evidence.SearchSnippet {
			page.Status, page.TextSource, page.TextBlobRef, page.TextSHA256, page.Excerpt = evidence.Unavailable, "", nil, nil, nil
		}
		page.SearchID, page.ImageURL = nil, nil
		reads[step] = planner.Read{Page: &page}
		if i := slices.IndexFunc(doc.Images, func(image evidence.Image) bool { return image.PageID == page.ID }); i >= 0 {
			reads[planner.ImageStep(step)] = planner.Read{Image: &doc.Images[i]}
		}
	}
	return reads
}

// pages returns the pages with the digests and excerpts that their blobs give.
func (a *auditor) pages(stored []evidence.Page) []evidence.Page {
	pages := slices.Clone(stored)
	for i := range pages {
		page := &pages[i]
		if page.Status != evidence.Read && page.TextBlobRef == nil {
			page.TextSHA256, page.Excerpt = nil, nil
		} else if b := a.text(fmt.Sprintf("pages[%d].text_blob_ref", i), page.TextBlobRef); b != nil {
			page.Status, page.TextSHA256, page.Excerpt = evidence.Read, &b.textSHA256, &b.excerpt
		}
	}
	return pages
}
