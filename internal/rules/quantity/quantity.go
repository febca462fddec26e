// Package quantity reads the numbers in a text, each with its unit and with what the text says about heights, as spec
// sheets write them. It uses no network, disk or clock.
//
// It takes text as it was saved, because normalising loses what tells 1½ from 11/2, 1，200 from 1,200, and the end of
// a row from a space.
package quantity

import (
	"math"
	"strconv"
	"sync"
)

// Span is a range of bytes in the text that was read.
type Span struct{ Start, End int }

// Holds reports whether all of inner lies in s.
func (s Span) Holds(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Overlaps reports whether the two spans share a byte.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// Join returns the smallest span that holds both.
func (s Span) Join(other Span) Span { return Span{min(s.Start, other.Start), max(s.End, other.End)} }

// Axis is what the text says about a length being a height.
type Axis uint8

// The axes.
const (
	// Unlabelled is a length that may or may not be the height.
	Unlabelled Axis = iota
	// Height is labelled as the height, directly or by a legend.
	Height
	// NotHeight belongs to a size in which another number is labelled as the height.
	NotHeight
)

// Quantity is one whole number and its unit.
type Quantity struct {
	Value float64
	// Code replaces Value for digits that are not one number, such as the version 1.2.3.
	Code string
	// Unit is in lower case, and empty if there is none. It may be any word: in "2 speakers" it is "speakers".
	Unit string
	// Millimetres is above 0 only for a length.
	Millimetres float64
	Axis        Axis
	// NumberAt and UnitAt are where they stand. The unit may be a whole chain's, or in brackets before the number.
	NumberAt, UnitAt Span
}

// Read returns the quantities of text in order. Its time and memory are linear in the text.
func Read(text string) []Quantity {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.folded.fold(text)
	r.tokens = joinLabels(tokenize(&r.folded, r.tokens[:0]))
	r.readMembers()
	r.labelMembers()
	r.readChains()
	r.settleAxes()
	return r.found
}

// readers keeps working memory, which is many times the text, from one stretch of a page to the next.
var readers = sync.Pool{New: func() any { return new(reader) }}

// IsLength reports whether q has a unit of length.
func (q *Quantity) IsLength() bool { return q.Millimetres > 0 }

// HasKnownUnit reports whether q's unit is a unit of measure, and not just the next word.
func (q *Quantity) HasKnownUnit() bool { return q.IsLength() || lookUp(q.Unit).is(measure|length) }

// Whole returns the span that a quote must hold to show both q's number and its unit.
func (q *Quantity) Whole() Span {
	if q.Unit == "" {
		return q.NumberAt
	}
	return q.NumberAt.Join(q.UnitAt)
}

// How far a claimed length may be from the one in the text: whichever is more.
const (
	relativeTolerance    = 0.002
	toleranceMillimetres = 0.05
)

// Measures reports whether q is the claimed length, within the tolerance.
func (q *Quantity) Measures(millimetres float64) bool {
	const roundingError = 1e-9
	allowed := max(millimetres*relativeTolerance, toleranceMillimetres) + roundingError
	return q.IsLength() && math.Abs(q.Millimetres-millimetres) <= allowed
}

// SameNumber reports whether the two have the same number, whatever their units.
func (q *Quantity) SameNumber(other *Quantity) bool {
	return q.Value == other.Value && q.Code == other.Code
}

// Shows reports whether q bears out a claimed quantity: a length in any unit of length, a bare number with any unit,
// and anything else with its own unit. What is known not to be a height never shows one.
func (q *Quantity) Shows(claimed *Quantity) bool {
	if claimed.IsLength() {
		return q.Measures(claimed.Millimetres) && (claimed.Axis != Height || q.Axis != NotHeight)
	}
	ohms := claimed.Unit == "ω" && (q.Unit == "ohm" || q.Unit == "ohms") // Pages spell Ω out.
	return q.SameNumber(claimed) && (claimed.Unit == "" || claimed.Unit == q.Unit || ohms)
}

// String returns the number and the unit as they were understood.
func (q *Quantity) String() string {
	number := q.Code
	if number == "" {
		number = strconv.FormatFloat(q.Value, 'g', 12, 64)
	}
	if q.Unit == "" {
		return number
	}
	return number + " " + q.Unit
}

// reader holds one text's tokens while the passes of Read give its numbers their meaning.
type reader struct {
	folded  folded
	tokens  tokens
	members []member
	chains  []chain
	found   []Quantity
}
