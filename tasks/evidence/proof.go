package evidence

// Proof is the place in a page's saved text that bore a claim out. Finals of the first release have none.
type Proof struct {
	// Place is the occurrence of the quote.
	Place
	// Figures has an entry for each dimension, or for each number of a value.
	Figures []Figure `json:"figures"`
}

// Place is a range of a page's saved text, in characters.
type Place struct {
	Offset int `json:"offset"`
	Length int `json:"length"`
}

// Figure is one number of a page, with what the page says about it.
type Figure struct {
	// Dimension is width, height or depth for a candidate, and empty for a spec.
	Dimension string `json:"dimension,omitzero"`
	// Place holds the number, and its unit if that follows it directly.
	Place
	// Reading is the number and the unit as they were understood.
	Reading string `json:"reading"`
	Of      Of     `json:"of"`
	// Subject is the model, where the page sets several side by side.
	Subject string `json:"subject,omitzero"`
	// Label, Row and Column are in the page's own words. Only a table's cell has a Row, a Column and a Cell.
	Label  string `json:"label,omitzero"`
	Row    string `json:"row,omitzero"`
	Column string `json:"column,omitzero"`
	Cell   *Place `json:"cell,omitzero"`
	// Declared is set for a figure from the page's JSON-LD or microdata, which a reader of the page does not see.
	Declared bool `json:"declared,omitzero"`
}

// Of is what a figure measures.
type Of string

// What a figure may be of.
const (
	OfProduct Of = "product"
	OfPackage Of = "package"
	OfPart    Of = "part"
)
