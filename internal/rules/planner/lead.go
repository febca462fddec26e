package planner

import "example.com/refleet/tasks/evidence"

// lead is how a page was come by: all of its record that reading it does not give.
type lead struct {
	url      string
	purpose  evidence.Purpose
	searchID *string
	snippet  string
}

func linkLead(link string, intent evidence.Intent) lead {
	if intent == evidence.IntentCreate {
		return lead{url: link, purpose: evidence.PurposeSimilar}
	}
	return lead{url: link, purpose: evidence.PurposeIdentify}
}

func resultLead(search evidence.Search, rank int) lead {
	result := search.Results[rank]
	return lead{url: result.URL, purpose: search.Purpose, searchID: &search.ID, snippet: result.Snippet}
}

// leadOf returns that of a page which doc has already.
func leadOf(doc *evidence.Evidence, page evidence.Page) lead {
	_, result := Origin(doc, page)
	return lead{url: page.URL, purpose: page.Purpose, searchID: page.SearchID, snippet: result.Snippet}
}
