package sheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// The most that a Survey reads, which bounds its time whatever a page holds.
const (
	surveyedStretches = 16
	// Of surveyedMeasures, one outside a table counts twice: finding its model takes that much longer.
	surveyedMeasures = 160
)

// Survey returns, in order, the statements of those stretches that are likeliest to describe the page's product.
// whole is false if it left out any that may have a measure.
func (s *Sheet) Survey() (list []*Statement, whole bool) {
	type prospect struct {
		own     Span
		promise int
	}
	var prospects []prospect
	for start := 0; start < len(s.text); start += stretchBytes {
		own := s.clip(Span{Start: start, End: start + stretchBytes})
		prospects = append(prospects, prospect{own, s.promise(own)})
	}
	slices.SortStableFunc(prospects, func(a, b prospect) int { return cmp.Compare(b.promise, a.promise) })
	defer func() { slices.SortFunc(list, func(a, b *Statement) int { return cmp.Compare(a.Start, b.Start) }) }()
	stretches, measures := 0, 0
	for _, p := range prospects {
		if !s.mayMeasure(p.own) {
			continue
		}
		if stretches++; stretches > surveyedStretches {
			return list, false
		}
		for _, st := range s.stretch((p.own.End - 1) / stretchBytes) {
			if measures >= surveyedMeasures {
				return list, false
			}
			if list = append(list, st); st.Kind() != quantity.Other && !st.Aside {
				if measures++; st.Cell == (Span{}) {
					measures++
				}
			}
		}
	}
	return list, true
}

// promise guesses how likely a stretch is to have the product's figures, many times quicker than reading it. A label
// that only names a measure counts for most, then one with other words, then a chain.
func (s *Sheet) promise(own Span) int {
	// Once it has found a label, it tries only those that are short enough to be a better one.
	const mostTried, shortLabel = 6, 24
	var chained, labelled, aside int
	text, tried, last := s.text[own.Start:own.End], 0, ""
	for at := 0; at < len(text) && labelled < 3; at++ {
		if text[at]-'0' > 9 || at > 0 && text[at-1]-'0' <= 9 {
			continue
		}
		before := strings.TrimRight(text[:at], " ")
		switch {
		case before == "":
		case strings.HasSuffix(before, "×") || strings.IndexByte("xX*", before[len(before)-1]) >= 0:
			chained = 1
		case tried < mostTried && (strings.HasSuffix(before, "：") || strings.IndexByte(":\t\n", before[len(before)-1]) >= 0):
			if label := lastField(before); (labelled == 0 || len(label) <= shortLabel) && label != last && hasLetter(label) && !startsWithDigit(label) {
				if p := quantity.ReadPhrase(label, s.shape.Language); p.Sized || p.Topic || p.NamesAxis() {
					labelled = 3 - min(p.Unknown, 1)
				}
				tried, last = tried+1, label
			}
		}
	}
	if s.Marked(Span{Start: own.Start, End: own.Start + 1}, shape.Aside) && s.Marked(Span{Start: own.End - 1, End: own.End}, shape.Aside) {
		aside = 2
	}
	return max(chained, labelled) - aside
}

// lastField returns the end of the last cell or line of text.
func lastField(text string) string {
	const fieldBytes = 40
	text = strings.TrimRight(text[max(len(text)-fieldBytes, 0):], " \t\n:")
	text = text[max(strings.LastIndexByte(text, '\t'), strings.LastIndexByte(text, '\n'))+1:]
	for text != "" && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return text
}

// IsLabelled reports whether a label or a heading says what st measures.
func (st *Statement) IsLabelled() bool { return st.about.labelled }

// InTitle reports whether st is in the page's title or its main heading.
func (st *Statement) InTitle() bool { return st.about.titled }

// Qualifier returns the words beside st that may name a model, a part or a condition, or "".
func (s *Sheet) Qualifier(st *Statement) string {
	if len(st.about.name) == 0 {
		return ""
	}
	return s.shown(st.about.nameAt)
}

// Section returns the heading or the line over st that may name its model, or "".
func (s *Sheet) Section(st *Statement) string { return s.shown(st.about.section.Span) }

// MainHeading returns the page's first heading of the highest level under its title, or "".
func (s *Sheet) MainHeading() string {
	for _, heading := range s.shape.Headings {
		if heading.Level == 1 {
			return s.shown(Span(heading.Span))
		}
	}
	return ""
}

// HeadingOver returns the last heading before offset, unless that is the title.
func (s *Sheet) HeadingOver(offset int) string {
	i := s.headingBefore(offset)
	if i < 0 || s.shape.Headings[i].Level == 0 {
		return ""
	}
	return s.shown(Span(s.shape.Headings[i].Span))
}

// HeaderOver returns the rows that head the columns of the table's row at offset. It is empty if there are none.
func (s *Sheet) HeaderOver(offset int) Span {
	g := s.gridAt(offset)
	if g == nil {
		return Span{}
	}
	if g.rows == nil {
		s.readRows(g)
	}
	header := g.rows[max(g.rowAt(offset), 0)].header
	if header.Start < 0 || header.Start == header.End {
		return Span{}
	}
	last := g.rows[header.End-1].cells
	return Span{Start: g.rows[header.Start].cells[0].Start, End: last[len(last)-1].End}
}

// Line returns the line that holds offset, as far as a label may reach on either side.
func (s *Sheet) Line(offset int) Span {
	line := s.clip(Span{Start: s.lineStart(offset), End: offset + longestLine})
	if at := strings.IndexByte(s.text[offset:line.End], '\n'); at >= 0 {
		line.End = offset + at
	}
	return line
}

// Shown returns the start of the text at span on one line, without what is struck out or raised.
func (s *Sheet) Shown(span Span) string { return s.shown(span) }
