package planner

import (
	"slices"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks"
)

// What stands in slot.search for a page that none of the plan's searches found.
const (
	fromLinks = -1 - iota
	// fromLost and fromUnread are a follow-up's: Sequel.LostPages and Sequel.Unread.
	fromLost
	fromUnread
)

// slot is one place in a job's page budget. One with no step is held for a search that has not answered yet.
type slot struct {
	key    string
	step   tasks.Step
	search int
	// rank is the index among the search's results, or in the list that stands for them.
	rank int
}

// Chosen returns the state with its pages chosen, so that asking it several things chooses them once. Its Outline and Found must
// not change afterwards.
func (s State) Chosen() State {
	s.chosen = s.choose()
	return s
}

// choose fills the page budget: links first, then results in turns, then what earlier plans left unread, skipping URLs
// already taken. The pages that a follow-up reads again come before all these, and outside the budget.
//
// A search that is still out holds a slot for each result it may bring. Its answer can only give slots back, so a
// real URL that has a slot now is sure to keep one.
func (s State) choose() []slot {
	if s.chosen != nil {
		return s.chosen
	}
	room := len(s.Sequel.LostPages) + s.MaxPages
	slots := make([]slot, 0, room)
	for rank, lost := range s.Sequel.LostPages {
		slots = append(slots, slot{key: lost.Key, step: PageStep(lost.Key), search: fromLost, rank: rank})
	}
	taken := make(map[string]bool, s.MaxPages)
	take := func(key string, search, rank int) {
		key = urlpolicy.Untracked(key) // A job's saved keys may be older than the list of trackers.
		if len(slots) == room || taken[key] {
			return
		}
		taken[key] = true
		if step := PageStep(key); !slices.Contains(s.Sequel.Held, step) {
			slots = append(slots, slot{key: key, step: step, search: search, rank: rank})
		}
	}
	for rank, link := range s.Links {
		take(link, fromLinks, rank)
	}
	for rank, more := 0, true; more && len(slots) < room; rank++ {
		more = false
		for search, count := range s.Counts {
			more = more || rank+1 < count
			found, settled := s.Found[SearchID(search)]
			switch {
			case rank >= count:
			case rank < len(found):
				take(found[rank], search, rank)
			case !settled && len(slots) < room:
				slots = append(slots, slot{search: search, rank: rank})
			}
		}
	}
	for rank, key := range s.Sequel.Unread {
		take(key, fromUnread, rank)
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
