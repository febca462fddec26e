package sheet

import (
	"math"
	"slices"

	"example.com/refleet/internal/rules/quantity"
)

// neighbours returns, in order, the nearest other statements of st's kind. It reads no further back than it must.
func (s *Sheet) neighbours(st *Statement) []*Statement {
	const eitherSide = 32
	kind, reach := st.Kind(), Span{Start: st.Start - stretchBytes, End: st.End + stretchBytes}
	isAlike := func(other *Statement) bool {
		return other.Kind() == kind && (kind != quantity.Other || other.Quantities[0].Unit == st.Quantities[0].Unit)
	}
	near := make([]*Statement, 0, 2*eitherSide)
	for n := st.Start / stretchBytes; n >= max(reach.Start-contextBytes, 0)/stretchBytes && len(near) < eitherSide; n-- {
		for _, other := range slices.Backward(s.stretchWith(kind, n)) {
			if other.Start < st.Start && other.End > reach.Start && len(near) < eitherSide && isAlike(other) {
				near = append(near, other)
			}
		}
	}
	slices.Reverse(near)
	full := len(near) + eitherSide
	for n := st.Start / stretchBytes; n*stretchBytes < min(reach.End, len(s.text)) && len(near) < full; n++ {
		for _, other := range s.stretchWith(kind, n) {
			if other.Start > st.Start && other.Start < reach.End && len(near) < full && isAlike(other) {
				near = append(near, other)
			}
		}
	}
	return near
}

// mayOutrank reports whether other may be the named product's, and differs from st. Far apart, two sizes that name no
// known thing are two opinions on one size.
func (s *Sheet) mayOutrank(other, st *Statement, name Name) bool {
	// "Wall shelf, 60 x 30 cm" introduces the product, unless the page calls another size its own.
	if b := &other.about; st.about.loose && !b.sized && !b.whole && (other.Start > st.Start || other.Size == nil || other.Size.Axes == 0) {
		return false
	}
	return (!other.Aside || st.Aside) && st.Model().Agrees(other.Model()) &&
		(st.about.thing != quantity.NoThing || adjoin(other, st)) && competes(other, st) && s.Picked(other.Model(), name) == Model{}
}

// adjoin reports whether two statements are close enough to be entries of one list.
func adjoin(a, b *Statement) bool {
	const listBytes = 600
	return max(a.Start-b.End, b.Start-a.End) <= listBytes
}

// competes reports whether other gives what st gives, with different figures.
func competes(other, st *Statement) bool {
	// Two labelled sides are one only if they are equal, but a whole size is often given again in round figures.
	const exact, rounded = 0.002, 0.015
	switch axis := st.Axis(); {
	case st.Size == nil:
		return differs(other, st, exact)
	case st.Size.Sides() >= 3 && other.Size.Sides() == 1 && other.about.whole && st.IsChain():
		return other.Axis() != quantity.Unlabelled && other.Size.lengths()[0] > clearlyMore*st.Size.lengths()[0]
	case st.IsChain() || axis == quantity.Unlabelled:
		return other.Size.Sides() >= 2 && differs(other, st, rounded)
	case st.Overhangs(other):
		return false
	case other.Size.Axes.taking(axis) != 0:
		return (other.IsChain() || other.Size.Axes.taking(axis).Has(other.Axis())) && differs(other, st, exact)
	default:
		// A chain without labels has a width, and with three sides it has everything.
		places := other.Quantities[0].Places
		implied := places > other.Size.Axes.Count() && (places >= 3 || places == 2 && across.Has(axis))
		return implied && st.about.thing != quantity.NoThing && differs(other, st, rounded)
	}
}

// differs reports whether st has a figure that other's size lacks, and other's size one that st lacks.
func differs(other, st *Statement, tolerance float64) bool {
	others := []*Statement{other}
	if other.Size != nil && st.IsChain() {
		others = other.Size.Statements
	}
	// Each place of st is paired with one of the other's, in whichever unit it is given.
	type place struct{ start, index int }
	paired := make([]place, 0, mostSides)
	var agreed [mostSides]bool
	for i := range st.Quantities[:min(len(st.Quantities), mostSides)] {
		q := &st.Quantities[i]
		for _, side := range others {
			for k := range side.Quantities[:min(len(side.Quantities), mostSides)] {
				twin := &side.Quantities[k]
				equal := math.Abs(twin.Amount-q.Amount) <= tolerance*q.Amount && (q.Kind != quantity.Other || twin.Value == q.Value)
				if at := (place{side.Start, twin.Place}); equal && !agreed[q.Place] && !slices.Contains(paired, at) {
					agreed[q.Place], paired = true, append(paired, at)
				}
			}
		}
	}
	return len(paired) < st.Quantities[0].Places && (other.Size == nil || len(paired) < other.Size.Sides())
}
