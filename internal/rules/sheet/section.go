package sheet

import (
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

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

// farStep is all that the rest of a climb depends on, once it has left the statement's own size behind.
type farStep struct {
	from        int
	sized, bare bool
}

func (c *climb) isFar() bool { return !c.direct && !c.near && c.gap == 0 && c.generic == 0 }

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
	var far []farStep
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
		if step := (farStep{from, st.about.sized, c.bare}); c.isFar() {
			if s.barren[step] {
				break
			}
			far = append(far, step)
		}
	}
	for _, step := range far {
		s.barren[step] = true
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
	case p.Contents && (p.Thing >= quantity.Box || own.sized):
		return true
	case p.Measured || bare && p.IsLabel() || p.NamesAxis() && len(p.Axes) == 1 && !p.Sized:
		return c.passMeasure(p)
	case strings.ContainsAny(strings.TrimRight(s.text[line.Start:line.End], ":： *"), ":：") && !p.HasUnit():
		c.direct, c.near = false, false // A field, such as "Packaging: bag", heads nothing.
		c.gap++
		return false
	}
	return s.passHeading(c, line, nil)
}

// passMeasure takes in a line that gives a measure, and reports whether it is the product's size, which ends any section.
func (c *climb) passMeasure(p *quantity.Phrase) bool {
	side := len(p.Axes) == 1 && !p.Sized && p.Thing == quantity.NoThing || p.Topic || !p.IsLabel() && c.bare
	c.direct, c.gap = c.direct && side && !c.st.about.sized, 0
	return p.Whole && p.Sized && p.Thing == quantity.NoThing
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
	if c.obey(p, marked != nil) {
		return true
	}
	if p.Unknown == 0 && (p.IsLabel() || p.Plain) {
		st.about.labelled = st.about.labelled || c.direct && p.Sized
		c.generic++
		return !c.near
	}
	c.passName(p, line, marked, s.text[line.Start:line.End])
	return false
}

// passName takes in a line that says nothing of whose the size is, but may name its model.
func (c *climb) passName(p *quantity.Phrase, line Span, marked *shape.Heading, text string) {
	st := c.st
	if st.about.section == (section{}) && p.Unknown > 0 && len(p.Name) <= nameWords && (marked != nil || c.direct && !strings.HasSuffix(text, ".")) {
		st.about.headed = c.direct && p.Unknown <= qualifierWords
		if st.about.section.Span = line; marked != nil {
			st.about.section.level = marked.Level
		}
	}
	c.direct, c.near = false, false
	c.gap++
}

// obey takes in a heading that says whose the sizes under it are, and reports whether p is one.
func (c *climb) obey(p *quantity.Phrase, marked bool) bool {
	own := &c.st.about
	switch heads := p.Unknown == 0 || p.Sized && p.Unknown == 1; {
	case p.Contents:
	case heads && (p.Thing == quantity.Box || p.Thing == quantity.Package):
		c.underPackage(p, marked)
	case c.direct && p.Thing != quantity.NoThing && p.Unknown <= 1:
		if !own.whole {
			own.take(p, heads && (p.Sized || marked))
		}
	case heads && p.Whole:
		own.whole = own.whole || c.direct && own.thing == quantity.NoThing
	default:
		return false
	}
	return true
}

// lendFrom gives the statement the unit and the legend of a heading. A heading's single axis is no legend.
func (c *climb) lendFrom(p *quantity.Phrase) {
	if c.st.about.convention == quantity.NoConvention {
		c.st.about.convention = p.Convention
	}
	if len(p.Axes) != 1 && (c.st.IsChain() || c.st.Axis() != quantity.Unlabelled || c.st.about.sized) && p.LendsLength() {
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

// startsWithDigit passes over a sign that the figure is rounded.
func startsWithDigit(text string) bool {
	for _, r := range text {
		if r != ' ' && r != '\t' && r != '~' && r != '≈' && r != '约' && r != '約' {
			return '0' <= r && r <= '9'
		}
	}
	return false
}
