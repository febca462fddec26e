package recheck

import (
	"math"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// changedTo says what a mention gives in place of a group of the claim's figures.
func (c *comparison) changedTo(m mention, group []judge.Ground) outcome {
	sides := m.statement.Sides()
	if at := slices.IndexFunc(sides, func(side *sheet.Statement) bool { return side.Axis() == group[0].Axis }); at >= 0 && len(group) == 1 {
		sides = sides[at : at+1]
	}
	result := outcome{change: evidence.ChangeValue, at: m.quote, now: c.now.reading(sides)}
	if c.candidate != nil {
		result.dimensions = c.dimensionsIn(m.statement.Size)
	}
	return result
}

// reading returns statements in the page's own words, with the axis of each that is a side.
func (p *Page) reading(statements []*sheet.Statement) string {
	if len(statements) == 1 {
		return p.value(statements[0], statements[0].Kind() == quantity.Other)
	}
	sides := make([]string, len(statements))
	for i, st := range statements {
		sides[i] = st.Last().Axis.String() + " " + p.value(st, true)
	}
	return strings.Join(sides, ", ")
}

// value returns a statement as it is written, with any unit that a heading gave. bare leaves out a single figure's words.
func (p *Page) value(st *sheet.Statement, bare bool) string {
	written, last := passage.OneLine(p.text(st.Span)), st.Last()
	switch bare = bare && !st.IsChain(); {
	case bare && kindOf(st) == kind{}:
		return st.Quantities[0].Written
	case bare:
		return st.Quantities[0].String()
	case last.HasKnownUnit() && !st.Holds(last.UnitAt):
		return written + " " + last.Unit
	}
	return written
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
