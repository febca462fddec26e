package sheet

import "example.com/refleet/internal/rules/quantity"

// memo holds what has been read of a page. All of it can be read again, so it is let go when it has grown.
type memo struct {
	stretches map[int][]*Statement
	// sieved says of a stretch whether it may have a measure.
	sieved map[int]bool
	// phrases and words are filed by their text, since a page repeats its labels.
	phrases map[string]*quantity.Phrase
	words   map[string][]string
	models  map[model][]string
	owners  map[ownerKey]Owner
}

type ownerKey struct {
	of   *Statement
	name string
}

// keptStretches bounds the memory of a walk over a long page.
const keptStretches = 64

func newMemo() memo {
	return memo{map[int][]*Statement{}, map[int]bool{}, map[string]*quantity.Phrase{}, map[string][]string{}, map[model][]string{}, map[ownerKey]Owner{}}
}

// remembered returns what known has for key, and reads it first if there is nothing.
func remembered[K comparable, V any](known map[K]V, key K, read func() V) V {
	value, isKnown := known[key]
	if !isKnown {
		value = read()
		known[key] = value
	}
	return value
}

// phrase reads a heading, a line or a cell.
func (s *Sheet) phrase(span Span) *quantity.Phrase { return s.phraseOf(s.head(span)) }

func (s *Sheet) phraseOf(text string) *quantity.Phrase {
	return remembered(s.memo.phrases, text, func() *quantity.Phrase { return new(quantity.ReadPhrase(text, s.shape.Language)) })
}

// wordsAt returns those of a heading, as a name's are compared with them.
func (s *Sheet) wordsAt(span Span) []string {
	return remembered(s.memo.words, s.head(span), func() []string { return quantity.Names(s.Shown(span)) })
}
