package evidence

// Passage is a part of a page's saved text.
type Passage struct {
	// Text is on one line, and can be pasted as a quote.
	Text string `json:"text"`
	// Offset is how many characters of the saved text stand before it.
	Offset int `json:"offset"`
}
