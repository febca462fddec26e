package sheet

import (
	"slices"
	"strings"

	"example.com/refleet/internal/rules/quantity"
)

// Size is the lengths that describe one thing: a chain, or a run of labelled sides such as a table's rows.
type Size struct {
	Statements []*Statement
	// Axes are those that its labels name.
	Axes Axes
}

// Span returns the text from the size's first label to its end. A table's row or column may have other text between.
func (size *Size) Span() Span {
	span := size.Statements[0].Span
	for _, st := range size.Statements {
		if span = span.Join(st.Span); st.LabelAt != (Span{}) && st.Start-st.LabelAt.Start <= longestLabel {
			span = span.Join(st.LabelAt)
		}
	}
	return span
}

// Sides counts the size's places.
func (size *Size) Sides() (sides int) {
	for _, st := range size.Statements {
		sides += st.Quantities[0].Places
	}
	return sides
}

// owner is equal for the sides of one size.
type owner struct {
	model   model
	thing   quantity.Thing
	name    string
	section Span
}

const (
	// sideGap is the most bytes between two sides of a size, outside a table.
	sideGap = 240
	// mostSides allows for a size that gives a least and a greatest of each axis.
	mostSides = 12
)

// groupSizes gives each length its size. A label that comes again begins another.
func groupSizes(list []*Statement) {
	var sizes []*Size
	open := map[owner]*Size{}
	for _, st := range list {
		if st.Kind() != quantity.Distance {
			continue
		}
		key := owner{model: st.model, thing: st.about.thing, section: st.about.section.Span}
		if st.about.thing != quantity.Package && !st.about.isPlain() {
			key.name = strings.Join(st.about.name, " ") + st.about.thingWord
		}
		isSide := !st.IsChain() && st.Axis() != quantity.Unlabelled
		if st.Size = open[key]; !isSide || st.Size == nil || !st.Size.takes(st) {
			st.Size = &Size{}
			if sizes = append(sizes, st.Size); isSide {
				open[key] = st.Size
			}
		}
		st.Size.add(st)
	}
	const nearest = 8
	for i, size := range sizes {
		for _, other := range sizes[max(i-nearest, 0):min(i+nearest, len(sizes))] {
			size.learnAxes(other)
		}
	}
}

func (size *Size) add(st *Statement) {
	size.Statements = append(size.Statements, st)
	for i := range st.Quantities {
		size.Axes = size.Axes.With(st.Quantities[i].Axis)
	}
}

func (size *Size) takes(st *Statement) bool {
	last := size.Statements[len(size.Statements)-1]
	if len(size.Statements) == mostSides || st.Start-last.End > sideGap && (st.Cell == Span{} || last.Cell == Span{}) {
		return false
	}
	if st.about.continued && len(size.Statements) == 1 {
		return true // It may give the same side at another place: 14"W at the base, 19"W at the top.
	}
	return !slices.ContainsFunc(size.Statements, func(side *Statement) bool {
		a, b := &side.Quantities[0], &st.Quantities[0]
		return a.Axis == b.Axis && a.Unit == b.Unit && (strings.EqualFold(side.Label, st.Label) || side.about.continued || st.about.continued)
	})
}

// learnAxes labels a chain such as 100 x 14 x 96 cm by another size of the same thing that has the same lengths with
// labels, a height among them.
func (size *Size) learnAxes(other *Size) {
	st := size.Statements[0]
	if size.Axes != 0 || !st.IsChain() || len(st.Quantities) > mostSides || !other.Axes.Has(quantity.Height) ||
		other.Statements[0].about.thing != st.about.thing {
		return
	}
	var learnt Axes
	axes := make([]quantity.Axis, st.Quantities[0].Places)
	for i := range st.Quantities {
		q := &st.Quantities[i]
		for _, side := range other.Statements {
			for k := range side.Quantities[:min(len(side.Quantities), mostSides)] {
				if twin := &side.Quantities[k]; axes[q.Place] == quantity.Unlabelled && !learnt.Has(twin.Axis) && twin.Measures(q.Amount) {
					axes[q.Place], learnt = twin.Axis, learnt.With(twin.Axis)
				}
			}
		}
	}
	if slices.Contains(axes, quantity.Unlabelled) || !learnt.Has(quantity.Height) {
		return
	}
	size.Axes = learnt
	for i := range st.Quantities {
		st.Quantities[i].Axis = axes[st.Quantities[i].Place]
	}
}
