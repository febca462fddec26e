package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// A passage has up to this many characters, and this many lines, on either side of its quote.
const (
	contextLength = 110
	contextLines  = 2
)

// excerpt is a quote where it stands, as the page has it and not as the agent typed it. Without a Table, all is in Before.
type excerpt struct {
	Before stretch
	Table  *table
	After  stretch
}

// stretch is a piece of saved text in three parts, any of which may be empty.
type stretch struct{ Before, Quote, After []run }

// run is text that is all set in one way.
type run struct {
	Text           string
	Figure, Struck bool
}

// marking is a page with the place of a quote, and those of the figures in it that proved a claim.
type marking struct {
	shape.Page
	quote   shape.Span
	figures []shape.Span
}

// markingOf turns a proof's characters into bytes. A place that is not in the text becomes an empty one at its end.
func markingOf(page shape.Page, proof *evidence.Proof) marking {
	skip := func(from, characters int) int {
		for ; characters > 0 && from < len(page.Text); characters-- {
			_, size := utf8.DecodeRuneInString(page.Text[from:])
			from += size
		}
		return from
	}
	m := marking{Page: page}
	m.quote.Start = skip(0, proof.Offset)
	m.quote.End = skip(m.quote.Start, proof.Length)
	for _, figure := range proof.Figures {
		into := figure.Offset - proof.Offset
		m.figures = append(m.figures, shape.Span{Start: skip(m.quote.Start, into), End: skip(m.quote.Start, into+figure.Length)})
	}
	return m
}

func (m marking) excerpt() *excerpt {
	grid := m.grid()
	if grid == nil {
		return &excerpt{Before: m.around(shape.Span{End: len(m.Text)})}
	}
	e := &excerpt{Table: m.table(grid)}
	if m.quote.Start < grid.Start {
		e.Before = m.around(shape.Span{End: grid.Start})
	}
	if m.quote.End > grid.End {
		e.After = m.around(shape.Span{Start: grid.End, End: len(m.Text)})
	}
	return e
}

func overlap(a, b shape.Span) bool { return max(a.Start, b.Start) < min(a.End, b.End) }

func (m marking) hasFigure(span shape.Span) bool {
	return slices.ContainsFunc(m.figures, func(figure shape.Span) bool { return overlap(figure, span) })
}

// around returns what bounds have of the quote, with its context. If they have none of it, that is their start.
func (m marking) around(bounds shape.Span) stretch {
	text := m.Text[bounds.Start:bounds.End]
	bounds.End = bounds.Start + len(strings.TrimRight(text, "\n\t"))
	bounds.Start = min(bounds.End, bounds.Start+len(text)-len(strings.TrimLeft(text, "\n\t")))
	at := shape.Span{Start: bounds.Start, End: bounds.Start}
	if overlap(bounds, m.quote) {
		at = shape.Span{Start: max(bounds.Start, m.quote.Start), End: min(bounds.End, m.quote.End)}
	}
	before, cutBefore := reach(m.Text[bounds.Start:at.Start], true)
	after, cutAfter := reach(m.Text[at.End:bounds.End], false)
	s := stretch{Before: m.runs(at.Start-before, at.Start), Quote: m.runs(at.Start, at.End), After: m.runs(at.End, at.End+after)}
	if cutBefore {
		s.Before = slices.Insert(s.Before, 0, run{Text: "…"})
	}
	if cutAfter {
		s.After = append(s.After, run{Text: "…"})
	}
	return s
}

// runs cuts a piece of the text wherever a figure or struck text begins or ends.
func (m marking) runs(start, end int) (runs []run) {
	var struck []shape.Span
	for _, mark := range m.Shape.Marks {
		if mark.Kind == shape.Struck && overlap(mark.Span, shape.Span{Start: start, End: end}) {
			struck = append(struck, mark.Span)
		}
	}
	cuts := []int{start, end}
	for _, span := range slices.Concat(struck, m.figures) {
		cuts = append(cuts, min(max(span.Start, start), end), min(max(span.End, start), end))
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i, cut := range cuts[1:] {
		span := shape.Span{Start: cuts[i], End: cut}
		runs = append(runs, run{
			// White space that was folded away can make the page's spelling of a quote any length. A copy lets the page go.
			Text:   strings.Clone(document.Shorten(m.Text[span.Start:span.End], 4*passage.MaxQuote)),
			Figure: m.hasFigure(span), Struck: slices.ContainsFunc(struck, func(other shape.Span) bool { return overlap(other, span) }),
		})
	}
	return runs
}

// reach returns how many bytes to show of the text that leads away from a quote: whole lines if they fit, or else whole
// words. cut says that they end within a line.
func reach(text string, backwards bool) (length int, cut bool) {
	lines, lineEnd, wordEnd, wordEndAt := 0, 0, 0, 0
	for characters := 0; length < len(text); characters++ {
		r, size := utf8.DecodeRuneInString(text[length:])
		if backwards {
			r, size = utf8.DecodeLastRuneInString(text[:len(text)-length])
		}
		switch {
		case characters == contextLength && lines > 1:
			return lineEnd, false
		case characters == contextLength && wordEndAt > contextLength*3/4:
			return wordEnd, true
		case characters == contextLength:
			return length, true
		case r == '\n' && lines == contextLines:
			return length, false
		case r == '\n':
			lines, lineEnd, wordEnd, wordEndAt = lines+1, length, length, characters
		case r == ' ':
			wordEnd, wordEndAt = length, characters
		}
		length += size
	}
	return length, false
}
