package sheet

import (
	"regexp"
	"sort"
	"strings"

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

// longestLabel is in bytes.
const longestLabel = 200

// head returns as much of the text at span as a label may have.
func (s *Sheet) head(span Span) string {
	span = Span{Start: span.Start, End: min(span.End, span.Start+longestLabel)}.Clip(s.text)
	return s.text[span.Start:span.End]
}

// Shown returns the start of the text at span on one line, without what is struck out or raised, or the marks around a label.
func (s *Sheet) Shown(span Span) string {
	return strings.TrimFunc(strings.Join(strings.Fields(s.head(span)), " "), func(r rune) bool {
		return r == ':' || r == '：' || r == '*' || r == '#' || r == '=' || r == ' '
	})
}
