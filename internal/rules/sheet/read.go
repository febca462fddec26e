package sheet

import (
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// read returns the statements of a window. Each cell is read on its own, and so is the text between tables.
func (s *Sheet) read(window Span) []*Statement {
	var list []*Statement
	s.barren = map[farStep]bool{}
	for at := window.Start; at < window.End; {
		place, end := s.segmentAt(at)
		segment := Span{Start: at, End: min(end, window.End)}
		if at = segment.End; quantity.HasDigit(s.text[segment.Start:segment.End]) {
			list = append(list, s.readSegment(segment, place)...)
		}
	}
	groupSizes(list)
	return list
}

func (s *Sheet) readSegment(segment Span, place cellPlace) []*Statement {
	found := quantity.Read(s.text[segment.Start:segment.End], s.shape.Language)
	for i := range found {
		found[i].Move(segment.Start)
	}
	var heads *headings
	if place.grid != nil {
		heads = s.headingsOf(place)
		heads.chainList(found)
	}
	var list []*Statement
	var previous *Statement
	for chain := range quantity.Chains(found) {
		st := &Statement{Span: Span{Start: chain[0].NumberAt.Start, End: chain[len(chain)-1].End}, Quantities: chain}
		st.model.index = chain[0].Column
		s.describe(st, segment, heads, previous)
		if list = append(list, st); st.IsChain() || st.Quantities[0].HasKnownUnit() {
			previous = st
		}
	}
	return list
}

// describe gives st all that the page says about it. previous is the last measure before it in the segment, or nil.
func (s *Sheet) describe(st *Statement, segment Span, heads *headings, previous *Statement) {
	first := &st.Quantities[0]
	st.Declared, st.Aside = s.Marked(st.Span, shape.Declared), s.Marked(st.Span, shape.Aside)
	// A number that is no measure, and that no heading can make one, needs no more than its convention.
	if heads == nil && st.Kind() == quantity.Other && !st.IsChain() && first.Axis == quantity.Unlabelled && !s.endsField(st) {
		s.settle(st)
		return
	}
	labelStart := s.readLead(st, segment, previous)
	s.readTrailer(st, segment)
	if heads != nil {
		s.readHeadings(st, heads)
	}
	if st.Kind() != quantity.Other || first.Unit == "" || st.IsChain() {
		if !st.about.continued {
			s.readSection(st, labelStart, heads)
		} else if previous.about.lender != nil {
			st.lend(previous.about.lender)
		}
	}
	if st.Label == "" && first.LabelAt != (Span{}) && first.IsLength() {
		st.Label, st.LabelAt = s.Shown(first.LabelAt), first.LabelAt
	}
	st.about.titled = s.inTitle(st.Start)
	s.settle(st)
}

// endsField reports whether st is a bare number after a colon, which a label or a heading may give a unit.
func (s *Sheet) endsField(st *Statement) bool {
	before := strings.TrimRight(s.text[max(st.Start-len(" ： "), 0):st.Start], " \n")
	return st.Quantities[0].Unit == "" && (strings.HasSuffix(before, ":") || strings.HasSuffix(before, "："))
}

// settle decides whether st's 1.600 is thousands.
func (s *Sheet) settle(st *Statement) {
	declared := s.spoken
	// Templates leave their English tag on pages in any language, so a label's own language counts for more.
	if declared == quantity.NoConvention || s.taggedEnglish {
		if st.about.convention == quantity.DecimalComma {
			declared = quantity.DecimalComma
		}
	}
	used := s.written
	if st.Declared && !st.IsChain() {
		declared, used = quantity.DecimalPoint, func() quantity.Convention { return quantity.DecimalPoint }
	}
	quantity.Settle(st.Quantities, declared, used)
}

// declaredStart returns where the page's structured data begins, whose numbers follow no language.
func (s *Sheet) declaredStart() int {
	if declared := s.marks[shape.Declared]; len(declared) > 0 {
		return declared[0].Start
	}
	return len(s.text)
}
