package evidence

// Links are the most useful links of a saved page, the best first.
type Links struct {
	Links []Link `json:"links"`
}

// Link is an address that a saved page offers. Like all from the web, it is the page's word, and has not been read.
type Link struct {
	URL string `json:"url"`
	// Text is what the link says, on one line.
	Text string `json:"text"`
}
