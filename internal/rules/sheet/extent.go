package sheet

import (
	"slices"

	"example.com/refleet/internal/rules/quantity"
)

// A product is at least as large as each of its parts, which tells whose a size is where the words leave it open.

// clearlyMore is the ratio beyond which two lengths are not two opinions on one.
const clearlyMore = 1.05

// encloses reports whether a thing of the inner size, turned as it must be, fits in one of this size with room to spare.
func (size *Size) encloses(inner *Size) bool {
	if size == nil || inner == nil {
		return false
	}
	outside, inside := size.lengths(), inner.lengths()
	spare := false
	for i := range min(len(outside), len(inside)) {
		if inside[i] > outside[i] {
			return false
		}
		spare = spare || outside[i] > clearlyMore*inside[i]
	}
	return spare && min(len(outside), len(inside)) >= 2
}

// lengths returns the size's sides in millimetres, the longest first.
func (size *Size) lengths() []float64 {
	var sides []float64
	for _, st := range size.Statements {
		for i := range st.Quantities[:min(len(st.Quantities), mostSides)] {
			if q := &st.Quantities[i]; i == 0 || q.Place != st.Quantities[i-1].Place {
				sides = append(sides, q.Amount)
			}
		}
	}
	slices.Sort(sides)
	slices.Reverse(sides)
	return sides
}

// Overhangs reports whether st is the diameter of a mouth or a shade, and the one after it is narrower. That one is then
// not the whole product's, unless the page says so.
func (st *Statement) Overhangs(next *Statement) bool {
	return st.isSideOfPiece() && st.Axis() == quantity.Diameter && next.Axis() == quantity.Diameter && next.Start > st.Start &&
		!next.IsChain() && !next.about.whole && st.Quantities[0].Amount > next.Quantities[0].Amount
}

// dwarfs reports whether the two give the same side of two pieces, and st's is over twice the other's.
func (st *Statement) dwarfs(other *Statement) bool {
	return st.isSideOfPiece() && other.isSideOfPiece() && st.Axis() == other.Axis() && st.Quantities[0].Amount > 2*other.Quantities[0].Amount
}

// isSideOfPiece reports whether st has a label such as "Shade diameter".
func (st *Statement) isSideOfPiece() bool {
	return st.about.thing == quantity.Piece && st.about.attached && !st.IsChain() && st.Axis() != quantity.Unlabelled
}
