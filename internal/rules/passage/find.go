package passage

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/tasks/evidence"
)

// The limits of Find.
const (
	MaxPassages = 10
	MaxWords    = 16
)

const (
	// nearBytes is how close words must be to count as one passage.
	nearBytes = 160
	// The characters shown before a passage's first word and after its last. Values follow their names.
	charsBefore = 60
	charsAfter  = 140
)

// Words returns the distinct words of a search, as Find compares them.
func Words(search string) []string {
	var words []string
	for word := range strings.FieldsSeq(Normalise(search)) {
		word = strings.Map(searchable, cmp.Or(Fold(word), word))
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
func searchable(r rune) rune {
	if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
		return lower
	}
	return r
}

// hit is a word at an offset of the folded text, and then the passage that begins with it.
type hit struct {
	start, end int
	words      uint32
	score      int
}

// Find returns up to MaxPassages passages around any of the words, which are at most MaxWords and come from Words.
// Those with more of the words come first, then those with a number, then the earlier ones.
func (p *Page) Find(words []string) []evidence.Passage {
	text := strings.Map(searchable, p.folded.text)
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
		h.score = 4 * bits.OnesCount32(h.words)
		if strings.HasPrefix(text[h.start:], phrase) {
			h.score += 2
		}
		if strings.ContainsAny(text[h.start:min(h.end+nearBytes/4, len(text))], "0123456789") {
			h.score++
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })

	passages := []evidence.Passage{}
	var shown []quantity.Span
	for _, h := range hits {
		if len(passages) == MaxPassages {
			break
		}
		if slices.ContainsFunc(shown, quantity.Span{Start: h.start, End: h.end}.Overlaps) {
			continue
		}
		start, end := stepBack(p.folded.text, h.start, charsBefore), stepOn(p.folded.text, h.end, charsAfter)
		shown = append(shown, quantity.Span{Start: start, End: end})
		quote, at := p.quoteAt(p.folded.around(start, end-start))
		passages = append(passages, evidence.Passage{Text: quote, Offset: utf8.RuneCountInString(p.Saved[:at])})
	}
	return passages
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
