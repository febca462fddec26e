// Package quantity reads the numbers in a text, each with its unit and with the axis that the words beside it give, as spec
// sheets write them. What a page's headings and tables add is the work of package sheet.
//
// The words of each language are in words/. It uses no network, disk or clock.
//
// It takes text as it was saved, because normalising loses what tells 1½ from 11/2, 1，200 from 1,200, and the end of
// a row from a space.
package quantity

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Kind is what a unit measures.
type Kind uint8

// The kinds whose units convert, and Other.
const (
	Other Kind = iota
	Distance
	Weight
	Volume
	Power
)

// Quantity is one whole number and its unit.
type Quantity struct {
	Value float64
	// Or is the other reading of a number that is ambiguous, and otherwise 0. Such a number proves neither.
	Or float64
	// Written is the number as the text has it. Code replaces Value for digits that are not one number, such as 1.2.3.
	Written, Code string
	// Unit is a known unit's symbol, or any word in lower case: in "2 speakers" it is "speakers". It may be empty.
	Unit string
	// Currency is the symbol that stands before the number.
	Currency string
	// Amount is in millimetres, grams, millilitres or watts, by Kind.
	Amount float64
	Kind   Kind
	Axis   Axis
	// Tolerance is set for the 2 of 215 ± 2.
	Tolerance bool

	// Chain numbers the sizes of a text, such as 118 × 215 mm. A number on its own is a chain of one place. A range, and
	// a length or a size that is given again in another unit, share their places.
	Chain, Place, Places int
	// Column counts from 1 along a row that has lost its cells, "Width 120 mm 280 mm", and is otherwise 0.
	Column int
	// NumberAt, UnitAt and LabelAt are where they stand. The unit may be a whole chain's; one in a heading has no span.
	NumberAt, UnitAt, LabelAt Span
	// End is where its place ends, with the unit and any label that follow.
	End int
}

// Read returns the quantities of text in order. language is the text's tag, if it is known. Time and memory are
// linear in the text.
func Read(text, language string) []Quantity {
	r := newReader(text, language, nearDigits(text)...)
	defer readers.Put(r)
	r.readMembers()
	r.labelMembers()
	r.readChains()
	r.readTogether(initial)
	if slices.ContainsFunc(r.members, func(m member) bool { return m.labelled() && m.label.is(breadth) }) {
		r.readTogether(noun)
	}
	r.describeChains()
	return r.found
}

// Chains yields the quantities of each chain.
func Chains(list []Quantity) iter.Seq[[]Quantity] {
	return func(yield func([]Quantity) bool) {
		for len(list) > 0 {
			n := 1
			for n < len(list) && list[n].Chain == list[0].Chain {
				n++
			}
			if !yield(list[:n:n]) {
				return
			}
			list = list[n:]
		}
	}
}

// reader holds one text's tokens while the passes of Read give its numbers their meaning.
type reader struct {
	language string
	folded   folded
	tokens   tokens
	members  []member
	chains   []chain
	found    []Quantity
}

// readers keeps working memory, which is many times the text, from one stretch of a page to the next.
var readers = sync.Pool{New: func() any { return new(reader) }}

// newReader returns a reader from the pool, with the tokens of text, or only of some parts of it.
func newReader(text, language string, parts ...Span) *reader {
	r := readers.Get().(*reader)
	r.language = language
	r.folded.fold(text, parts...)
	r.tokens = joinLegends(joinLabels(joinTerms(tokenize(&r.folded, r.tokens[:0]))), language)
	return r
}

// IsLength reports whether q has a unit of length.
func (q *Quantity) IsLength() bool { return q.Kind == Distance }

// HasKnownUnit reports whether q's unit is a unit of measure, and not just the next word.
func (q *Quantity) HasKnownUnit() bool { return q.Kind != Other || lookUp(q.Unit).is(measure|length) }

// Whole returns the span that a quote must hold to show q's number, and its unit unless that is in a heading.
func (q *Quantity) Whole() Span {
	if q.UnitAt == (Span{}) {
		return q.NumberAt
	}
	return q.NumberAt.Join(q.UnitAt)
}

// Move makes q's spans count from an earlier start.
func (q *Quantity) Move(by int) {
	for _, span := range []*Span{&q.NumberAt, &q.UnitAt, &q.LabelAt} {
		if *span != (Span{}) {
			span.Start, span.End = span.Start+by, span.End+by
		}
	}
	q.End += by
}

const (
	// A claimed length may be this far from the one in the text: whichever is more.
	lengthTolerance      = 0.002
	toleranceMillimetres = 0.05
	// conversionTolerance is for a weight, a volume or a power that is claimed in another unit.
	conversionTolerance = 0.01
	roundingError       = 1e-9
)

// Measures reports whether q is the claimed length, within the tolerance.
func (q *Quantity) Measures(millimetres float64) bool {
	allowed := max(millimetres*lengthTolerance, toleranceMillimetres) + roundingError
	return q.IsLength() && q.Or == 0 && math.Abs(q.Amount-millimetres) <= allowed
}

// Shows reports whether q bears out a claimed quantity, axes aside: one of a Kind in any unit of that kind, a bare
// number with any unit, and anything else with its own. A number that is copied as it is written means what q means.
func (q *Quantity) Shows(claimed *Quantity) bool {
	copied := q.Written == claimed.Written && q.Value < 0 == (claimed.Value < 0)
	same := copied || q.Or == 0 && math.Abs(q.Value-claimed.Value) <= roundingError && q.Code == claimed.Code
	money := claimed.Currency
	if money == "" && lookUp(claimed.Unit).is(currency) {
		money = claimed.Unit
	}
	switch {
	case money != "":
		return same && (money == q.Currency || money == q.Unit)
	case claimed.IsLength():
		return q.Measures(claimed.Amount) || copied && q.IsLength() && q.Unit == claimed.Unit
	case claimed.Unit == "" || claimed.Unit == q.Unit:
		return same
	case claimed.Kind != Other:
		return q.Kind == claimed.Kind && q.Or == 0 && math.Abs(q.Amount-claimed.Amount) <= conversionTolerance*q.Amount+roundingError
	}
	return same && q.mayCount(claimed)
}

// mayCount reports whether q may count what the word after a claimed number names: "Speakers: 2" shows "2 speakers".
func (q *Quantity) mayCount(claimed *Quantity) bool {
	bare := q.Unit == "" || lookUp(q.Unit).is(joiner|linkWord|conjunction) || strings.TrimSuffix(q.Unit, "s") == strings.TrimSuffix(claimed.Unit, "s")
	return bare && !claimed.HasKnownUnit() && !q.HasKnownUnit()
}

// String returns the number and the unit as they were understood.
func (q *Quantity) String() string {
	number := q.Code
	if q.Or != 0 {
		number = q.Written
	} else if number == "" {
		number = strconv.FormatFloat(q.Value, 'g', 12, 64)
	}
	if q.Unit == "" {
		return q.Currency + number
	}
	return q.Currency + number + " " + q.Unit
}
