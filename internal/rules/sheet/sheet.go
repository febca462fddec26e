// Package sheet reads a page as a spec sheet: each quantity with its axis, its label, what it is of, and the model that
// it belongs to. It uses no network, disk or clock.
//
// A page is read a stretch at a time, when a stretch is first asked for. The stretches depend on the page alone, so a
// statement is the same whether it is reached from a quote or from a walk over the whole page.
package sheet

import (
	"iter"
	"sort"
	"strings"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// Span is a range of bytes in the page's text.
type Span = quantity.Span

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

// IsChain reports whether the statement has several sides.
func (st *Statement) IsChain() bool { return st.Quantities[0].Places > 1 }

// IsPlain reports whether no word near st makes it anything but the product's.
func (st *Statement) IsPlain() bool { return st.about.isPlain() }

// LabelOf returns the page's own words for one of st's quantities: st's label, with the one that only it has.
func (s *Sheet) LabelOf(st *Statement, q *quantity.Quantity) string {
	own := s.shown(q.LabelAt)
	switch first := st.Quantities[0].LabelAt; {
	case own == "" || st.LabelAt.Holds(q.LabelAt) || !q.IsLength():
		return st.Label
	case first != (Span{}) && st.LabelAt.Holds(first):
		return strings.TrimSpace(s.shown(Span{Start: st.LabelAt.Start, End: first.Start}) + " " + own)
	}
	return strings.TrimSpace(st.Label + " " + own)
}

// Within returns those of st's quantities whose numbers overlap span.
func (st *Statement) Within(span Span) []quantity.Quantity {
	list := st.Quantities
	list = list[sort.Search(len(list), func(i int) bool { return list[i].NumberAt.End > span.Start }):]
	return list[:sort.Search(len(list), func(i int) bool { return list[i].NumberAt.Start >= span.End })]
}

// Sheet is one page's reading. It is not safe for concurrent use.
type Sheet struct {
	shape shape.Shape
	saved string
	// text is the saved text with spaces in place of what is struck out or raised.
	text string

	stretches map[int][]*Statement
	phrases   map[Span]*quantity.Phrase
	// barren holds the steps from which a climb found no heading, in the window that is being read from the top down.
	barren map[farStep]bool
	grids  []*grid
	// parents holds, for each heading, the one that governs it, or -1.
	parents []int
	marks   map[shape.MarkKind][]Span
	// convention is the one that the page's numbers show, once it has been needed.
	convention *quantity.Convention
	title      *Name
}

// New returns the reading of a page, whose shape may be zero. It reads no quantity yet.
func New(page shape.Page) *Sheet {
	s := &Sheet{shape: page.Shape, saved: page.Text, stretches: map[int][]*Statement{}, phrases: map[Span]*quantity.Phrase{}}
	s.readMarks()
	s.readOutline()
	s.readGrids()
	return s
}

const (
	// stretchBytes of text are read at once, with contextBytes on either side for the labels of those at the edges.
	stretchBytes = 4096
	contextBytes = 768
	// keptStretches bounds the memory of a walk over a long page.
	keptStretches = 64
)

// Statements yields, in order, those that overlap span.
func (s *Sheet) Statements(span Span) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		last := (min(span.End, len(s.text)) - 1) / stretchBytes
		for n := max(span.Start-contextBytes, 0) / stretchBytes; n <= last; n++ {
			list := s.stretch(n)
			for _, st := range list[sort.Search(len(list), func(i int) bool { return list[i].End > span.Start }):] {
				if st.Start >= span.End || !yield(st) {
					return
				}
			}
		}
	}
}

// Measures yields, in order, the page's lengths, weights, volumes and powers. It passes quickly over text that has none.
func (s *Sheet) Measures() iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		for n := 0; n*stretchBytes < len(s.text); n++ {
			if own := s.clip(Span{Start: n * stretchBytes, End: (n + 1) * stretchBytes}); !s.mayMeasure(own) {
				continue
			}
			for _, st := range s.stretch(n) {
				if st.Kind() != quantity.Other && !yield(st) {
					return
				}
			}
		}
	}
}

// mayMeasure reports whether a stretch has digits, and a unit in it, near it, or over one of its tables.
func (s *Sheet) mayMeasure(own Span) bool {
	if !hasDigit(s.text[own.Start:own.End]) {
		return false
	}
	around := s.clip(Span{Start: own.Start - contextBytes, End: own.End + contextBytes})
	return s.gridAt(own.Start) != nil || quantity.MayMeasure(s.text[around.Start:around.End])
}

// stretch returns the statements that begin in the n-th stretch.
func (s *Sheet) stretch(n int) []*Statement {
	list, read := s.stretches[n]
	if read {
		return list
	}
	if len(s.stretches) == keptStretches {
		clear(s.stretches)
		clear(s.phrases)
	}
	start, end := n*stretchBytes, (n+1)*stretchBytes
	list = s.read(s.clip(Span{Start: start - contextBytes, End: end + contextBytes}))
	from := func(offset int) int {
		return sort.Search(len(list), func(i int) bool { return list[i].Start >= offset })
	}
	s.stretches[n] = list[from(start):from(end)]
	return s.stretches[n]
}

// clip returns span within the text, and between its characters.
func (s *Sheet) clip(span Span) Span {
	boundary := func(at int) int {
		at = min(max(at, 0), len(s.text))
		for at > 0 && at < len(s.text) && !utf8.RuneStart(s.text[at]) {
			at--
		}
		return at
	}
	return Span{Start: boundary(span.Start), End: boundary(span.End)}
}

// Words returns those of the page that lie in span, each as its sentence has it: a "not" outside the span still counts.
func (s *Sheet) Words(span Span) []quantity.Word {
	const sentenceBytes = 96
	around := s.clip(Span{Start: span.Start - sentenceBytes, End: span.End + sentenceBytes})
	all := quantity.Words(s.text[around.Start:around.End])
	inside := all[:0]
	for _, w := range all {
		w.At = Span{Start: w.At.Start + around.Start, End: w.At.End + around.Start}
		if span.Holds(w.At) || w.Unspaced && span.Overlaps(w.At) {
			inside = append(inside, w)
		}
	}
	return inside
}

// Setting is comparable, and equal for two places that read alike.
type Setting struct {
	text         string
	lead, length int
	heading      int
	// offset is the place's own, where its text does not tell all.
	offset int
}

// SettingOf lets a caller skip the places of a quote that a page repeats with all that surrounds it.
func (s *Sheet) SettingOf(place Span) Setting {
	around := s.clip(Span{Start: place.Start - contextBytes, End: place.End + contextBytes})
	setting := Setting{
		text: s.text[around.Start:around.End], lead: place.Start - around.Start, length: place.End - place.Start,
		heading: s.headingBefore(place.Start),
	}
	if s.gridAt(place.Start) != nil || s.gridAt(place.End) != nil {
		setting.offset = place.Start
	}
	return setting
}
