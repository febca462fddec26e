package sheet

import (
	"cmp"
	"strings"

	"example.com/refleet/internal/rules/quantity"
)

// readLead reads the words before st on its line, or else the line above, and returns where they begin.
func (s *Sheet) readLead(st *Statement, segment Span, previous *Statement) int {
	line := s.lineStart(st.Start)
	from := Span{Start: max(line, segment.Start, st.Start-longestLabel)}.Clip(s.text).Start
	follows := previous != nil && previous.End > from
	if follows && !s.isInName(previous, st) {
		from = min(previous.End, st.Start)
	}
	lead := quantity.ReadBefore(s.text[from:st.Start], s.shape.Language)
	if lead.At == (Span{}) && from == line && line > segment.Start {
		if above := s.lineBefore(line); above.Start >= segment.Start && s.labelsNextLine(above) {
			from, lead = above.Start, quantity.ReadBefore(s.text[above.Start:above.End], s.shape.Language)
			lead.Colon = true
		}
	}
	lead.At = Span{Start: from + lead.At.Start, End: from + lead.At.End}
	// Words that run on from the last measure to a comma are that one's: `6" screen, 170 x 120 mm`.
	trails := follows && from == previous.End && lead.At.Start <= from+len(" ") && !lead.Added
	if lead.Loose && (trails || !st.IsChain() && lead.At.Start > line) {
		lead = quantity.Lead{At: Span{Start: st.Start, End: st.Start}, Article: lead.Article}
	}
	s.takeLead(st, &lead)
	switch {
	case !follows || from != previous.End:
	case st.continues(previous):
		st.about, st.Label, st.LabelAt = previous.about, "", Span{}
		st.about.continued = true
	case s.isListedAfter(st, previous):
		st.about, st.Label, st.LabelAt = previous.about, previous.Label, previous.LabelAt
		st.about.continued = true
		quantity.ContinueList(st.Quantities, previous.Quantities)
	}
	return min(lead.At.Start, line)
}

// labelsNextLine reports whether a line is a label whose value stands under it.
func (s *Sheet) labelsNextLine(line Span) bool {
	p := s.phrase(line)
	return !p.Measured && !p.Contents && line.End-line.Start <= longestLabel &&
		(p.IsLabel() || strings.HasSuffix(strings.TrimSpace(s.text[line.Start:line.End]), ":"))
}

// isInName reports whether a measure is a part of the name of the size after it: "5 kg - 30 x 17 cm", "20 inch: 34 x 55 cm".
func (s *Sheet) isInName(measure, st *Statement) bool {
	const shortName = 16
	between := s.text[measure.End:max(measure.End, st.Start)]
	if measure.IsChain() || measure.about.labelled && measure.Kind() != quantity.Distance || measure.Axis() != quantity.Unlabelled && measure.Kind() == quantity.Distance {
		return false
	}
	introduces := len(between) <= shortName && strings.ContainsAny(between, ":：") && st.IsChain()
	return introduces || !hasLetter(between) && measure.Kind() != st.Kind()
}

func (s *Sheet) takeLead(st *Statement, lead *quantity.Lead) {
	isLabel := !lead.Loose && (lead.Colon || lead.IsLabel())
	if isLabel && lead.Unknown <= qualifierWords && lead.At.Start < lead.At.End {
		st.Label, st.LabelAt = s.Shown(lead.At), lead.At
	}
	if lead.Colon || lead.Unknown <= 2 && !lead.Loose || st.IsChain() {
		st.lend(&lead.Phrase)
	}
	st.about.take(&lead.Phrase, isLabel || !lead.Loose && !st.IsChain())
	st.about.attached, st.about.loose = lead.Attached && lead.Thing != quantity.Package, lead.Loose && lead.Thing != quantity.NoThing
	st.about.prose, st.about.attributive = lead.Prose, lead.Article
	if last := st.Last(); lead.Unknown > 0 || last.Axis == quantity.Unlabelled || lead.Thing != quantity.NoThing {
		st.about.tag(&lead.Phrase, lead.At, !lead.Loose && (isLabel || st.IsChain() || lead.Verb && st.Axis() != quantity.Unlabelled))
	}
}

// continues reports whether st, on the line of previous, is one more side of the same thing: "Seat: width 40, height 45".
func (st *Statement) continues(previous *Statement) bool {
	axis, before := st.Axis(), &previous.about
	return !st.IsChain() && !previous.IsChain() && axis != quantity.Unlabelled && st.about.isPlain() && !st.about.whole && !st.about.sized &&
		!before.attached && previous.Axis() != quantity.Unlabelled
}

// isListedAfter reports whether st is one more size under the label of previous: "Carton sizes: 20 x 30 cm, 40 x 50 cm".
func (s *Sheet) isListedAfter(st, previous *Statement) bool {
	return st.IsChain() && st.Quantities[0].Places == previous.Quantities[0].Places && previous.Kind() == quantity.Distance &&
		quantity.PartsEntries(s.text[previous.End:st.Start])
}

// readTrailer reads the words after st on its line.
func (s *Sheet) readTrailer(st *Statement, segment Span) {
	const trailerBytes = 64
	after := Span{Start: st.End, End: min(st.End+trailerBytes, segment.End)}.Clip(s.text)
	text, _, _ := strings.Cut(s.text[after.Start:max(after.Start, after.End)], "\n")
	if startsWithDigit(text) || !hasLetter(text) {
		return
	}
	switch p, noted := quantity.ReadAfter(text, s.shape.Language); {
	case noted && !p.Measured:
		note, _, _ := strings.Cut(strings.TrimLeft(text, " (（"), ")")
		start := after.Start + strings.Index(text, note)
		st.takeNote(&p.Phrase, Span{Start: start, End: start + len(note)})
	case !noted && p.Thing != quantity.NoThing && !st.about.labelled:
		st.about.take(&p.Phrase, !st.IsChain() && st.Axis() == quantity.Unlabelled)
		st.about.attached = true
	case !noted && st.about.attributive && !st.about.labelled && p.Unknown > 0 && !p.Sized && st.Kind() == quantity.Distance:
		st.about.tag(&p.Phrase, Span{Start: after.Start + p.At.Start, End: after.Start + p.At.End}, true)
		st.about.attached = true
	}
}

// takeNote gives st what the brackets after it say.
func (st *Statement) takeNote(note *quantity.Phrase, at Span) {
	switch {
	case note.Contents && note.Thing != quantity.Box && note.Thing != quantity.Package: // "(wheels included)"
	case note.Unknown <= 1 && (note.Thing != quantity.NoThing || note.Whole):
		st.about.take(note, note.Unknown == 0 && note.Thing >= quantity.Box)
	case len(st.about.name) == 0:
		st.about.tag(note, at, false)
	}
	if note.Unknown == 0 && note.NamesAxis() {
		note.LendAxes(st.Quantities)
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
