package sheet

import (
	"sort"
	"strings"
)

// readOutline finds the heading that governs each heading.
func (s *Sheet) readOutline() {
	headings := s.shape.Headings
	s.parents = make([]int, len(headings))
	for i := range headings {
		parent := i - 1
		for parent >= 0 && headings[parent].Level >= headings[i].Level {
			parent = s.parents[parent]
		}
		s.parents[i] = parent
	}
}

func (s *Sheet) readTitle() Name {
	if headings := s.shape.Headings; len(headings) > 0 && headings[0].Level <= 1 {
		return NameOf(s.Shown(Span(headings[0].Span)))
	}
	return Name{}
}

// headingBefore returns the index of the last heading that begins at or before offset, or -1.
func (s *Sheet) headingBefore(offset int) int {
	return sort.Search(len(s.shape.Headings), func(i int) bool { return s.shape.Headings[i].Start > offset }) - 1
}

// inTitle reports whether offset is in the page's title or its main heading.
func (s *Sheet) inTitle(offset int) bool {
	i := s.headingBefore(offset)
	return i >= 0 && s.shape.Headings[i].Level <= 1 && offset < s.shape.Headings[i].End
}

// longestLine bounds the search for a line's start.
const longestLine = 1024

func (s *Sheet) lineStart(offset int) int {
	from := Span{Start: offset - longestLine}.Clip(s.text).Start
	// Only a search forwards is vectorised, so that is how a long line is ruled out.
	if strings.IndexByte(s.text[from:offset], '\n') < 0 {
		return from
	}
	return from + strings.LastIndexByte(s.text[from:offset], '\n') + 1
}

// lineBefore returns the last line with any text that ends before offset. It is empty at the top of the page.
func (s *Sheet) lineBefore(offset int) Span {
	from := max(offset-longestLine, 0)
	end := from + len(trimEnd(s.text[from:offset], ' ', '\t', '\r', '\n'))
	return Span{Start: s.lineStart(end), End: end}
}
