package planner

import (
	"cmp"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks/evidence"
)

// MaxFollowUps is how many follow-ups may come after a chain's first plan. Each has a plan's own limits, so this bounds the
// size of every document.
const MaxFollowUps = 5

// Earlier is what a follow-up keeps of the evidence that it extends. It is stored with the follow-up's request, which from
// then on needs nothing of the plans before it. A plan that extends nothing has the zero Earlier.
type Earlier struct {
	// FollowUps counts those of the chain, up to and including this one.
	FollowUps int `json:"follow_ups"`
	// Brief is the follow-up's own, completed from the earlier one.
	Brief Brief `json:"brief"`
	// Links are those that the chain was given and had no room for.
	Links    []string         `json:"links"`
	Searches []Search         `json:"searches"`
	Pages    []evidence.Page  `json:"pages"`
	Images   []evidence.Image `json:"images"`
	// Measuring is the version of the rules that measured the images, or zero if no one version did.
	Measuring int `json:"measuring,omitzero"`
}

// Brief is what the user wants, as evidence repeats it.
type Brief struct {
	Intent     evidence.Intent `json:"intent"`
	Text       string          `json:"text"`
	Keep       []string        `json:"keep"`
	Changeable []string        `json:"changeable"`
	Depth      *evidence.Depth `json:"depth"`
	Locale     evidence.Locale `json:"locale,omitzero"`
}

// BriefOf returns a plan's brief.
func BriefOf(request *document.Request, earlier Earlier) Brief {
	if request.Plan.Extends != "" {
		return earlier.Brief
	}
	return completed(request, &evidence.Evidence{Keep: request.Keep, Changeable: request.Changeable})
}

// completed returns a request's brief, with what it leaves out taken from doc.
func completed(request *document.Request, doc *evidence.Evidence) Brief {
	either := func(given, before []string) []string {
		if len(given) > 0 {
			return given
		}
		return before
	}
	brief := Brief{
		Intent: cmp.Or(request.Intent, doc.Intent), Text: cmp.Or(request.Text, doc.Text), Depth: cmp.Or(request.Depth, doc.Depth),
		Keep: either(request.Keep, doc.Keep), Changeable: either(request.Changeable, doc.Changeable), Locale: cmp.Or(request.Locale, doc.Locale),
	}
	if brief.Locale == evidence.Chinese {
		brief.Locale = ""
	}
	return brief
}

// Extend returns the Earlier of a request that extends doc. e and links are those of doc's own plan.
func (e Earlier) Extend(links []string, doc *evidence.Evidence, measuring int, request *document.Request) Earlier {
	next := Earlier{FollowUps: e.FollowUps + 1, Brief: completed(request, doc), Pages: doc.Pages, Images: doc.Images, Measuring: measuring}
	held := next.held()
	next.Links = slices.DeleteFunc(slices.Concat(e.Links, links), func(link string) bool { return held[urlpolicy.Key(link)] })
	for _, search := range doc.Searches {
		search.ReusedFrom = cmp.Or(search.ReusedFrom, doc.ID)
		overlong := slices.Contains(doc.Unknowns, wording.For(doc.Locale).QueryOverlong(search.Query)) // The document's only trace of it.
		next.Searches = append(next.Searches, Search{Search: search, Overlong: overlong})
	}
	return next
}

// Places returns, for each of a plan's queries, the index of its search in the plan's evidence. One below len(e.Searches) is
// an earlier search with the same words and at least as many results asked for. Whatever came of that, it is not sent again.
func (e Earlier) Places(queries []evidence.Query) []int {
	places, next := make([]int, len(queries)), len(e.Searches)
	for i, query := range queries {
		if places[i] = slices.IndexFunc(e.Searches, func(search Search) bool { return covers(search.Search, query) }); places[i] < 0 {
			places[i], next = next, next+1
		}
	}
	return places
}

// covers ignores the purpose, which no provider is told.
func covers(search evidence.Search, query evidence.Query) bool {
	return search.Query == query.Query && search.Count >= query.Count
}

// Repeated returns, in plan order, the earlier search that stands for each query, as the plan's own; nil for a new query.
func (e Earlier) Repeated(queries []evidence.Query) []*Search {
	repeated := make([]*Search, len(queries))
	for i, place := range e.Places(queries) {
		if place < len(e.Searches) {
			search := e.Searches[place]
			search.ID, search.Purpose, search.Count = SearchID(i), queries[i].Purpose, queries[i].Count
			repeated[i] = &search
		}
	}
	return repeated
}

// held returns the URL keys of the earlier pages.
func (e Earlier) held() map[string]bool {
	held := make(map[string]bool, len(e.Pages))
	for _, page := range e.Pages {
		held[urlpolicy.Key(page.URL)] = true
	}
	return held
}
