package evidence

import "encoding/json"

// Search is the record of one paid search. It exists from the moment before the search is sent.
type Search struct {
	ID            string       `json:"id"`
	Purpose       Purpose      `json:"purpose"`
	Query         string       `json:"query"`
	Count         int          `json:"count"`
	Status        SearchStatus `json:"status"`
	ErrorCode     *Code        `json:"error_code"`
	RequestID     *string      `json:"request_id"`
	ReceiptSHA256 *string      `json:"receipt_sha256"`
	Results       []Result     `json:"results"`
	// Request is what the provider was sent, without credentials.
	Request        json.RawMessage `json:"request"`
	DispatchState  string          `json:"dispatch_state"`
	SentAt         Time            `json:"sent_at"`
	Outcome        *Outcome        `json:"outcome"`
	ReceiptBlobRef *string         `json:"receipt_blob_ref"`
	ResponseSHA256 *string         `json:"response_sha256"`
	HTTPStatus     *int            `json:"http_status"`
	ReceivedAt     *Time           `json:"received_at"`
	// ReusedFrom is the earlier plan that this search was copied from, at no cost.
	ReusedFrom string `json:"reused_from,omitzero"`
}

// DispatchSent is the DispatchState of every search on record.
const DispatchSent = "sent"

// Result is one hit of a search.
type Result struct {
	Rank    int    `json:"rank"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

// SearchStatus says whether a search has been answered.
type SearchStatus string

// The statuses of a search.
const (
	SearchInProgress SearchStatus = "in_progress"
	SearchCompleted  SearchStatus = "completed"
	SearchFailed     SearchStatus = "failed"
)

// Outcome says what a search means for the bill.
type Outcome string

// The outcomes of a search.
const (
	// OutcomeReceived is a valid reply.
	OutcomeReceived Outcome = "received"
	// OutcomeRejected is a search that was clearly not served.
	OutcomeRejected Outcome = "rejected"
	// OutcomeUnknown is a failed search that may have been billed.
	OutcomeUnknown Outcome = "unknown"
)

// Settled reports whether the search has an outcome, good or bad.
func (s Search) Settled() bool { return s.Status == SearchCompleted || s.Status == SearchFailed }

// Asked returns the query of the plan that this search carries out.
func (s Search) Asked() Query { return Query{Purpose: s.Purpose, Query: s.Query, Count: s.Count} }

// DoubtfulSearch is what an operator compares with the provider's records.
type DoubtfulSearch struct {
	ID      string          `json:"id"`
	SentAt  Time            `json:"sent_at"`
	Request json.RawMessage `json:"request"`
}
