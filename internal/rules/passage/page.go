// Package passage finds quotes in a page's saved text: exactly, nearly, or by a few words. It uses no network, disk
// or clock, and its time is linear in the text.
package passage

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
)

// The length of a quote in characters: at least MinQuote when normalised, and at most MaxQuote as it is written.
const (
	MinQuote = 8
	MaxQuote = 500
)

// Page is a page's text, both as saved and folded. Spans are in the saved text.
type Page struct {
	Saved  string
	folded func() *view
}

// NewPage prepares a page's saved text, which is folded when it is first searched.
func NewPage(saved string) *Page {
	return &Page{Saved: saved, folded: sync.OnceValue(func() *view { return rewrite(saved, 0, math.MaxInt, foldStep) })}
}

// Context is how many bytes on either side of a span are read for what they make of its numbers.
const Context = 512

// Quantities returns those whose numbers or units touch span, as the page has them.
func (p *Page) Quantities(span quantity.Span) []quantity.Quantity {
	window := p.Surroundings(span)
	all := quantity.Read(p.Saved[window.Start:window.End], "")
	touching := all[:0]
	for _, q := range all {
		if q.Move(window.Start); q.Whole().Overlaps(span) {
			touching = append(touching, q)
		}
	}
	return touching
}

// Surroundings returns span with its Context.
func (p *Page) Surroundings(span quantity.Span) quantity.Span {
	return quantity.Span{Start: p.boundary(span.Start - Context), End: p.boundary(span.End + Context)}
}

// boundary returns the start of the character at offset, within the text.
func (p *Page) boundary(offset int) int {
	offset = min(max(offset, 0), len(p.Saved))
	for offset > 0 && offset < len(p.Saved) && !utf8.RuneStart(p.Saved[offset]) {
		offset--
	}
	return offset
}

// Quote returns the text at span as a quote that passes: on one line, within the limits, and widened to whole words,
// numbers and units. It is shorter than MinQuote only if the page is.
func (p *Page) Quote(span quantity.Span) string {
	text, _ := p.quoteAt(span)
	return text
}

// quoteAt also returns the widened span, of which a long quote is only the start.
func (p *Page) quoteAt(span quantity.Span) (string, quantity.Span) {
	exact := span
	for _, q := range p.Quantities(span) {
		if q.NumberAt.Overlaps(exact) || q.NumberAt.End <= exact.Start && exact.Start-q.NumberAt.End <= 1 {
			span = span.Join(q.Whole())
		}
	}
	span = quantity.Span{Start: p.startOfWord(span.Start), End: p.endOfWord(span.End)}
	for step := 1; utf8.RuneCountInString(Normalise(oneLine(p.Saved[span.Start:span.End]))) < MinQuote; step *= 2 {
		switch {
		case span.End < len(p.Saved):
			span.End = p.endOfWord(p.boundary(span.End + step + utf8.UTFMax))
		case span.Start > 0:
			span.Start = p.startOfWord(p.boundary(span.Start - step))
		default:
			return oneLine(p.Saved), p.trimmed(quantity.Span{End: len(p.Saved)})
		}
	}
	return clip(oneLine(p.Saved[span.Start:span.End])), p.trimmed(span)
}

func (p *Page) trimmed(span quantity.Span) quantity.Span {
	span.Start = span.End - len(strings.TrimLeftFunc(p.Saved[span.Start:span.End], isPadding))
	span.End = span.Start + len(strings.TrimRightFunc(p.Saved[span.Start:span.End], isPadding))
	return span
}

// longestWord bounds the widening of a passage, in characters.
const longestWord = 24

func (p *Page) startOfWord(at int) int {
	for steps := 0; at > 0 && at < len(p.Saved); steps++ {
		before, size := utf8.DecodeLastRuneInString(p.Saved[:at])
		r, _ := utf8.DecodeRuneInString(p.Saved[at:])
		if !characterOf(r).combines && (steps >= longestWord || !inWord(before) || !inWord(r)) {
			break
		}
		at -= size
	}
	return at
}

func (p *Page) endOfWord(at int) int {
	for range longestWord {
		before, _ := utf8.DecodeLastRuneInString(p.Saved[:at])
		r, size := utf8.DecodeRuneInString(p.Saved[at:])
		if !inWord(before) || !inWord(r) {
			break
		}
		at += size
	}
	return endOfCluster(p.Saved, at)
}

// inWord leaves out the scripts that put no space between words.
func inWord(r rune) bool {
	return r < '\u2000' && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}

// isPadding is what is trimmed from a judgement's strings.
func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.TrimFunc(text, isPadding)), " ")
}

// clip cuts text to MaxQuote characters, at a space if one is near, and never before a combining character.
func clip(text string) string {
	chars := []rune(text)
	if len(chars) <= MaxQuote {
		return text
	}
	end := MaxQuote
	for end > MinQuote && (characterOf(chars[end]).combines || end > MaxQuote-longestWord && inWord(chars[end]) && inWord(chars[end-1])) {
		end--
	}
	return strings.TrimFunc(string(chars[:end]), isPadding)
}
