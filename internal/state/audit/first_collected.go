package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

var firstKinds = map[evidence.Purpose]evidence.ItemKind{
	evidence.PurposeIdentify: evidence.KindCandidate, evidence.PurposeTeardown: evidence.KindTeardown, evidence.PurposeSimilar: evidence.KindSimilar,
}

// firstCollected checks a document of format 1, which has no digest, against itself: most of what it says, it says
// twice. That leaves out the fixed wording, and which of the results were read.
func (a *auditor) firstCollected(doc *evidence.Evidence, results planner.Results) {
	input := evidence.Item{ID: "u1", Kind: evidence.KindUserInput, Title: at(doc.Items, 0).Title, Role: doc.Text, Status: evidence.ItemReady}
	if doc.UserImage != nil {
		input.Image = &doc.UserImage.ImageRef
	}
	items := []evidence.Item{input}
	for i, page := range doc.Pages {
		search, result := a.firstOrigin(fmt.Sprintf("pages[%d]", i), page, doc, results.Request)
		url := cmp.Or(evidence.OrZero(page.FinalURL), page.URL)
		item := evidence.Item{
			ID: fmt.Sprintf("p%d", i+1), Kind: firstKinds[page.Purpose], Role: at(doc.Items, i+1).Role,
			Title:  cmp.Or(evidence.OrZero(page.Title), result.Title, urlpolicy.Site(url), url),
			Source: &evidence.Source{URL: url, Site: urlpolicy.Site(url)}, Status: evidence.ItemUnavailable,
			Query: evidence.OrNull(search.Query), TextSource: page.TextSource,
		}
		if page.Status == evidence.Read {
			item.Status = evidence.ItemReady
		}
		if saved := at(doc.Images, slices.IndexFunc(doc.Images, func(i evidence.Image) bool { return i.PageID == page.ID })); saved.BlobRef != nil {
			item.Image = &evidence.ImageRef{BlobRef: *saved.BlobRef, SHA256: evidence.OrZero(saved.SHA256), MediaType: evidence.OrZero(saved.MediaType)}
		}
		items = append(items, item)
	}
	compare("items", doc.Items, items, "the rest of the evidence", a.differs)

	for i, saved := range doc.Images {
		if saved.ID != fmt.Sprintf("i%d", i+1) || !slices.Contains(evidence.OrZero(doc.Page(saved.PageID)).ImageCandidates, saved.URL) {
			a.differs(fmt.Sprintf("images[%d]", i), "is out of order, or is not among its page's image_candidates")
		}
	}
	if results.Request != nil {
		a.firstUnknowns(doc, results)
	}
}

// firstUnknowns checks that there is one unknown for each thing that the evidence lacks, and that it names the thing.
func (a *auditor) firstUnknowns(doc *evidence.Evidence, results planner.Results) {
	var lacks [][]string
	lack := func(applies bool, names ...string) {
		if applies {
			lacks = append(lacks, names)
		}
	}
	identifying := len(results.Request.Links) > 0 && doc.Intent != evidence.IntentCreate
	for _, search := range results.Searches {
		identifying = identifying || search.Purpose == evidence.PurposeIdentify
		lack(len(search.Results) == 0, search.Query, string(evidence.OrZero(search.ErrorCode)))
		lack(search.Overlong, search.Query)
	}
	measurement := evidence.OrZero(doc.UserImage).Measurement
	lack(measurement.Status == evidence.Unmeasured, string(measurement.Reason))
	read := slices.DeleteFunc(slices.Clone(doc.Pages), func(page evidence.Page) bool { return page.Status != evidence.Read })
	lack(identifying && !slices.ContainsFunc(read, func(page evidence.Page) bool { return page.Purpose == evidence.PurposeIdentify }))
	lack(len(results.Searches)+len(results.Request.Links) == 0)
	lack(len(read) > 0 && !slices.ContainsFunc(read, func(page evidence.Page) bool { return page.TextSource == "" }))
	if !slices.EqualFunc(doc.Unknowns, lacks, func(unknown string, names []string) bool { return containsAll(unknown, names...) }) {
		a.differs("unknowns", "do not go with what the evidence lacks")
	}
}

// firstOrigin checks that a page is a link or a result, and returns the search and the result if it is the latter.
// request is nil if it is lost.
func (a *auditor) firstOrigin(field string, page evidence.Page, doc *evidence.Evidence, request *document.Request) (evidence.Search, evidence.Result) {
	search := at(doc.Searches, slices.IndexFunc(doc.Searches, func(s evidence.Search) bool { return s.ID == evidence.OrZero(page.SearchID) }))
	result := at(search.Results, slices.IndexFunc(search.Results, func(r evidence.Result) bool { return r.URL == page.URL }))
	switch {
	case page.SearchID == nil && request != nil && !slices.Contains(request.Links, page.URL):
		a.differs(field+".url", "is not among the request's links")
	case page.SearchID != nil && result.URL == "":
		a.differs(field+".url", "is not among its search's results")
	case page.SearchID != nil && page.Purpose != search.Purpose:
		a.differs(field+".purpose", "is not its search's")
	case (page.TextSource != "") != (page.Status == evidence.Read && page.Reason != nil):
		a.differs(field+".text_source", "does not go with the page's status and reason")
	case page.TextSource != "" && evidence.OrZero(page.TextSHA256) != document.Digest([]byte(result.Snippet)):
		a.differs(field+".text_blob_ref", "is not its result's snippet")
	}
	compare(field+".image_url", evidence.OrZero(page.ImageURL), at(page.ImageCandidates, 0), "the first of image_candidates", a.differs)
	return search, result
}

func containsAll(text string, parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}
