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
	"sync"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// Span is a range of bytes in the page's text.
type Span = quantity.Span

// Sheet is one page's reading. It is not safe for concurrent use.
type Sheet struct {
	shape shape.Shape
	saved string
	// text is the saved text with spaces in place of what is struck out or raised.
	text string

	memo memo
	// barren holds the steps from which a climb found no heading, in the window that is being read from the top down.
	barren map[farStep]bool
	grids  []*grid
	// parents holds, for each heading, the one that governs it, or -1.
	parents []int
	marks   map[shape.MarkKind][]Span
	// spoken is the convention of the page's language tag.
	spoken        quantity.Convention
	taggedEnglish bool
	// written is the convention that the page's numbers show, and title its title or main heading. Each is read once.
	written func() quantity.Convention
	title   func() Name
}

// New returns the reading of a page, whose shape may be zero. It reads no quantity yet.
func New(page shape.Page) *Sheet {
	s := &Sheet{shape: page.Shape, saved: page.Text, memo: newMemo()}
	s.spoken, s.taggedEnglish = quantity.ConventionOf(s.shape.Language), strings.HasPrefix(strings.ToLower(s.shape.Language), "en")
	s.written = sync.OnceValue(func() quantity.Convention { return quantity.ConventionIn(s.text[:s.declaredStart()]) })
	s.title = sync.OnceValue(s.readTitle)
	s.readMarks()
	s.readOutline()
	s.readGrids()
	return s
}

const (
	// stretchBytes of text are read at once, with contextBytes on either side for the labels of those at the edges.
	stretchBytes = 4096
	contextBytes = 768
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

// Measures yields, in order, the lengths, weights, volumes and powers that begin at or after an offset. It passes quickly
// over text that has none.
func (s *Sheet) Measures(from int) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		for n := from / stretchBytes; n*stretchBytes < len(s.text); n++ {
			for _, st := range s.stretchWith(quantity.Distance, n) {
				if st.Start >= from && st.Kind() != quantity.Other && !yield(st) {
					return
				}
			}
		}
	}
}

// stretchWith is stretch, but does not read one that plainly has no statement of a kind.
func (s *Sheet) stretchWith(kind quantity.Kind, n int) []*Statement {
	if kind != quantity.Other && !s.mayMeasure(n) {
		return nil
	}
	return s.stretch(n)
}

// mayMeasure reports whether the n-th stretch has digits, and a unit in it, near it, or over one of its tables.
func (s *Sheet) mayMeasure(n int) bool {
	return remembered(s.memo.sieved, n, func() bool {
		own := Span{Start: n * stretchBytes, End: (n + 1) * stretchBytes}.Clip(s.text)
		around := Span{Start: own.Start - contextBytes, End: own.End + contextBytes}.Clip(s.text)
		return quantity.HasDigit(s.text[own.Start:own.End]) && (s.gridAt(own.Start) != nil || quantity.MayMeasure(s.text[around.Start:around.End]))
	})
}

// stretch returns the statements that begin in the n-th stretch.
func (s *Sheet) stretch(n int) []*Statement {
	list, read := s.memo.stretches[n]
	if read {
		return list
	}
	if len(s.memo.stretches) == keptStretches {
		s.memo = newMemo()
	}
	start, end := n*stretchBytes, (n+1)*stretchBytes
	list = s.read(Span{Start: start - contextBytes, End: end + contextBytes}.Clip(s.text))
	from := func(offset int) int {
		return sort.Search(len(list), func(i int) bool { return list[i].Start >= offset })
	}
	s.memo.stretches[n] = list[from(start):from(end)]
	return s.memo.stretches[n]
}

// Words returns those of the page that lie in span, each as its sentence has it: a "not" outside the span still counts.
func (s *Sheet) Words(span Span) []quantity.Word {
	const sentenceBytes = 96
	around := Span{Start: span.Start - sentenceBytes, End: span.End + sentenceBytes}.Clip(s.text)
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
	around := Span{Start: place.Start - contextBytes, End: place.End + contextBytes}.Clip(s.text)
	setting := Setting{
		text: s.text[around.Start:around.End], lead: place.Start - around.Start, length: place.End - place.Start,
		heading: s.headingBefore(place.Start),
	}
	if s.gridAt(place.Start) != nil || s.gridAt(place.End) != nil {
		setting.offset = place.Start
	}
	return setting
}
