package sheet

import (
	"cmp"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// read returns the statements of a window. Each cell is read on its own, and so is the text between tables.
func (s *Sheet) read(window Span) []*Statement {
	var list []*Statement
	for at := window.Start; at < window.End; {
		place, end := s.segmentAt(at)
		segment := Span{Start: at, End: min(end, window.End)}
		if at = segment.End; hasDigit(s.text[segment.Start:segment.End]) {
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
		st.Label, st.LabelAt = s.shown(first.LabelAt), first.LabelAt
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
	declared := quantity.ConventionOf(s.shape.Language)
	// Templates leave their English tag on pages in any language, so a label's own language counts for more.
	if declared == quantity.NoConvention || strings.HasPrefix(strings.ToLower(s.shape.Language), "en") {
		if st.about.convention == quantity.DecimalComma {
			declared = quantity.DecimalComma
		}
	}
	used := func() quantity.Convention {
		if s.convention == nil {
			s.convention = new(quantity.ConventionIn(s.text[:s.declaredStart()]))
		}
		return *s.convention
	}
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

// readLead reads the words before st on its line, or else the line above, and returns where they begin.
func (s *Sheet) readLead(st *Statement, segment Span, previous *Statement) int {
	line := s.lineStart(st.Start)
	from := s.clip(Span{Start: max(line, segment.Start, st.Start-longestLabel)}).Start
	follows := previous != nil && previous.End > from
	if follows && !s.isInName(previous, st) {
		from = min(previous.End, st.Start)
	}
	lead := quantity.ReadBefore(s.text[from:st.Start], s.shape.Language)
	if lead.At == (Span{}) && from == line && line > segment.Start {
		above := s.lineBefore(line)
		if p := s.phrase(above); above.Start >= segment.Start && !p.Measured && !p.Contents && above.End-above.Start <= longestLabel &&
			(p.IsLabel() || strings.HasSuffix(strings.TrimSpace(s.text[above.Start:above.End]), ":")) {
			from, lead = above.Start, quantity.ReadBefore(s.text[above.Start:above.End], s.shape.Language)
			lead.Colon = true
		}
	}
	lead.At = Span{Start: from + lead.At.Start, End: from + lead.At.End}
	if lead.Loose && !st.IsChain() && lead.At.Start > line {
		lead = quantity.Lead{At: Span{Start: st.Start, End: st.Start}}
	}
	s.takeLead(st, &lead)
	if follows && from == previous.End && st.continues(previous) {
		st.about, st.Label, st.LabelAt = previous.about, "", Span{}
		st.about.continued = true
	}
	return min(lead.At.Start, line)
}

// isInName reports whether a measure is a part of the name of the size after it: "5 kg - 30 x 17 cm", "20 inch: 34 x 55 cm".
func (s *Sheet) isInName(measure, st *Statement) bool {
	const shortName = 16
	between := s.text[measure.End:max(measure.End, st.Start)]
	if measure.IsChain() || measure.about.labelled && measure.Kind() != quantity.Distance || measure.Quantities[0].Axis != quantity.Unlabelled && measure.Kind() == quantity.Distance {
		return false
	}
	introduces := len(between) <= shortName && strings.ContainsAny(between, ":：") && st.IsChain()
	return introduces || !hasLetter(between) && measure.Kind() != st.Kind()
}

func (s *Sheet) takeLead(st *Statement, lead *quantity.Lead) {
	isLabel := !lead.Loose && (lead.Colon || lead.IsLabel())
	if isLabel && lead.Unknown <= qualifierWords && lead.At.Start < lead.At.End {
		st.Label, st.LabelAt = s.shown(lead.At), lead.At
	}
	if lead.Colon || lead.Unknown <= 2 && !lead.Loose || st.IsChain() {
		st.lend(&lead.Phrase)
	}
	st.about.take(&lead.Phrase, isLabel || !lead.Loose && !st.IsChain())
	st.about.attached = lead.Attached && lead.Thing != quantity.Package
	if last := st.Quantities[len(st.Quantities)-1]; lead.Unknown > 0 || last.Axis == quantity.Unlabelled || lead.Thing != quantity.NoThing {
		st.about.tag(&lead.Phrase, lead.At, !lead.Loose && (isLabel || st.IsChain()))
	}
}

// continues reports whether st, on the line of previous, is one more side of the same thing: "Seat: width 40, height 45".
func (st *Statement) continues(previous *Statement) bool {
	axis, before := st.Quantities[0].Axis, &previous.about
	return !st.IsChain() && !previous.IsChain() && axis != quantity.Unlabelled && st.about.isPlain() && !st.about.whole && !st.about.sized &&
		!before.attached && previous.Quantities[0].Axis != quantity.Unlabelled && previous.Quantities[0].Axis != axis
}

// readTrailer reads the words after st on its line.
func (s *Sheet) readTrailer(st *Statement, segment Span) {
	const trailerBytes = 64
	after := s.clip(Span{Start: st.End, End: min(st.End+trailerBytes, segment.End)})
	text, _, _ := strings.Cut(s.text[after.Start:max(after.Start, after.End)], "\n")
	if !hasLetter(text) {
		return
	}
	p, noted := quantity.ReadAfter(text, s.shape.Language)
	switch {
	case noted && !p.Measured && p.Unknown <= 1 && (p.Thing != quantity.NoThing || p.Whole):
		st.about.take(&p, p.Unknown == 0 && p.Thing >= quantity.Box)
	case noted && !p.Measured && len(st.about.name) == 0:
		note, _, _ := strings.Cut(strings.TrimLeft(text, " (（"), ")")
		start := after.Start + strings.Index(text, note)
		st.about.tag(&p, Span{Start: start, End: start + len(note)}, false)
	case !noted && p.Thing != quantity.NoThing && !st.about.labelled:
		st.about.take(&p, !st.IsChain() && st.Quantities[0].Axis == quantity.Unlabelled)
		st.about.attached = true
	}
	if noted && p.Unknown == 0 && !p.Measured && p.NamesAxis() {
		p.LendAxes(st.Quantities)
	}
}

// lend gives st the unit and the axes of a label or a heading, where it has none of its own.
func (st *Statement) lend(p *quantity.Phrase) {
	if p.NamesAxis() {
		p.LendAxes(st.Quantities)
	}
	if p.HasUnit() {
		p.LendUnit(st.Quantities)
		st.about.lender = cmp.Or(st.about.lender, p)
	}
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, isLetter) }
