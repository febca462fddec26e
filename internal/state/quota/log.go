package quota

import (
	"fmt"
	"slices"
	"time"

	"example.com/refleet/internal/state/store"
)

// record is one object of a day's log.
type record struct {
	store.Versioned
	// Searches is all that the first release reads and writes, and it counts the distinct names. Its own are ledger keys.
	// Later releases add as many fillers as keep that count at or above all that may have been sent.
	Searches []string `json:"searches"`
	// Closes are the numbers of blocks that are no longer in use. What was spent of them is in Taken.
	Closes []int `json:"closes,omitzero"`
	// Taken lists, by scope, the ledger keys of searches that have room for good.
	Taken map[string][]string `json:"taken,omitzero"`
	Opens *block              `json:"opens,omitzero"`
}

// block is room that one process may hand out without asking. Its number is its record's.
type block struct {
	Holder string `json:"holder"`
	Size   int    `json:"size"`
	// PerScope is how much of it one scope may have, if that scope had taken at most UpTo before the block was opened.
	PerScope int `json:"per_scope"`
	UpTo     int `json:"up_to"`

	// seen is when this process first knew of it.
	seen time.Time
}

const fillerPrefix = "room/"

// tally is a day's log, as far as it has been read.
type tally struct {
	day string
	// next is the number of the first record that has not been read.
	next  int
	taken map[string]bool
	// takenAt has, for each of a scope's searches, the number of the record that lists it.
	takenAt map[string][]int
	open    map[int]*block
	// names is how many searches the first release counts.
	names int
}

func newTally(day string) *tally {
	return &tally{day: day, taken: map[string]bool{}, takenAt: map[string][]int{}, open: map[int]*block{}}
}

func (t *tally) apply(r *record) {
	for _, number := range r.Closes {
		delete(t.open, number)
	}
	for scope, keys := range r.Taken {
		for _, key := range keys {
			if !t.taken[key] {
				t.taken[key], t.takenAt[scope] = true, append(t.takenAt[scope], t.next)
			}
		}
	}
	if r.Opens != nil {
		r.Opens.seen, t.open[t.next] = time.Now(), r.Opens
	}
	t.names += len(r.Searches)
	t.next++
}

// lacking returns the keys that have no room for good.
func (t *tally) lacking(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return t.taken[key] })
}

// share is the most that a scope may have of an open block.
func (t *tally) share(number int, scope string) int {
	b := t.open[number]
	if before, _ := slices.BinarySearch(t.takenAt[scope], number+1); b == nil || before > b.UpTo {
		return 0
	}
	return b.PerScope
}

func logKey(day string, number int) string { return fmt.Sprintf("%s/%09d", logFolder(day), number) }

func logFolder(day string) string { return "quota/" + day }

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }
