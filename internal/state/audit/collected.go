package audit

import (
	"context"
	"fmt"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// collected compares a collected record with the document that its request, ledger and blobs make. It returns the
// stored document, or nil if that cannot be read.
func (a *auditor) collected(ctx context.Context, id string, record *archive.Record) *evidence.Evidence {
	doc := a.parse(id, record)
	if doc != nil {
		a.compare(record.Evidence, a.rebuild(ctx, id, doc), "recomputing")
	}
	return doc
}

// rebuild assembles a plan's collected evidence again. Only what a fetch alone could know, such as a page's title and
// its raw_sha256, is taken from doc.
func (a *auditor) rebuild(ctx context.Context, id string, doc *evidence.Evidence) *evidence.Evidence {
	var request *document.Request
	if submission, err := a.archive.Submission(ctx, id); a.usable("request", err) {
		request = submission.Request
	}
	a.readAhead(ctx, doc)
	want := *doc
	want.UserImage = a.photo(ctx, doc.UserImage)
	searches := a.searches(ctx, id, request, doc.Searches)
	want.Pages, want.Images = a.pages(ctx, doc.Pages), a.images(ctx, doc.Images)

	if request != nil {
		if err := planner.Answers(doc, request); err != nil {
			a.differs("request", "the evidence does not answer the stored request: %v", err)
		}
		results := planner.Results{Request: request, Photo: want.UserImage, Searches: searches, Reads: readsOf(&want)}
		if assembly, err := planner.Assemble(results); err == nil {
			return assembly.Evidence
		}
		a.differs("pages", "these are not all the pages and images that the request and its searches lead to")
	}
	want.Searches = []evidence.Search{}
	for _, search := range searches {
		want.Searches = append(want.Searches, search.Search)
	}
	want.Items = planner.Items(&want)
	want.Budget = evidence.Budget{Queries: len(want.Searches), Pages: len(want.Pages), Images: len(want.Images)}
	return &want
}

// readsOf takes a document apart into the results of its steps.
func readsOf(doc *evidence.Evidence) map[tasks.Step]planner.Read {
	reads := map[tasks.Step]planner.Read{}
	for _, page := range doc.Pages {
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

func (a *auditor) photo(ctx context.Context, photo *evidence.Photo) *evidence.Photo {
	if photo == nil {
		return nil
	}
	b := a.blob(ctx, "user_image.blob_ref", photo.BlobRef)
	if b == nil {
		return photo
	}
	return &evidence.Photo{ImageRef: b.ref(), Measurement: b.measure()}
}

// pages returns the pages with the digests and excerpts that their blobs give.
func (a *auditor) pages(ctx context.Context, stored []evidence.Page) []evidence.Page {
	pages := slices.Clone(stored)
	for i := range pages {
		page, field := &pages[i], fmt.Sprintf("pages[%d].text_blob_ref", i)
		if page.Status != evidence.Read && page.TextBlobRef == nil {
			page.TextSHA256, page.Excerpt = nil, nil
		} else if text, ok := a.text(ctx, field, page.TextBlobRef); ok {
			_, err := planner.SetText(page, text)
			a.usable(field, err)
		}
	}
	return pages
}

// images returns the images with the digests, types and measurements that their blobs give.
func (a *auditor) images(ctx context.Context, stored []evidence.Image) []evidence.Image {
	images := slices.Clone(stored)
	for i := range images {
		image := &images[i]
		if image.Status != evidence.Read && image.BlobRef == nil {
			image.SHA256, image.Measurement = nil, nil
			continue
		}
		b := a.blob(ctx, fmt.Sprintf("images[%d].blob_ref", i), evidence.OrZero(image.BlobRef))
		if b == nil {
			continue
		}
		ref := b.ref()
		image.Status, image.SHA256, image.MediaType = evidence.Read, &ref.SHA256, &ref.MediaType
		switch {
		case ref.MediaType != evidence.MediaTypePNG:
			image.Measurement = nil
		case evidence.OrZero(image.Measurement).Reason != evidence.PNGTooLarge || !b.mayBeUnmeasured():
			image.Measurement = new(b.measure())
		}
	}
	return images
}
