package quantity

import (
	"cmp"
	"slices"
	"strings"
)

// Lead is the words that introduce a quantity on its line.
type Lead struct {
	Phrase
	// At is where they stand, and is empty if there are none.
	At Span
	// Colon is set if a colon follows them. Loose is set if only a comma does, as in "Sofa, 180 x 70 cm".
	Colon, Loose bool
	// Attached is set if the name or the thing is part of an axis's label, as in "Seat height" and not in "Seat: height".
	Attached bool
	// Prose is set if they run on into the quantity as a sentence does, and so are no entry's name.
	Prose bool
	// Added is set if they begin with a word such as "and", and so go on to something new.
	Added bool
	// Verb is set if they end in one such as "is", and so name what is measured. After an Article the name follows the quantity.
	Verb, Article bool
}

// looseWords is the most that a name before a comma may have.
const looseWords = 6

// ReadBefore reads the end of the text that comes before a quantity.
func ReadBefore(text, language string) Lead {
	if strings.TrimSpace(text) == "" {
		return Lead{}
	}
	r := newReader(text, language)
	defer readers.Put(r)
	ts := r.tokens
	start := ts.clauseStart(len(ts))
	from := ts.fieldStart(start, len(ts))
	lead := Lead{Phrase: ts[from:].phrase(language)}
	names := func(p *Phrase) bool { return p.Unknown > 0 || p.Thing != NoThing }
	lead.Attached = names(&lead.Phrase) && len(lead.Axes) == 1
	// In "Package: size: 10 cm" the first label still holds. In "Colour: red Size: 10 cm" it does not.
	for from > start {
		earlier := ts.fieldStart(start, from)
		if p := ts[earlier:from].phrase(language); names(&lead.Phrase) && (names(&p) || !p.IsLabel()) {
			break
		}
		from, lead.Phrase = earlier, ts[earlier:].phrase(language)
	}
	if from == start && isComma(ts.at(start-1)) && !names(&lead.Phrase) && !lead.Sized && !lead.Whole {
		if earlier := ts.clauseStart(start - 1); start-earlier <= looseWords+1 {
			from, lead.Phrase, lead.Loose = earlier, ts[earlier:].phrase(language), true
		}
	}
	if at := ts[from:].pointsElsewhere(lead.Unknown); at != nil && lead.Thing == NoThing && !lead.IsLabel() {
		lead.Thing, lead.ThingWord, lead.Whole = Piece, at.text, false
	}
	lead.At, lead.Colon = ts[from:].wordsSpan(), slices.ContainsFunc(ts[from:], func(t token) bool { return t.is(colon) })
	lead.Prose = !lead.Colon && !lead.Loose && ts[from:].runsOn()
	last := ts.at(len(ts) - 1)
	if last.is(roughly) {
		last = ts.at(len(ts) - 2)
	}
	lead.Verb, lead.Article = last.is(verb), last.is(article) && !last.capital
	lead.Added = ts.at(from).is(conjunction) && !ts.at(from).is(linkWord|proviso)
	return lead
}

// wordsSpan returns where the tokens stand, less the signs and the "about" at either end.
func (ts tokens) wordsSpan() (at Span) {
	for i := range ts {
		if t := &ts[i]; t.is(word|unspaced|number|legend|closer|label) && !t.is(roughly) {
			at = cmp.Or(at, t.at).Join(t.at)
		}
	}
	return at
}

// pointsElsewhere returns the word by which the tokens give the number after them to something else, or nil: "not", "For
// tables of", "a sleeve for devices up to", "Houses two bins up to". "For a twin:" names a variant.
func (ts tokens) pointsElsewhere(unknown int) *token {
	const verbAndObject = 3
	at, last := slices.IndexFunc(ts, func(t token) bool { return t.is(forWord) }), ts.at(len(ts)-1)
	switch {
	case last.is(denies) && last.is(word) && !last.is(ordinal|proviso):
		return last
	case at == 0 && !last.is(colon), at > 0 && last.is(rangeSign) && last.is(word):
		return &ts[at]
	case last.is(rangeSign) && last.is(word) && unknown >= verbAndObject:
		return last
	}
	return nil
}

