package evidence

// Passage is a part of a page's saved text.
type Passage struct {
	PageID string `json:"page_id"`
	// Heading is the one that it stands under, and Columns is the header of its table, if it is a later row of one.
	Heading string `json:"heading,omitzero"`
	Columns string `json:"columns,omitzero"`
	// Text can be pasted as a quote. It keeps the page's line breaks, and the tabs between a row's cells.
	Text string `json:"text"`
	// Offset is how many characters of the saved text stand before it.
	Offset int `json:"offset"`
	// Aside is set for one from the page's menus, its reviews or its lists of other products.
	Aside bool `json:"aside,omitzero"`
}
