package evidence

import "slices"

// History is a plan's finals, in the order in which they were first made.
type History []Finalized

// Finalized says when a final's judgement was submitted. The same judgement always gives the same final.
type Finalized struct {
	ID      string `json:"id"`
	FirstAt Time   `json:"first_at"`
	// LastAt is FirstAt, unless the judgement was submitted again.
	LastAt Time `json:"last_at"`
}

// ByLastSubmission returns the finals with the agent's latest word at the end.
func (h History) ByLastSubmission() []Finalized {
	return slices.SortedStableFunc(slices.Values(h), func(a, b Finalized) int { return a.LastAt.Compare(b.LastAt.Time) })
}