// runsOn reports whether the tokens end in an article or a preposition, or in several words in lower case.
func (ts tokens) runsOn() bool {
	const clauseWords = 4
	isSmall := func(t token) bool { return t.is(word) && !t.capital }
	last := ts.at(len(ts) - 1)
	return isSmall(*last) && last.is(linkWord) && !last.is(label) && len(ts) > 1 ||
		len(ts) >= clauseWords && !slices.ContainsFunc(ts[len(ts)-clauseWords:], func(t token) bool { return !isSmall(t) })
}

// clauseMarks end a clause or begin an entry of a list.
const clauseMarks = ";。!?•·|●■✅"

func isComma(t *token) bool { return t.text == "," || t.text == "，" || t.text == "、" }

// clauseStart returns the first token of the clause that ends before token end.
func (ts tokens) clauseStart(end int) int {
	for i := end - 1; i >= 0; i-- {
		t, before := &ts[i], ts.at(i-1)
		abbreviated := before.is(filler|proviso|initial|shortLabel) || before.is(noun|sizeWord|topicWord|packageWord) && len(before.text) <= len("diam")
		switch {
		case ts.openerOf(i, 0) >= 0:
			i = ts.openerOf(i, 0)
		case isComma(t) && ts.at(i+1).is(length) && !ts.at(i+2).is(word): // Height, mm
		case isComma(t), t.text == "." && !abbreviated, t.text == "*" && t.gap != glued,
			!t.is(word|number|unspaced|legend) && strings.Contains(clauseMarks, t.text):
			return i + 1
		}
	}
	return 0
}

// fieldStart returns the token after the last colon in [start, end) that has words after it, or start.
func (ts tokens) fieldStart(start, end int) int {
	worded := false
	for i := end - 1; i >= start; i-- {
		if open := ts.openerOf(i, start); open >= 0 {
			i = open
		} else if ts[i].is(colon) && worded {
			return i + 1
		} else if ts[i].is(word|unspaced|number|legend) && !ts[i].is(roughly) {
			worded = true
		}
	}
	return start
}

// Trailer is the words that follow a quantity on its line.
type Trailer struct {
	Phrase
	// At is where they stand, unless they are a note.
	At Span
}

// ReadAfter reads what the text after a quantity says about it: a note in brackets, or the noun of `5" high riser`.
func ReadAfter(text, language string) (p Trailer, noted bool) {
	const mostWords = 3
	r := newReader(text, language)
	defer readers.Put(r)
	ts := r.tokens
	if ts.at(0).is(opener) && ts.at(1).is(legend) && ts.at(2).is(closer) {
		ts = ts[3:]
	} else if ts.at(0).text == "." && ts.at(1).is(word) && !ts.at(1).capital {
		ts = ts[1:]
	}
	if ts.at(0).is(opener) {
		end := slices.IndexFunc(ts, func(t token) bool { return t.is(closer) })
		// These brackets head what follows them: 【本体】60×35cm【棚板】56×33cm.
		if end < 0 || ts.at(end+1).is(colon) || ts[0].text == "【" && end+1 < len(ts) {
			return Trailer{}, false
		}
		return Trailer{Phrase: ts[1:end].phrase(language)}, true
	}
	end := 0
	for ts.at(end).is(word|unspaced) && !ts.at(end).is(proviso|conjunction) && (end == 0 || !ts.at(end).is(linkWord)) {
		end++
	}
	if ts.at(end).is(colon|number|opener|legend) || ts.at(end).text == "." && ts.at(end-1).is(filler) || ts.at(0).is(linkWord) {
		return Trailer{}, false // These words label what comes next.
	}
	ts = ts[:min(end, mostWords)]
	return Trailer{ts.phrase(language), ts.wordsSpan()}, false
}

// PartsEntries reports whether text, which stands between two sizes, makes them entries of one list: a comma or a word such
// as "or", "and" or "to", and perhaps the second one's first letter.
func PartsEntries(text string) bool {
	if len(text) > len(", или Ø: ") {
		return false
	}
	r := newReader(text, "")
	defer readers.Put(r)
	parts := func(t *token) bool {
		return t.is(choice) || t.is(rangeSign|conjunction) && t.is(word) && !t.is(proviso)
	}
	return parts(r.tokens.at(0)) && !slices.ContainsFunc(r.tokens, func(t token) bool { return !parts(&t) && !t.is(shortLabel) })
}
