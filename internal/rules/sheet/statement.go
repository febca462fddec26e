package sheet

import (
	"sort"
	"strings"

	"example.com/refleet/internal/rules/quantity"
)

// Statement is a chain such as 118 × 215 mm, or a number on its own, with what the page says about it.
type Statement struct {
	// Span runs from the first number to the last unit, or to a label after that.
	Span
	Quantities []quantity.Quantity
	// Label is the page's own words for it, and LabelAt is where they stand. Both may be empty.
	Label   string
	LabelAt Span
	// Row and Column are the headings of its Cell. All are empty outside a table.
	Row, Column string
	Cell        Span
	// Size is the one that a length is a side of, or all of.
	Size *Size
	// Declared is set in a page's structured data, and Aside in its menus and its lists of other products.
	Declared, Aside bool

	about about
	model model
}

// Kind is what the statement measures.
func (st *Statement) Kind() quantity.Kind {
	for i := range st.Quantities {
		if kind := st.Quantities[i].Kind; kind != quantity.Other {
			return kind
		}
	}
	return quantity.Other
}

// Axis is that of st's first side.
func (st *Statement) Axis() quantity.Axis { return st.Quantities[0].Axis }

// Last returns st's last quantity, which has the unit of a chain.
func (st *Statement) Last() *quantity.Quantity { return &st.Quantities[len(st.Quantities)-1] }

// IsChain reports whether the statement has several sides.
func (st *Statement) IsChain() bool { return st.Quantities[0].Places > 1 }

// IsPlain reports whether no word near st makes it anything but the product's.
func (st *Statement) IsPlain() bool { return st.about.isPlain() }

// IsLabelled reports whether a label, a heading or the name of an axis says what st measures.
func (st *Statement) IsLabelled() bool {
	return st.about.labelled || st.Size != nil && st.Size.Axes != 0
}

// InTitle reports whether st is in the page's title or its main heading.
func (st *Statement) InTitle() bool { return st.about.titled }

// Sides returns the statements of st's size, or st alone.
func (st *Statement) Sides() []*Statement {
	if st.Size != nil {
		return st.Size.Statements
	}
	return []*Statement{st}
}

// LabelOf returns the page's own words for one of st's quantities: st's label, with the one that only it has.
func (s *Sheet) LabelOf(st *Statement, q *quantity.Quantity) string {
	own := s.Shown(q.LabelAt)
	switch first := st.Quantities[0].LabelAt; {
	case own == "" || st.LabelAt.Holds(q.LabelAt) || !q.IsLength():
		return st.Label
	case first != (Span{}) && st.LabelAt.Holds(first):
		return strings.TrimSpace(s.Shown(Span{Start: st.LabelAt.Start, End: first.Start}) + " " + own)
	}
	return strings.TrimSpace(st.Label + " " + own)
}

// Within returns those of st's quantities whose numbers overlap span.
func (st *Statement) Within(span Span) []quantity.Quantity {
	list := st.Quantities
	list = list[sort.Search(len(list), func(i int) bool { return list[i].NumberAt.End > span.Start }):]
	return list[:sort.Search(len(list), func(i int) bool { return list[i].NumberAt.Start >= span.End })]
}
