package recheck

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// figures is for a claim with numbers. A spec may join several statements, each of which must hold.
func (c *comparison) figures() (whole outcome) {
	for _, group := range c.groups() {
		found := c.follow(group)
		if found.change != "" {
			return found
		}
		whole.at = cmp.Or(whole.at, found.at).Join(found.at)
	}
	// A value's words bind only if they did then: the first rules let an agent add its own.
	if lines := c.now.lines(whole.at); c.grounds.Proven && !c.now.Says(c.judged, c.wordsAround(lines), sheet.Model{}) {
		return outcome{change: evidence.ChangeValue, at: lines, now: c.now.Quote(lines)}
	}
	return whole
}

// wordsAround widens the lines of a claim's numbers as far as its quote went beyond those on the saved page.
func (c *comparison) wordsAround(lines sheet.Span) sheet.Span {
	var numbers sheet.Span
	for _, figure := range c.grounds.Figures {
		numbers = cmp.Or(numbers, figure.In.Span).Join(figure.In.Span)
	}
	numbers = c.then.lines(numbers)
	return c.now.lines(sheet.Span{
		Start: max(lines.Start-max(numbers.Start-c.grounds.Place.Start, 0), 0),
		End:   min(lines.End+max(c.grounds.Place.End-numbers.End, 0), len(c.now.saved.Text)),
	})
}

// groups parts the claim's figures by the statement or the size that they are in. A candidate's are one size.
func (c *comparison) groups() (groups [][]judge.Ground) {
	for _, figure := range c.grounds.Figures {
		at := slices.IndexFunc(groups, func(group []judge.Ground) bool {
			return c.candidate != nil || group[0].In.Sides()[0] == figure.In.Sides()[0]
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], figure)
	}
	return groups
}

// follow finds what became of one group.
func (c *comparison) follow(group []judge.Ground) outcome {
	first := group[0].In.Sides()[0]
	saved := c.then.figureMention(first, sheet.NameOf(c.name), c.names)
	if len(saved.subject) == 0 && len(c.then.saved.Shape.Tables) == 0 {
		saved.subject = c.lostHeading(first)
	}
	name := sheet.NameOf(cmp.Or(c.name, strings.Join(saved.subject, " ")))
	others, copies := c.othersThen(saved, name, group)

	var options []option
	for _, st := range c.statementsNow(first) {
		o := option{mention: c.now.figureMention(st, name, c.names), shows: c.shows(c.now, st, group)}
		if len(saved.all) > 0 {
			o.mention = c.now.underLine(o.mention, c.names)
		}
		if hasSidesOf(st, group) && !slices.ContainsFunc(others, func(other mention) bool { return c.succeeds(o.mention, other, saved) }) {
			o.fit = c.weighFigure(o, saved)
		}
		options = append(options, o)
	}
	markStale(options, copies)
	return c.decide(saved, options, func(o option) outcome {
		result := outcome{change: evidence.ChangeValue, at: o.quote, now: c.now.reading(c.about(o.statement, group))}
		if c.candidate != nil {
			result.dimensions = c.dimensionsIn(o.statement.Size)
		}
		return result
	})
}

func (c *comparison) weighFigure(o option, saved mention) fit {
	found := c.weigh(o.mention, saved)
	if c.candidate == nil {
		if found == reworded && kindOf(o.statement) == (kind{}) && !overlap(o.own, slices.Concat(saved.own, c.asked.own)) {
			return unfit // A page is full of bare numbers.
		}
		return found
	}
	// The judge knows a product's size in any words.
	plain := o.statement.IsPlain() && o.senses&past == 0 && !o.aside && len(o.own) == 0 || !o.label && o.senses&past == 0 && o.thing == "" && !o.aside
	if plain && o.owner.IsNamed() && c.sameModel(o.mention, saved) {
		return max(found, reworded)
	}
	return found
}

// statementsNow returns those of the new page that may succeed one of the saved page.
func (c *comparison) statementsNow(saved *sheet.Statement) []*sheet.Statement {
	list := c.now.statements(kindOf(saved))
	if len(list) == mostMentions {
		grounds, _ := c.now.AtQuote(c.judged)
		for _, figure := range grounds.Figures {
			if kindOf(figure.In) == kindOf(saved) {
				list = append(slices.Clip(list), figure.In.Sides()[0])
			}
		}
	}
	return list
}

// othersThen returns the saved page's mentions of the same kind that did not have the claim's value, and counts those that had it
// in the very words of the claim's own.
func (c *comparison) othersThen(saved mention, name sheet.Name, group []judge.Ground) (others []mention, copies int) {
	for _, st := range c.then.statements(kindOf(saved.statement)) {
		switch m := c.then.figureMention(st, name, c.names); {
		case st.Start != saved.statement.Start && !c.shows(c.then, st, group):
			others = append(others, m)
		case same(m.all, saved.all) && same(m.subject, saved.subject):
			copies++
		}
	}
	return others, copies
}

// markStale is for a page that said the same thing several times, and has changed only some of them. Those count.
func markStale(options []option, copies int) {
	var kept []*option
	for i := range options {
		if options[i].fit == exact && options[i].shows {
			kept = append(kept, &options[i])
		}
	}
	if len(kept) < copies && slices.ContainsFunc(options, func(o option) bool { return o.fit == exact && !o.shows }) {
		for _, o := range kept {
			o.fit = reworded
		}
	}
}

