package recheck

import (
	"cmp"
	"slices"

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
