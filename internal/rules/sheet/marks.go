package sheet

import (
	"regexp"
	"sort"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// struckMarkdown is a figure that a search snippet crosses out.
var struckMarkdown = regexp.MustCompile(`~~[^~\s]?[^~\n]{0,20}[0-9]([^~\n]{0,20}[^~\s])?~~`)

// readMarks sorts the marks by kind, and blanks the text that proves nothing.
func (s *Sheet) readMarks() {
	s.text, s.marks = s.saved, map[shape.MarkKind][]Span{}
	for _, mark := range s.shape.Marks {
		s.marks[mark.Kind] = append(s.marks[mark.Kind], Span(mark.Span))
	}
	if len(s.shape.Marks) == 0 && strings.Contains(s.saved, "~~") {
		for _, at := range struckMarkdown.FindAllStringIndex(s.saved, -1) {
			s.marks[shape.Struck] = append(s.marks[shape.Struck], Span{Start: at[0], End: at[1]})
		}
	}
	if len(s.marks[shape.Struck])+len(s.marks[shape.Raised]) == 0 {
		return
	}
	text := []byte(s.saved)
	for _, kind := range []shape.MarkKind{shape.Struck, shape.Raised} {
		for _, span := range s.marks[kind] {
			for i := span.Start; i < span.End; i++ {
				if text[i] != '\n' && text[i] != '\t' {
					text[i] = ' '
				}
			}
		}
	}
	s.text = string(text)
}

// Marked reports whether any of span has a mark of the kind.
func (s *Sheet) Marked(span Span, kind shape.MarkKind) bool {
	list := s.marks[kind]
	i := sort.Search(len(list), func(i int) bool { return list[i].End > span.Start })
	return i < len(list) && list[i].Overlaps(span)
}

// phrase reads a heading, a line or a cell, once.
func (s *Sheet) phrase(span Span) *quantity.Phrase {
	p := s.phrases[span]
	if p == nil {
		head := s.clip(Span{Start: span.Start, End: min(span.End, span.Start+longestLabel)})
		p = new(quantity.ReadPhrase(s.text[head.Start:head.End], s.shape.Language))
		s.phrases[span] = p
	}
	return p
}

// longestLabel is in bytes.
const longestLabel = 200

// shown returns the text at span on one line, without the marks around a label.
func (s *Sheet) shown(span Span) string {
	span = s.clip(Span{Start: span.Start, End: min(span.End, span.Start+longestLabel)})
	return strings.Trim(strings.Join(strings.Fields(s.text[span.Start:span.End]), " "), ":：*#= ")
}

// hasDigit may be wrong only by saying yes.
func hasDigit(text string) bool {
	for i := range len(text) {
		// Full-width digits begin with 0xef 0xbc, and most fractions with 0xc2.
		if c := text[i]; '0' <= c && c <= '9' || i > 0 && (text[i-1] == 0xbc && c >= 0x90 && c <= 0x99 || text[i-1] == 0xc2 && c >= 0xbc ||
			text[i-1] == 0x85 && c >= 0x90 && c <= 0x9e) {
			return true
		}
	}
	return false
}
