package passage

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
)

const (
	// MaxWords is the most that one search has.
	MaxWords = 16
	// WordScore is what each of them adds to a Match.
	WordScore = 4
)

const (
	// nearBytes is how close words must be to count as one passage.
	nearBytes = 160
	// The characters shown before a passage's first word and after its last. Values follow their names.
	charsBefore = 60
	charsAfter  = 140
	// charsOfRow is how far it reaches to take in the start of its first line.
	charsOfRow  = 160
	mostMatches = 256
)

// Words returns the distinct words of a search, as Find compares them.
func Words(search string) []string {
	var words []string
	for word := range strings.FieldsSeq(Normalise(search)) {
		word = searchable(cmp.Or(Fold(word), word))
		if bare := strings.Trim(word, `,;:"`); bare != "" {
			word = bare
		}
		if len(words) <= MaxWords && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// searchable folds case, where that keeps the character's size and so every offset.
func searchable(text string) string {
	lowered := []byte(text)
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c < utf8.RuneSelf:
			if c-'A' <= 'Z'-'A' {
				lowered[at] = c | 0x20
			}
		case isIdeographAt(text, at):
			at += len("字") - 1
		default:
			r, size := utf8.DecodeRuneInString(text[at:])
			if lower := unicode.ToLower(r); utf8.RuneLen(lower) == size {
				utf8.EncodeRune(lowered[at:], lower)
			}
			at += size - 1
		}
	}
	return string(lowered)
}

// hit is a word at an offset of the folded text, and then the passage that begins with it.
type hit struct {
	start, end int
	words      uint32
	score      int
	isPhrase   bool
}

// Match is a place that has some of a search's words close together.
type Match struct {
	quantity.Span
	// Score is WordScore for each of the words, and a little more for the whole phrase and for a number.
	Score int
	// IsPhrase is set if it has several words, and all as they were typed.
	IsPhrase bool
}

// Find returns the best places of any of the words, which are at most MaxWords and come from Words. The highest score
// comes first, then the earlier place.
func (p *Page) Find(words []string) []Match {
	text := searchable(p.folded().text)
	hits := findWords(text, words)
	phrase := strings.Join(words, " ")
	for i := range hits {
		h := &hits[i]
		for _, later := range hits[i+1:] {
			if later.start > h.start+nearBytes {
				break
			}
			if h.words&later.words == 0 {
				h.words, h.end = h.words|later.words, max(h.end, later.end)
			}
		}
		h.score = WordScore * bits.OnesCount32(h.words)
		if h.isPhrase = len(words) > 1 && strings.HasPrefix(text[h.start:], phrase); h.isPhrase {
			h.score += 2
		}
		if strings.ContainsAny(text[h.start:min(h.end+nearBytes/4, len(text))], "0123456789") {
			h.score++
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })

	matches := make([]Match, min(len(hits), mostMatches))
	for i, h := range hits[:len(matches)] {
		matches[i] = Match{Span: p.folded().around(h.start, h.end-h.start), Score: h.score, IsPhrase: h.isPhrase}
	}
	return matches
}

// Passage returns the text around a match, which can be pasted as a quote, and where it stands. It is whole lines, with
// the tabs between their cells, unless they are too long for a quote.
func (p *Page) Passage(match quantity.Span) (string, quantity.Span) {
	span := quantity.Span{Start: stepBack(p.Saved, match.Start, charsBefore), End: stepOn(p.Saved, match.End, charsAfter)}
	row := quantity.Span{Start: stepBack(p.Saved, match.Start, charsOfRow), End: stepOn(p.Saved, match.End, charsOfRow+charsBefore)}
	if at := strings.IndexByte(p.Saved[span.Start:match.Start], '\n'); at >= 0 && span.Start > 0 {
		span.Start += at + 1
	} else if at := strings.LastIndexByte(p.Saved[row.Start:span.Start], '\n'); at >= 0 || row.Start == 0 {
		span.Start = row.Start + at + 1
	}
	if at := strings.LastIndexByte(p.Saved[match.End:span.End], '\n'); at > charsAfter/4 && span.End < len(p.Saved) {
		span.End = match.End + at
	} else if at := strings.IndexByte(p.Saved[span.End:row.End], '\n'); at >= 0 {
		span.End += at
	} else if row.End == len(p.Saved) {
		span.End = row.End
	}
	quote, span := p.quoteAt(span)
	if text := p.Saved[span.Start:span.End]; utf8.RuneCountInString(text) <= MaxQuote && Fold(text) == Fold(quote) {
		return text, span
	}
	return quote, span
}

// findWords returns the words' occurrences in order, leaving out those close behind one of the same word.
func findWords(text string, words []string) []hit {
	var hits []hit
	for i, word := range words {
		for from := 0; from < len(text); from += max(len(word), nearBytes/2) {
			skipped := strings.Index(text[from:], word)
			if skipped < 0 {
				break
			}
			from += skipped
			hits = append(hits, hit{start: from, end: from + len(word), words: 1 << i})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.start, b.start) })
	return hits
}
