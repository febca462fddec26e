package planner

import (
	"cmp"
	"slices"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// Sequel is the little of an Earlier that planning needs.
type Sequel struct {
	// Held are the steps that would read the earlier pages.
	Held []tasks.Step `json:"held,omitempty"`
	// LostPages and LostPictures are what passing trouble cost. They are read again, whatever the budget.
	LostPages    []LostPage    `json:"lost_pages,omitempty"`
	LostPictures []LostPicture `json:"lost_pictures,omitempty"`
	// Unread are the URL keys of the first links and results that the chain never read.
	Unread []string `json:"unread,omitempty"`
}

// LostPage is an earlier page, by its index and its URL key.
type LostPage struct {
	Index int    `json:"index"`
	Key   string `json:"key"`
	// Result says that a search found it, and that it is no user's link.
	Result bool `json:"result,omitzero"`
}

// LostPicture is an earlier image, by its index, with what its step would have learnt from its page's.
type LostPicture struct {
	Index      int        `json:"index"`
	Step       tasks.Step `json:"step"`
	PageURL    string     `json:"page_url"`
	Candidates []string   `json:"candidates"`
	Result     bool       `json:"result,omitzero"`
}

// PageOf returns the result of an image step's page: from reads, unless the page is an earlier one.
func (s Sequel) PageOf(image tasks.Step, reads map[tasks.Step]Read) Read {
	for _, lost := range s.LostPictures {
		if lost.Step == image {
			return Read{Page: &evidence.Page{URL: lost.PageURL, ImageCandidates: lost.Candidates}}
		}
	}
	return reads[PageStepOf(image)]
}

// sequel returns what a follow-up with room for maxPages may read of e.
func (e Earlier) sequel(maxPages int) (s Sequel) {
	for i, page := range e.Pages {
		key := urlpolicy.Key(page.URL)
		step := PageStep(key)
		if slices.Contains(s.Held, step) { // Earlier rules may have taken two forms of one URL.
			continue
		}
		s.Held = append(s.Held, step)
		if page.Transient || unexplained(page, page.Reason, page.HTTPStatus) {
			s.LostPages = append(s.LostPages, LostPage{Index: i, Key: key, Result: page.SearchID != nil})
			continue
		}
		for at, image := range e.Images {
			if image.PageID == page.ID && len(page.ImageCandidates) > 0 && (image.Transient || unexplained(page, image.Reason, image.HTTPStatus)) {
				s.LostPictures = append(s.LostPictures, LostPicture{
					Index: at, Step: ImageStep(step), PageURL: cmp.Or(evidence.OrZero(page.FinalURL), page.URL), Candidates: page.ImageCandidates,
					Result: page.SearchID != nil,
				})
			}
		}
	}
	for _, lead := range e.unread(maxPages) {
		s.Unread = append(s.Unread, urlpolicy.Key(lead.url))
	}
	return s
}

// unexplained reports a failure, of a page or its picture, that may have been passing for all that its record says. The first
// format has no time of reading, and does not tell a 503 from a 404.
func unexplained(page evidence.Page, reason *evidence.Reason, status int) bool {
	mayPass := []evidence.Reason{evidence.ReasonTimeout, evidence.ReasonHTTPStatus, evidence.ReasonDNS, evidence.ReasonTransport}
	return page.ReadAt.IsZero() && status == 0 && slices.Contains(mayPass, evidence.OrZero(reason))
}

// unread returns at most limit of the earlier links and results that no page came of, in the order in which a plan takes them.
func (e Earlier) unread(limit int) []lead {
	var leads []lead
	taken := e.held()
	take := func(next lead) {
		if key := urlpolicy.Key(next.url); len(leads) < limit && !taken[key] {
			taken[key], leads = true, append(leads, next)
		}
	}
	for _, link := range e.Links {
		take(linkLead(link, e.Brief.Intent))
	}
	for rank, more := 0, true; more; rank++ {
		more = false
		for _, search := range e.Searches {
			if rank < min(len(search.Results), search.Count) {
				more = true
				take(resultLead(search.Search, rank))
			}
		}
	}
	return leads
}
