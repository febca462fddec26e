package evidence

// SchemaName is the value of every document's Schema field.
const SchemaName = "abelien.reference-evidence.v1"

// Evidence is what research found. Hosts show its Items and Unknowns; the rest lets those be checked.
type Evidence struct {
	ID            string `json:"id"`
	Schema        string `json:"schema"`
	Status        Status `json:"status"`
	RequestDigest string `json:"request_digest"`
	// Extends is the evidence that a follow-up adds to. Rechecks is the final whose quoted pages a recheck read again.
	Extends    string   `json:"extends,omitzero"`
	Rechecks   string   `json:"rechecks,omitzero"`
	Intent     Intent   `json:"intent"`
	Keep       []string `json:"keep"`
	Changeable []string `json:"changeable"`
	Depth      *Depth   `json:"depth"`
	Text       string   `json:"text"`
	Locale     Locale   `json:"locale,omitzero"`
	UserImage  *Photo   `json:"user_image"`
	Searches   []Search `json:"searches"`
	Pages      []Page   `json:"pages"`
	Images     []Image  `json:"images"`
	Items      []Item   `json:"items"`
	Unknowns   []string `json:"unknowns"`
	Budget     Budget   `json:"budget"`
	// Judged is nil unless Status is StatusFinal.
	*Judged
}

// Status says how far a document has come.
type Status string

// The statuses of evidence. StatusInProgress marks a checkpoint, which is never a result.
const (
	StatusInProgress Status = "in_progress"
	StatusCollected  Status = "collected"
	StatusFinal      Status = "final"
)

// Budget counts the records in a document, failed ones too.
type Budget struct {
	Queries int `json:"queries"`
	Pages   int `json:"pages"`
	Images  int `json:"images"`
}

// Item is one card to show the user: their input, a page, or a checked specification.
type Item struct {
	ID         string     `json:"id"`
	Kind       ItemKind   `json:"kind"`
	Title      string     `json:"title"`
	Role       string     `json:"role"`
	Source     *Source    `json:"source"`
	Image      *ImageRef  `json:"image"`
	Verdict    *Verdict   `json:"verdict"`
	Status     ItemStatus `json:"status"`
	Query      *string    `json:"query"`
	TextSource TextSource `json:"text_source,omitzero"`
}

// ItemKind is the part that an item plays.
type ItemKind string

// The kinds of item.
const (
	KindUserInput ItemKind = "user_input"
	KindCandidate ItemKind = "candidate"
	KindTeardown  ItemKind = "teardown"
	KindSimilar   ItemKind = "similar"
	KindSpec      ItemKind = "spec"
)

// ItemStatus says whether an item can be used.
type ItemStatus string

// The statuses of an item.
const (
	ItemReady       ItemStatus = "ready"
	ItemUnavailable ItemStatus = "unavailable"
	ItemExcluded    ItemStatus = "excluded"
)

// Source is where an item was found.
type Source struct {
	URL  string `json:"url"`
	Site string `json:"site"`
}

// Page returns the page with the given id, or nil.
func (e *Evidence) Page(id string) *Page {
	for i := range e.Pages {
		if e.Pages[i].ID == id {
			return &e.Pages[i]
		}
	}
	return nil
}

// FailedSearches returns the searches that gave no results because they failed.
func (e *Evidence) FailedSearches() []Search {
	var failed []Search
	for _, search := range e.Searches {
		if search.Status == SearchFailed {
			failed = append(failed, search)
		}
	}
	return failed
}

// OrNull returns a pointer to value, or nil if it is the zero value.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// OrZero returns what pointer points to, or the zero value if it is nil.
func OrZero[T any](pointer *T) T {
	var value T
	if pointer != nil {
		value = *pointer
	}
	return value
}