// succeeds reports whether m is what other was: it has other's words and not the claim's, or all of both and other's value.
func (c *comparison) succeeds(m, other, saved mention) bool {
	switch {
	case !same(m.all, other.all) || m.owner.Of != other.owner.Of || !same(m.subject, other.subject):
		return false
	case !same(m.all, saved.all) && len(m.all) > 0:
		return true
	}
	return m.heading == other.heading && c.now.reading(m.statement.Sides()) == c.then.reading(other.statement.Sides()) ||
		m.heading == other.heading && m.heading != saved.heading && m.heading != ""
}

// hasSidesOf reports whether a length can stand for the group's: a whole size for a whole size, and a side for the same side.
func hasSidesOf(st *sheet.Statement, group []judge.Ground) bool {
	was, is := group[0].In.Size, st.Size
	switch {
	case was == nil || is == nil:
		return true
	case len(group) > 1:
		return is.Sides() >= min(2, was.Sides())
	case group[0].Axis == quantity.Unlabelled:
		return (is.Sides() > 1) == (was.Sides() > 1)
	}
	return is.Axes.Has(group[0].Axis) || st.IsChain() && is.Axes == 0
}

// shows reports whether a statement, with the other sides of its size, has the group's claimed numbers.
func (c *comparison) shows(page *Page, st *sheet.Statement, group []judge.Ground) bool {
	if c.candidate != nil {
		return c.showsSize(page, st)
	}
	type place struct{ start, place int }
	var used []place
	shown := func(figure judge.Ground) bool {
		for _, side := range st.Sides() {
			for i := range side.Quantities {
				q, at := &side.Quantities[i], place{side.Start, side.Quantities[i].Place}
				if (!side.IsChain() || !slices.Contains(used, at) || len(group) > q.Places) && q.Shows(figure.Claimed) && kindOf(side) == kindOf(figure.In) &&
					(side.Size == nil || side.Size.Axes.AllowsCalling(q.Axis, figure.Axis)) {
					used = append(used, at)
					return true
				}
			}
		}
		return false
	}
	return !slices.ContainsFunc(group, func(figure judge.Ground) bool { return !shown(figure) })
}

// showsSize asks the judge, whoever the size is of. A third side may stand apart from the other two.
func (c *comparison) showsSize(page *Page, st *sheet.Statement) bool {
	inSize := func(figure judge.Ground) bool { return figure.In.Size.Span() == st.Size.Span() }
	width := c.candidate.DimensionsMM.Width
	if !slices.ContainsFunc(st.Sides(), func(side *sheet.Statement) bool {
		return slices.ContainsFunc(side.Quantities, func(q quantity.Quantity) bool { return q.Measures(width) })
	}) {
		return false
	}
	tight := page.At(c.judged, st.Size.Span())
	if tight.Proven || !page.Sheet.Owner(st, sheet.NameOf(c.name)).IsNamed() {
		return len(tight.Figures) == len(c.grounds.Figures) && slices.ContainsFunc(tight.Figures, inSize)
	}
	wide := page.At(c.judged, page.lines(st.Size.Span()))
	return wide.Proven && slices.ContainsFunc(wide.Figures, inSize)
}

// about returns the sides of a size that a group is about.
func (c *comparison) about(st *sheet.Statement, group []judge.Ground) []*sheet.Statement {
	all := st.Sides()
	if at := slices.IndexFunc(all, func(side *sheet.Statement) bool { return side.Axis() == group[0].Axis }); at >= 0 && len(group) == 1 {
		return all[at : at+1]
	}
	return all
}

// reading returns statements in the page's own words, with the axis of each that is a side, and any unit that a heading gave.
func (p *Page) reading(statements []*sheet.Statement) string {
	parts := make([]string, len(statements))
	for i, st := range statements {
		last := st.Last()
		if parts[i] = strings.Join(strings.Fields(p.text(st.Span)), " "); !st.IsChain() && (len(statements) > 1 || st.Kind() == quantity.Other) {
			if parts[i] = st.Quantities[0].String(); kindOf(st) == (kind{}) {
				parts[i] = st.Quantities[0].Written
			}
		} else if last.HasKnownUnit() && !st.Holds(last.UnitAt) {
			parts[i] += " " + last.Unit
		}
		if len(statements) > 1 {
			parts[i] = last.Axis.String() + " " + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}

// dimensionsIn returns a size of the new page as the candidate's dimensions, or nil if it is not clear which side is which. Sides
// without labels are taken in the order that the claim took them.
func (c *comparison) dimensionsIn(size *sheet.Size) *evidence.Dimensions {
	var dimensions evidence.Dimensions
	fields := map[quantity.Axis]*float64{quantity.Width: &dimensions.Width, quantity.Height: &dimensions.Height, quantity.Depth: &dimensions.Depth}
	for _, figure := range c.grounds.Figures {
		for _, side := range size.Statements {
			for _, q := range side.Quantities {
				inOrder := q.Axis == quantity.Unlabelled && figure.Axis == q.Axis && q.Place == figure.Place && q.Places == figure.Places
				labelled := q.Axis == figure.Dimension || q.Axis != quantity.Unlabelled && q.Axis == figure.Axis && !size.Axes.Has(figure.Dimension)
				if field := fields[figure.Dimension]; *field == 0 && q.IsLength() && q.Or == 0 && (inOrder || labelled) {
					*field = math.Round(q.Amount*100) / 100
				}
			}
		}
	}
	if dimensions.Width == 0 || dimensions.Height == 0 {
		return nil
	}
	return &dimensions
}
