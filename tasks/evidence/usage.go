package evidence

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
}

// OutcomeUnsettled stands, in a UsageRow only, for a search with no outcome: one in flight, or a doubtful one.
const OutcomeUnsettled Outcome = "unsettled"
