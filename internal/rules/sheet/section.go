package sheet

import (
	"sort"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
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
	from := s.clip(Span{Start: offset - longestLine}).Start
	if at := strings.LastIndexByte(s.text[from:offset], '\n'); at >= 0 {
		return from + at + 1
	}
	return from
}

// lineBefore returns the last line with any text that ends before offset. It is empty at the top of the page.
func (s *Sheet) lineBefore(offset int) Span {
	from := max(offset-longestLine, 0)
	end := from + len(strings.TrimRight(s.text[from:offset], " \t\r\n"))
	return Span{Start: s.lineStart(end), End: end}
}

const (
	// sectionLines is how far above a statement its heading may be. One that the page does not mark as a heading
	// reaches over no more than sectionGap lines in a row that hold no measure.
	sectionLines = 80
	sectionGap   = 10
)

// climb is a walk up the lines above a statement.
type climb struct {
	st *Statement
	// direct holds while the lines that were passed are other sides of the same size, and near while all are measures.
	direct, near bool
	gap          int
	// bare is set if the last line was a value without a label, which the line above it then gives.
	bare bool
	// generic counts the headings such as "Dimensions" that were passed.
	generic int
}

// readSection gives st what the headings above it say: lines that stand alone, and those that the page marks.
// from is where its label begins.
func (s *Sheet) readSection(st *Statement, from int, heads *headings) {
	c := climb{st: st, direct: true, near: true}
	if heads != nil {
		from = min(from, s.lineStart(heads.start))
	}
	marked := s.headingBefore(from - 1)
	if st.Declared || s.inTitle(st.Start) {
		return
	}
	for range sectionLines {
		line := s.lineBefore(from)
		if line.Start == line.End || marked >= 0 && line.Start < s.shape.Headings[marked].End {
			break
		}
		if heads != nil && line.End > heads.grid.Start && !heads.grid.standsAlone(line) {
			// Other rows say nothing about this one, and a long table is passed in one step.
			c.direct, from = c.direct && !st.about.sized, min(line.Start, heads.grid.sectionBefore(line.Start))
			continue
		}
		if s.passLine(&c, line) {
			return
		}
		if from = line.Start; c.gap > sectionGap {
			break
		}
	}
	for ; marked >= 0 && s.shape.Headings[marked].Level > 1; marked = s.parents[marked] {
		if heading := s.shape.Headings[marked]; s.passHeading(&c, Span(heading.Span), &heading) {
			return
		}
	}
}

// passLine takes in one line, and reports whether the walk is over.
func (s *Sheet) passLine(c *climb, line Span) bool {
	if line.End-line.Start > longestLabel {
		c.direct, c.near, c.gap = false, false, sectionGap+1
		return false
	}
	p, own, bare := s.phrase(line), &c.st.about, c.bare
	c.bare = p.Measured && !p.IsLabel() && p.Thing == quantity.NoThing && startsWithDigit(s.text[line.Start:line.End]) && own.labelled
	switch {
	case p.Contents && p.Thing <= quantity.Package && (p.Thing >= quantity.Box || own.sized):
		return true
	case p.Measured || bare && p.IsLabel() || p.NamesAxis() && len(p.Axes) == 1 && !p.Sized:
		side := len(p.Axes) == 1 && !p.Sized && p.Thing == quantity.NoThing || p.Topic || !p.IsLabel() && c.bare
		c.direct, c.gap = c.direct && side && !own.sized, 0
		return p.Whole && p.Sized && p.Thing == quantity.NoThing
	case strings.ContainsAny(strings.TrimRight(s.text[line.Start:line.End], ":： *"), ":：") && !p.HasUnit():
		c.direct, c.near = false, false // A field, such as "Packaging: bag", heads nothing.
		c.gap++
		return false
	}
	return s.passHeading(c, line, nil)
}

// passHeading takes in a line that may be a heading, and reports whether the walk is over. marked is nil for a plain line.
func (s *Sheet) passHeading(c *climb, line Span, marked *shape.Heading) bool {
	p, st := s.phrase(line), c.st
	if c.near && !p.Measured && p.Unknown <= qualifierWords && (st.IsChain() || st.about.labelled) {
		c.lendFrom(p)
	}
	if c.generic > 0 && !c.direct && marked == nil {
		c.gap = sectionGap + 1
		return false
	}
	heads := p.Unknown == 0 || p.Sized && p.Unknown == 1
	switch {
	case p.Contents:
		return true
	case heads && p.Thing >= quantity.Box && p.Thing != quantity.Part:
		c.underPackage(p, marked != nil)
		return true
	case c.direct && p.Thing != quantity.NoThing && p.Unknown <= 1:
		if !st.about.whole {
			st.about.take(p, heads && (p.Sized || marked != nil))
		}
		return true
	case heads && p.Whole:
		st.about.whole = st.about.whole || c.direct && st.about.thing == quantity.NoThing
		return true
	case p.Unknown == 0 && (p.IsLabel() || p.Plain):
		st.about.labelled = st.about.labelled || c.direct && p.Sized
		c.generic++
		return !c.near
	}
	if st.about.section == (section{}) && p.Unknown > 0 && len(p.Name) <= nameWords && (marked != nil || c.direct && s.text[line.End-1] != '.') {
		if st.about.section.Span = line; marked != nil {
			st.about.section.level = marked.Level
		}
	}
	c.direct, c.near = false, false
	c.gap++
	return false
}

// lendFrom gives the statement the unit and the legend of a heading. A heading's single axis is no legend.
func (c *climb) lendFrom(p *quantity.Phrase) {
	if c.st.about.convention == quantity.NoConvention {
		c.st.about.convention = p.Convention
	}
	if len(p.Axes) != 1 && (c.st.IsChain() || c.st.Quantities[0].Axis != quantity.Unlabelled || c.st.about.sized) && p.LendsLength() {
		c.st.lend(p)
	} else if len(p.Axes) > 1 {
		p.LendAxes(c.st.Quantities)
	}
}

// underPackage puts the statement under a heading that names the package, if that reaches it. A line that only says
// "Packaging" may be a tab or a link, so from afar it is no more than a hint.
func (c *climb) underPackage(p *quantity.Phrase, marked bool) {
	own := &c.st.about
	switch {
	case own.whole && own.thing == quantity.NoThing && !c.direct:
	case c.direct:
		own.take(p, !own.whole || p.Sized || marked)
	case !own.sized:
		own.take(p, marked || p.Sized || p.Plain || c.near)
	case !p.Sized && (c.near || marked):
		own.take(p, c.near && (marked || p.Plain))
	}
}

func startsWithDigit(text string) bool {
	text = strings.TrimLeft(text, " \t~≈约約")
	return text != "" && '0' <= text[0] && text[0] <= '9'
}
