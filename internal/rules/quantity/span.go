package quantity

import "unicode/utf8"

// Span is a range of bytes in the text that was read.
type Span struct{ Start, End int }

// Holds reports whether all of inner lies in s.
func (s Span) Holds(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Overlaps reports whether the two spans share a byte.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// Join returns the smallest span that holds both.
func (s Span) Join(other Span) Span { return Span{min(s.Start, other.Start), max(s.End, other.End)} }

// Clip returns s within a text, with each end moved back to the start of its character.
func (s Span) Clip(text string) Span {
	return Span{CharacterStart(text, s.Start), CharacterStart(text, s.End)}
}

// CharacterStart returns that of the character at offset, or the nearer end of the text if offset is outside it.
func CharacterStart(text string, offset int) int {
	offset = min(max(offset, 0), len(text))
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}
