package evidence

import "strings"

// Sequel is a plan that comes of earlier evidence: a follow-up or a recheck.
type Sequel struct {
	ID string `json:"id"`
	// Of is the collected evidence that a follow-up extends, or the final that a recheck looks at.
	Of string `json:"of"`
	// At is when the store first heard of it.
	At Time `json:"at"`
}

// IsRecheck tells a recheck from a follow-up.
func (s Sequel) IsRecheck() bool { return strings.Count(s.Of, "-") > 1 }
