// Package passage finds quotes in a page's saved text: exactly, nearly, or by a few words. It uses no network, disk
// or clock, and its time is linear in the text.
package passage

import (
	"encoding/binary"
	"math"
	"math/bits"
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
	Saved string
	// normalised may return nil.
	folded, normalised func() *view
}

// NewPage prepares a page's saved text, which is folded when it is first searched.
func NewPage(saved string) *Page {
	return &Page{
		Saved:      saved,
		folded:     sync.OnceValue(func() *view { return rewrite(saved, 0, math.MaxInt, foldStep) }),
		normalised: sync.OnceValue(func() *view { return normalisedUnlessSwollen(saved) }),
	}
}

// contextBytes is how many bytes on either side of a span are read for what they make of its numbers.
const contextBytes = 512

// quantities returns those whose numbers or units touch span, as the page has them.
func (p *Page) quantities(span quantity.Span) []quantity.Quantity {
	from, to := p.boundary(span.Start-contextBytes), p.boundary(span.End+contextBytes)
	all := quantity.Read(p.Saved[from:to], "")
	touching := all[:0]
	for _, q := range all {
		if q.Move(from); q.Whole().Overlaps(span) {
			touching = append(touching, q)
		}
	}
	return touching
}

func (p *Page) boundary(offset int) int { return quantity.CharacterStart(p.Saved, offset) }

// Quote returns the text at span as a quote that passes: on one line, within the limits, and widened to whole words,
// numbers and units. It is shorter than MinQuote only if the page is.
func (p *Page) Quote(span quantity.Span) string {
	text, _ := p.quoteAt(span)
	return text
}

// quoteAt also returns the widened span, of which a long quote is only the start.
func (p *Page) quoteAt(span quantity.Span) (string, quantity.Span) {
	exact := span
	for _, q := range p.quantities(span) {
		if q.NumberAt.Overlaps(exact) || q.NumberAt.End <= exact.Start && exact.Start-q.NumberAt.End <= 1 {
			span = span.Join(q.Whole())
		}
	}
	span = quantity.Span{Start: p.startOfWord(span.Start), End: p.endOfWord(span.End)}
	for step := 1; utf8.RuneCountInString(Normalise(OneLine(p.Saved[span.Start:span.End]))) < MinQuote; step *= 2 {
		switch {
		case span.End < len(p.Saved):
			span.End = p.endOfWord(p.boundary(span.End + step + utf8.UTFMax))
		case span.Start > 0:
			span.Start = p.startOfWord(p.boundary(span.Start - step))
		default:
			return OneLine(p.Saved), p.trimmed(quantity.Span{End: len(p.Saved)})
		}
	}
	return clip(OneLine(p.Saved[span.Start:span.End])), p.trimmed(span)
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

// OneLine returns text as a judgement has it: trimmed, and with one space for each run of white space.
func OneLine(text string) string {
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

// Offset returns how many characters stand before a byte of the saved text, which is valid UTF-8.
func (p *Page) Offset(at int) int {
	// It takes away the bytes that continue a character, eight at a time: decoding is ten times slower.
	const topBits = 0x8080808080808080
	text, characters := p.Saved[:at], at
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64([]byte(text[:8]))
		characters -= bits.OnesCount64(word &^ (word << 1) & topBits)
	}
	for i := range len(text) {
		if !utf8.RuneStart(text[i]) {
			characters--
		}
	}
	return characters
}
