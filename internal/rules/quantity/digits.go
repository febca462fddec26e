package quantity

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// HasDigit reports whether text has a digit in any form that is read, or a fraction.
func HasDigit(text string) bool {
	for i := range len(text) {
		if isDigit(text[i]) || text[i] >= utf8.RuneSelf && beginsTypesetDigit(text[i:]) {
			return true
		}
	}
	return false
}

// beginsTypesetDigit reports whether text begins with one such as ½, ⁵, ５ or 𝟓. Most letters are ruled out undecoded.
func beginsTypesetDigit(text string) bool {
	if c := text[0]; c != "½"[0] && c != "⁵"[0] && c != "５"[0] && c != "𝟓"[0] {
		return false
	}
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsNumber(r)
}

// How many lines above and below a number may bear on it. A legend reaches farthest, and may be wrapped.
const (
	linesAbove = legendLines + 2
	linesBelow = 2
)

// nearDigits returns, in order, the runs of lines that may bear on a text's numbers. Most of a page's lines do not.
func nearDigits(text string) []Span {
	runs := []Span{{}}
	// starts holds those of the last lines, the latest first.
	var starts [linesAbove + 1]int
	at, below := 0, 0
	for line := range strings.Lines(text) {
		if at += len(line); strings.TrimSpace(line) == "" {
			continue
		}
		copy(starts[1:], starts[:])
		if starts[0] = at - len(line); HasDigit(line) {
			if below = linesBelow + 1; starts[linesAbove] > runs[len(runs)-1].End {
				runs = append(runs, Span{Start: starts[linesAbove]})
			}
		}
		if below > 0 {
			runs[len(runs)-1].End, below = at, below-1
		}
	}
	return runs
}
