package evidence

import "time"

// UsageFilter chooses the searches to count: those sent from Since until just before Until. A zero value chooses all.
type UsageFilter struct {
	Since, Until time.Time
	Scope        string
	// ByScope gives each scope rows of its own.
	ByScope bool
}

// Usage is what the provider's bill should say: every search that was, or may have been, sent.
type Usage struct {
	Total int        `json:"total"`
	Rows  []UsageRow `json:"rows"`
}

// UsageRow counts the searches of one UTC day, provider and outcome.
type UsageRow struct {
	Day      string  `json:"day"`
	Provider string  `json:"provider"`
	Outcome  Outcome `json:"outcome"`
	Searches int     `json:"searches"`
	// Scope is set with UsageFilter.ByScope, unless the searches have none.
	Scope string `json:"scope,omitempty"`
}

// OutcomeUnsettled stands, in a UsageRow only, for a search with no outcome: one in flight, or a doubtful one.
const OutcomeUnsettled Outcome = "unsettled"

// RetryCost is what retrying a plan would do.
type RetryCost struct {
	// ID is the new plan's.
	ID      string `json:"id"`
	RetryOf string `json:"retry_of"`
	// Joins says that the retry has been made already, so that making it again pays nothing.
	Joins  bool    `json:"joins"`
	Pays   []Query `json:"pays"`
	Reuses []Query `json:"reuses"`
	// Doubtful are the retried plan's searches that may have been billed already.
	Doubtful []DoubtfulSearch `json:"doubtful_searches,omitempty"`
}
