package planner

import (
	"cmp"
	"slices"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks/evidence"
)

var kindByPurpose = map[evidence.Purpose]evidence.ItemKind{
	evidence.PurposeIdentify: evidence.KindCandidate,
	evidence.PurposeTeardown: evidence.KindTeardown,
	evidence.PurposeSimilar:  evidence.KindSimilar,
}

// Items returns the cards that follow from a document's request, searches, pages and images, before any judgement.
func Items(doc *evidence.Evidence) []evidence.Item {
	words := wording.For(doc.Locale)
	input := evidence.Item{ID: "u1", Kind: evidence.KindUserInput, Title: words.UserInput(), Role: doc.Text, Status: evidence.ItemReady}
	if doc.UserImage != nil {
		input.Image = new(doc.UserImage.ImageRef)
	}
	items := []evidence.Item{input}
	for _, page := range doc.Pages {
		url := cmp.Or(evidence.OrZero(page.FinalURL), page.URL)
		site := urlpolicy.Site(url)
		query, result := Origin(doc, page)
		item := evidence.Item{
			ID: page.ID, Kind: kindByPurpose[page.Purpose], Role: words.Role(page.Purpose),
			Title:  cmp.Or(evidence.OrZero(page.Title), result.Title, site, url),
			Source: &evidence.Source{URL: url, Site: site}, Image: savedImage(doc, page.ID),
			Status: evidence.ItemUnavailable, Query: evidence.OrNull(query), TextSource: page.TextSource,
		}
		if page.Status == evidence.Read {
			item.Status = evidence.ItemReady
		}
		items = append(items, item)
	}
	return items
}

// Origin returns the query and the result that led to a page. Both are zero for a link.
func Origin(doc *evidence.Evidence, page evidence.Page) (string, evidence.Result) {
	for _, search := range doc.Searches {
		for _, result := range search.Results {
			if search.ID == evidence.OrZero(page.SearchID) && result.URL == page.URL {
				return search.Query, result
			}
		}
	}
	return "", evidence.Result{}
}

func savedImage(doc *evidence.Evidence, pageID string) *evidence.ImageRef {
	for _, image := range doc.Images {
		if image.PageID == pageID && image.Status == evidence.Read {
			return &evidence.ImageRef{
				BlobRef: evidence.OrZero(image.BlobRef), SHA256: evidence.OrZero(image.SHA256), MediaType: evidence.OrZero(image.MediaType),
			}
		}
	}
	return nil
}

// unknowns says what the evidence lacks as a whole. A page's own failure is only in its reason.
func unknowns(doc *evidence.Evidence, links []string, searches []Search, words wording.Words) []string {
	sentences := []string{}
	add := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	anyPage := func(is func(evidence.Page) bool) bool {
		return slices.ContainsFunc(doc.Pages, func(page evidence.Page) bool { return page.Status == evidence.Read && is(page) })
	}
	identifying := len(links) > 0 && doc.Intent != evidence.IntentCreate ||
		slices.ContainsFunc(doc.Pages, func(page evidence.Page) bool { return page.Purpose == evidence.PurposeIdentify })
	for _, search := range searches {
		identifying = identifying || search.Purpose == evidence.PurposeIdentify
		add(search.Status == evidence.SearchFailed, words.SearchFailed(search.Query, evidence.OrZero(search.ErrorCode)))
		add(search.Status == evidence.SearchCompleted && len(search.Results) == 0, words.SearchEmpty(search.Query))
		add(search.Overlong, words.QueryOverlong(search.Query))
	}
	if photo := doc.UserImage; photo != nil {
		add(photo.Measurement.Status != evidence.Measured, words.PhotoUnmeasured(photo.Measurement.Reason))
	}
	add(identifying && !anyPage(func(page evidence.Page) bool { return page.Purpose == evidence.PurposeIdentify }), words.NoCandidate())
	add(len(searches)+len(links)+len(doc.Pages) == 0, words.NothingPlanned())
	add(anyPage(func(page evidence.Page) bool { return page.TextSource != "" }) &&
		!anyPage(func(page evidence.Page) bool { return page.TextSource == "" }), words.OnlySnippets())
	var undrawn []string
	for _, page := range doc.Pages {
		if page.Scripted {
			undrawn = append(undrawn, page.ID)
		}
	}
	add(len(undrawn) > 0, words.NotDrawn(undrawn))
	return sentences
}
