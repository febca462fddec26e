package evidence

// Facts is what the pages of some evidence state in figures.
type Facts struct {
	// Facts go page by page. Within a page its own product comes first, then other models, parts and the package.
	Facts         []Fact         `json:"facts"`
	Disagreements []Disagreement `json:"disagreements"`
	// PartialPages are the ids of those that may have more figures than are listed.
	PartialPages []string `json:"partial_pages,omitzero"`
}

// Fact is one figure of a page. It passes Finalize as a spec with the Label for a title, and if it has DimensionsMM
// also as a candidate, named by its Subject or else as the page names its product.
type Fact struct {
	Kind FactKind `json:"kind"`
	Of   Of       `json:"of"`
	// Subject is the model, where the page sets several side by side. OtherModel is set if its title names another of them.
	Subject    string `json:"subject,omitzero"`
	OtherModel bool   `json:"other_model,omitzero"`
	// Aside is set if it stands among the page's menus, reviews or other products, and so may not be its product's.
	Aside bool `json:"aside,omitzero"`
	// Label and Value are in the page's own words. A figure without a label has that of its Kind.
	Label string `json:"label"`
	Value string `json:"value"`
	// DimensionsMM is there for a product's size with a width and a height. AxesAssumed is set if the page labels no height,
	// so that the sides were taken in their order: width, depth, height.
	DimensionsMM *Dimensions `json:"dimensions_mm,omitzero"`
	AxesAssumed  bool        `json:"axes_assumed,omitzero"`
	Quote        Quote       `json:"quote"`
}

// FactKind is what a fact measures.
type FactKind string

// The kinds of fact.
const (
	FactSize   FactKind = "size"
	FactWeight FactKind = "weight"
	FactVolume FactKind = "volume"
	FactPower  FactKind = "power"
	FactOther  FactKind = "other"
)

// Disagreement is two or more facts that give one model different values for one quantity, beyond rounding.
type Disagreement struct {
	Kind FactKind `json:"kind"`
	// Subject is the model, as the first fact's page names it.
	Subject string `json:"subject"`
	// Message says it in one sentence, in the evidence's language.
	Message string `json:"message"`
	Facts   []Fact `json:"facts"`
}

// Spec returns the fact as a claim of a judgement.
func (f Fact) Spec() Spec {
	return Spec{Title: f.Label, Value: f.Value, Subject: f.Subject, Quote: f.Quote}
}

// Candidate returns the fact as the size of a product with the given name.
func (f Fact) Candidate(name string) Candidate {
	return Candidate{ItemID: f.Quote.PageID, Name: name, DimensionsMM: f.DimensionsMM, Quote: f.Quote}
}
