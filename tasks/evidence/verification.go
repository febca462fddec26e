package evidence

// Verification is the result of recomputing a document from what is stored.
type Verification struct {
	ID string `json:"id"`
	// Verified is true when there are no Differences.
	Verified    bool         `json:"verified"`
	Checked     Checked      `json:"checked"`
	Differences []Difference `json:"differences"`
}

// Checked counts what a verification looked at.
type Checked struct {
	Blobs    int `json:"blobs"`
	Searches int `json:"searches"`
	Quotes   int `json:"quotes"`
	Verdicts int `json:"verdicts"`
}

// Difference is one thing that is missing, or is not what it was.
type Difference struct {
	// Field is a path in the evidence, such as pages[0].text_sha256, or names a record that is stored beside it: record,
	// request or judgement. Paths in a final's collected document begin with "collected.".
	Field   string `json:"field"`
	Message string `json:"message"`
}

// String returns the difference as one line.
func (d Difference) String() string { return d.Field + ": " + d.Message }
