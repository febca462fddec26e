package planner

import (
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks"
)

// fromLinks stands in slot.search for a page that the request linked to.
const fromLinks = -1

// slot is one place in a job's page budget. One with no step is held for a search that has not answered yet.
type slot struct {
	key    string
	step   tasks.Step
	search int
	// rank is the index among the search's results, or among the links.
	rank int
}

// choose fills the page budget: links first, then results in turns, skipping URLs already taken.
//
// A search that is still out holds a slot for each result it may bring. Its answer can only give slots back, so a
// real URL that has a slot now is sure to keep one.
func (s State) choose() []slot {
	slots := make([]slot, 0, s.MaxPages)
	taken := make(map[string]bool, s.MaxPages)
	take := func(key string, search, rank int) {
		key = urlpolicy.Untracked(key) // A job's saved keys may be older than the list of trackers.
		if len(slots) < s.MaxPages && !taken[key] {
			taken[key] = true
			slots = append(slots, slot{key: key, step: PageStep(key), search: search, rank: rank})
		}
	}
	for rank, link := range s.Links {
		take(link, fromLinks, rank)
	}
	for rank, more := 0, true; more && len(slots) < s.MaxPages; rank++ {
		more = false
		for search, count := range s.Counts {
			more = more || rank+1 < count
			found, settled := s.Found[SearchID(search)]
			switch {
			case rank >= count:
			case rank < len(found):
				take(found[rank], search, rank)
			case !settled && len(slots) < s.MaxPages:
				slots = append(slots, slot{search: search, rank: rank})
			}
		}
	}
	return slots
}

// illustrated returns the pages that are sure to get an image. Any page before them that is not yet read counts as
// having candidates, so nothing outside the budget is ever fetched.
func (s State) illustrated(slots []slot) []slot {
	var sure []slot
	budget := s.MaxImages
	for _, page := range slots {
		hasCandidates, read := s.Done[page.step]
		if budget == 0 || read && !hasCandidates {
			continue
		}
		budget--
		if read {
			sure = append(sure, page)
		}
	}
	return sure
}
