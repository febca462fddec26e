// Package version numbers the rules that make evidence. A record carries these numbers, so that a later Refleet can
// tell a changed rule from a changed record.
package version

// The rules of this build. Raise a number when its rules give another output for the same input, once for each release.
const (
	// Assembling is which pages and pictures a job has, and its items and unknowns with their wording.
	Assembling = 2
	// Measuring is the box around a picture's subject.
	Measuring = 2
	// Judging is which judgements pass, and the finals that they make with their wording.
	Judging = 2
)

// Released holds the numbers of the last release. Users have evidence with them, so their outputs never change again.
var Released = Rules{Assembling: 1, Measuring: 1, Judging: 1}

// Rules says which rules made a record. Zero stands for rules that had no number yet, or for a mixture.
type Rules struct {
	Assembling int `json:"assembling,omitzero"`
	Measuring  int `json:"measuring,omitzero"`
	Judging    int `json:"judging,omitzero"`
}
