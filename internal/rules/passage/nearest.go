package passage

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
)

// Nearest returns the passage most like a quote. One pass over the page finds the few stretches that share
// the most letter groups with the quote, and only those are aligned with it.
func (p *Page) Nearest(quote string) quantity.Span {
	quote = Fold(quote)
	wanted := []rune(quote)
	best := alignment{score: -1}
	for _, s := range likeliest(p.folded().text, quote) {
		// There is room for the words that the quote has dropped.
		slack := len(wanted)/2 + 60
		from := stepBack(p.folded().text, s.end, len(wanted)+slack)
		text := p.folded().text[from:stepOn(p.folded().text, s.end, slack)]
		if a := align(wanted, text); a.score > best.score {
			best = a
			best.start = stepBack(p.folded().text, from+a.start, a.missedBefore)
			best.end = stepOn(p.folded().text, from+a.end, a.missedAfter)
		}
	}
	return p.folded().around(best.start, best.end-best.start)
}

// stepBack and stepOn move an offset by a number of characters, within the text.
func stepBack(text string, at, chars int) int {
	for ; chars > 0 && at > 0; chars-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return at
}

func stepOn(text string, at, chars int) int {
	for ; chars > 0 && at < len(text); chars-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

const gramBits = 15

// grams hashes the last three letters or digits, or the last two where a character is a word. Case, spaces and
// punctuation are passed over, since that is where honest quotes go wrong.
type grams struct{ first, second uint32 }

func (g *grams) next(r rune) (hash uint16, counts bool) {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9':
		r |= 0x20
	case r < 'À', r == '×', '\u2000' <= r && r <= '\u303f', r == '\uFEFF':
		return 0, false
	case r > '\u303f':
		g.first = 0
	default:
		r = unicode.ToLower(r)
	}
	hash = uint16((g.first*0x9e3779b1 + g.second*0x85ebca77 + uint32(r)*0xc2b2ae3d) >> (32 - gramBits))
	g.first, g.second = g.second, uint32(r)
	return hash, true
}

// stretch is a quote's length of text that ends at end, and how many of the quote's grams it has.
type stretch struct{ end, shared int }

const maxStretches = 4

// likeliest returns the best stretches of text, best and earliest first. There is always one.
func likeliest(text, quote string) []stretch {
	lacking := new([1 << gramBits]int16)
	var window []uint16
	var g grams
	for _, r := range quote {
		if hash, counts := g.next(r); counts {
			lacking[hash]++
			window = append(window, 0)
		}
	}
	if len(window) == 0 {
		return []stretch{{}}
	}
	lacking[0] -= int16(len(window))
	var best []stretch
	var peak stretch
	keep := func() {
		if len(best) < maxStretches || peak.shared > best[len(best)-1].shared {
			best = append(best, peak)
			slices.SortStableFunc(best, func(a, b stretch) int { return cmp.Compare(b.shared, a.shared) })
			best = best[:min(len(best), maxStretches)]
		}
		peak = stretch{}
	}
	shared, slot := 0, 0
	for at, r := range text {
		hash, counts := g.next(r)
		if !counts {
			continue
		}
		if lacking[window[slot]]++; lacking[window[slot]] > 0 {
			shared--
		}
		if lacking[hash]--; lacking[hash] >= 0 {
			shared++
		}
		if window[slot] = hash; shared > peak.shared || peak.end == 0 {
			peak = stretch{end: at, shared: shared}
		}
		if slot++; slot == len(window) {
			slot = 0
			keep()
		}
	}
	keep()
	// Aligning costs the square of the quote's length, so it is spent only on close rivals.
	floor := best[0].shared - best[0].shared/8 - 2
	return slices.DeleteFunc(best, func(s stretch) bool { return s.shared < floor })
}
