package facts

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
)

// figure is one side of a size, or a measure on its own, in the base unit of its kind.
type figure struct {
	axis quantity.Axis
	// amount is the one to claim. It is 0 for a number such as 1.600 whose reading is not known.
	amount float64
	// least and most differ for a range or a choice. slack is how far rounding may have moved them.
	least, most, slack float64
	unit               string
}

func figuresOf(statements []*sheet.Statement) []figure {
	var figures []figure
	for _, st := range statements {
		places := make([]figure, st.Quantities[0].Places)
		for i := range st.Quantities {
			places[st.Quantities[i].Place].add(&st.Quantities[i])
		}
		figures = append(figures, places...)
	}
	return figures
}

func isMetric(unit string) bool { return strings.HasSuffix(unit, "m") }

// add takes in one of the numbers that the page gives for a place.
func (f *figure) add(q *quantity.Quantity) {
	amount := q.Amount
	if q.Kind == quantity.Other {
		amount = q.Value
	}
	switch {
	case q.Tolerance:
		f.slack += amount
		return
	case f.most == 0:
		f.axis, f.unit, f.least, f.most, f.amount = q.Axis, q.Unit, amount, amount, amount
	case isMetric(q.Unit) && !isMetric(f.unit) && math.Abs(amount-f.amount) <= mostRounding*amount:
		f.unit, f.amount = q.Unit, amount
	}
	f.least, f.most = min(f.least, amount), max(f.most, amount)
	if q.Value != 0 {
		f.slack = max(f.slack, rounding(q)*math.Abs(amount/q.Value))
	}
	if q.Or != 0 {
		other := amount / q.Value * q.Or
		f.amount, f.least, f.most = 0, min(f.least, other), max(f.most, other)
	}
}

// The bounds of what is put down to rounding, as shares of a figure.
const (
	leastRounding = 0.005
	// zerosRounding is for one that ends in 0, and so may be rounded to tens or hundreds.
	zerosRounding = 0.015
	mostRounding  = 0.06
)

// rounding returns how far q may be from the true figure, in its own unit: half of its last digit.
func rounding(q *quantity.Quantity) float64 {
	value, step := math.Abs(q.Value), 1.0
	for step > 1e-6 && math.Abs(value/step-math.Round(value/step)) > 1e-6 {
		step /= 10
	}
	slack := step / 2
	switch {
	case strings.ContainsAny(q.Written, "/⁄¼½¾⅛⅜⅝⅞"):
		slack = 1.0 / 8
	case step == 1 && strings.HasSuffix(q.Written, ".0"), step == 1 && strings.HasSuffix(q.Written, ",0"):
		slack /= 10
	case math.Mod(value, 100) == 0:
		slack = min(50, value*zerosRounding)
	case math.Mod(value, 10) == 0:
		slack = max(slack, min(5, value*zerosRounding))
	}
	return min(max(slack, value*leastRounding), value*mostRounding)
}

// agrees reports whether one true figure could have been written as both.
func (f figure) agrees(other figure) bool {
	slack := max(f.slack, other.slack)
	if f.unit != other.unit { // One may have been converted from the other's rounded form.
		slack += min(f.slack, other.slack) / 2
	}
	return max(f.least-other.most, other.least-f.most) <= slack*(1+1e-9)
}

// within reports whether each of some has a figure of its own among all that it agrees with, in any order.
func within(some, all []figure) bool {
	const mostSides = 4
	if len(all) > mostSides {
		return len(some) == 0 || slices.EqualFunc(some, all, figure.agrees)
	}
	return pairUp(some, all, 0)
}

// pairUp is within for those of all whose bits are not set in taken.
func pairUp(some, all []figure, taken uint) bool {
	if len(some) == 0 {
		return true
	}
	for i, other := range all {
		if taken>>i&1 == 0 && some[0].agrees(other) && pairUp(some[1:], all, taken|1<<i) {
			return true
		}
	}
	return false
}

func along(figures []figure, axis quantity.Axis) (figure, bool) {
	i := slices.IndexFunc(figures, func(f figure) bool { return f.axis == axis })
	if i < 0 {
		return figure{}, false
	}
	return figures[i], true
}

func heightsDiffer(a, b []figure) bool {
	first, labelled := along(a, quantity.Height)
	second, alsoLabelled := along(b, quantity.Height)
	return labelled && alsoLabelled && !first.agrees(second)
}

// sizesDiffer reports whether no one thing has both sizes. Shops order and name the horizontal sides as they like,
// so only the height is held to its label.
func sizesDiffer(a, b []figure) bool {
	a, b = withBothDiameters(a), withBothDiameters(b)
	if len(a) > len(b) {
		a, b = b, a
	}
	isBare := func(f figure) bool { return f.axis == quantity.Unlabelled }
	switch {
	case heightsDiffer(a, b):
		return true
	case len(b) > 3 || len(a) == 1 && isBare(a[0]) || within(a, b):
		return false
	case len(b) == 3 || len(a) == 2 && (slices.ContainsFunc(a, isBare) && slices.ContainsFunc(b, isBare)):
		return true
	}
	return slices.ContainsFunc(a, func(side figure) bool {
		_, given := along(b, side.axis)
		return given && !isBare(side) && !slices.ContainsFunc(b, side.agrees)
	})
}

// resemble reports whether two sizes may be a slip apart, and not those of two things: they share a side, or their
// longest sides are close.
func resemble(a, b []figure) bool {
	const closeBy = 1.3
	longest := func(sides []figure) float64 {
		return slices.MaxFunc(sides, func(x, y figure) int { return cmp.Compare(x.most, y.most) }).most
	}
	return min(len(a), len(b)) == 1 || max(longest(a), longest(b)) <= closeBy*min(longest(a), longest(b)) ||
		slices.ContainsFunc(a, func(side figure) bool { return slices.ContainsFunc(b, side.agrees) })
}

func withBothDiameters(figures []figure) []figure {
	if diameter, round := along(figures, quantity.Diameter); round && len(figures) == 2 {
		return append(slices.Clone(figures), diameter)
	}
	return figures
}
