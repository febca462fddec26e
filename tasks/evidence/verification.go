package evidence

// Verification is the result of checking a document against what is stored.
type Verification struct {
	ID string `json:"id"`
	// Verified is true when there are no Differences.
	Verified    bool         `json:"verified"`
	Checked     Checked      `json:"checked"`
	Differences []Difference `json:"differences"`
	// Notes say what today's rules would do otherwise than those that made the document. They are no sign of tampering.
	Notes []Note `json:"notes"`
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
	// digest, request or judgement. Paths in a final's collected document begin with "collected.".
	Field   string `json:"field"`
	Message string `json:"message"`
}

// String returns the difference as one line.
func (d Difference) String() string { return d.Field + ": " + d.Message }

// Note is one thing that today's rules would do otherwise. Its Field is as in a Difference.
type Note Difference

// String returns the note as one line.
func (n Note) String() string { return Difference(n).String() }
