package evidence

// Judgement is an agent's reading of collected evidence. Every quote and size in it is checked against the saved pages.
type Judgement struct {
	EvidenceID string         `json:"evidence_id"`
	Identity   *IdentityClaim `json:"identity,omitzero"`
	Similar    []Similar      `json:"similar,omitempty"`
	Excluded   []Exclusion    `json:"excluded,omitempty"`
	Specs      []Spec         `json:"specs,omitempty"`
	Photo      PhotoClaim     `json:"photo,omitzero"`
}

// PhotoClaim is the agent's word on the user's photo. Nothing can check it, so a final names it among its unknowns.
type PhotoClaim struct {
	// Box is around the product, in a photo that could not be measured.
	Box  *Box `json:"box,omitzero"`
	View View `json:"view,omitzero"`
}

// View is how a photo shows its product.
type View string

// ViewAngled is a view that is not straight on, and so says nothing of the product's proportions.
const ViewAngled View = "angled"

// IdentityClaim says which product the user means.
type IdentityClaim struct {
	Candidates []Candidate `json:"candidates"`
	// ChosenItemID is one of the candidates. When it is nil, UnidentifiedReason says why.
	ChosenItemID *string `json:"chosen_item_id"`
	// ChosenName says which candidate it is, where several share the chosen item.
	ChosenName         string `json:"chosen_name,omitzero"`
	UnidentifiedReason string `json:"unidentified_reason,omitzero"`
}

// Candidate is a product that the user may mean, with a quote from its own page.
type Candidate struct {
	ItemID       string      `json:"item_id"`
	Name         string      `json:"name"`
	DimensionsMM *Dimensions `json:"dimensions_mm,omitzero"`
	Quote        Quote       `json:"quote"`
	// NameQuote is a second quote, for a name that stands far from its size.
	NameQuote *Quote `json:"name_quote,omitzero"`
}

// Dimensions is a product's size in millimetres.
type Dimensions struct {
	Width  float64 `json:"width"`
	Depth  float64 `json:"depth,omitzero"`
	Height float64 `json:"height"`
}

// Quote is a passage of a page's saved text.
type Quote struct {
	PageID string `json:"page_id"`
	Text   string `json:"text"`
}

// Similar says what is taken from a similar product, or that nothing is.
type Similar struct {
	ItemID    string   `json:"item_id"`
	Decision  Decision `json:"decision"`
	Borrowed  string   `json:"borrowed,omitzero"`
	Why       string   `json:"why"`
	NotCopied string   `json:"not_copied,omitzero"`
}

// Decision is what an agent does with a similar product.
type Decision string

// The decisions.
const (
	Borrow Decision = "borrow"
	Skip   Decision = "skip"
)

// Exclusion sets an item aside.
type Exclusion struct {
	ItemID string `json:"item_id"`
	Reason string `json:"reason"`
}

// Spec is a value that a quote proves.
type Spec struct {
	Title string `json:"title"`
	Value string `json:"value"`
	// Subject is the model that the value is about, where a table has several.
	Subject string `json:"subject,omitzero"`
	Quote   Quote  `json:"quote"`
}
