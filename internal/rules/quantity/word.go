package quantity

import (
	"slices"
	"strings"
)

// Names returns the words and numbers of a name in lower case, and each character of an unspaced script on its own.
func Names(text string) []string {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.folded.fold(text)
	r.tokens = tokenize(&r.folded, r.tokens[:0])
	names := slices.Grow([]string(nil), len(r.tokens))
	for i := range r.tokens {
		if t := &r.tokens[i]; t.is(number|word|unspaced) || t.text == "+" {
			names = appendNames(names, t)
		}
	}
	return names
}

// Head returns the words of a name up to one such as "with" or "for", after which it speaks of something else.
func Head(names []string) []string {
	for i := 1; i < len(names); i++ {
		if len(names[i]) > 1 && lookUp(names[i]).is(linkWord|forWord|with) {
			return names[:i]
		}
	}
	return names
}

func appendNames(names []string, t *token) []string {
	switch {
	case t.text == "+":
		return append(names, "plus")
	case t.is(unspaced) && t.text[0] != "ก"[0]:
		return slices.AppendSeq(names, strings.SplitSeq(t.text, ""))
	}
	return slices.AppendSeq(names, strings.FieldsSeq(t.text))
}

// Word is a word of a text, or a character of an unspaced script.
type Word struct {
	// Text is in lower case. A word that digits go on from, as in IP68, has them too.
	Text string
	At   Span
	// Unspaced is set for a character, and Joined if it goes on from the character before.
	Unspaced, Joined bool
	// Unit, Axis and Grammar are set for a number's unit, an axis's name, and a word such as "about" or "by".
	Unit, Axis, Grammar bool
	// Denies is set for a word such as "not", and Denied for those that it governs.
	Denies, Denied bool
}

// Words returns the words of text in order.
func Words(text string) []Word {
	r := newReader(text, "")
	defer readers.Put(r)
	ts := r.tokens
	denied := ts.denied(text)
	var words []Word
	for i := range ts {
		t := &ts[i]
		if !t.is(word | unspaced) {
			continue
		}
		w := Word{
			At: t.at, Unspaced: t.is(unspaced), Denies: t.is(denies|deniesBefore) && ts.deniesAt(i), Denied: denied[i], Axis: t.is(label),
			Unit:    t.is(length|measure) && (ts.at(i-1).is(number|opener|label|legend|separator) || ts.at(i+1).is(number) || ts.at(i-2).is(number)),
			Grammar: t.is(roughly|joiner|rangeSign) || t.is(conjunction) && !t.is(proviso),
		}
		pieces := strings.Fields(t.text)
		if w.Unspaced {
			pieces = strings.Split(t.text, "")
		} else if next := ts.at(i + 1); next.is(number) && next.gap == glued && !w.Unit && !w.Axis && !w.Grammar && !t.is(filler) {
			pieces[len(pieces)-1] += leadingDigits(next.text)
		}
		for k, piece := range pieces {
			w.Text, w.Joined = piece, w.Unspaced && (k > 0 || t.gap != spaced && ts.at(i-1).is(unspaced))
			words = append(words, w)
		}
	}
	return words
}

// deniesAt tells a denial from the No of "No. 5" and the free of "free delivery".
func (ts tokens) deniesAt(i int) bool {
	t, next := &ts[i], ts.at(i+1)
	if t.is(deniesBefore) {
		return t.is(unspaced) || strings.Contains(t.text, " ") || ts.touches(i-1, "-") || ts.at(i-1).is(word) && !ts.inline(i+1, word)
	}
	return !t.is(ordinal) || !next.is(number|colon) && (next.text != "." || !ts.at(i+2).is(number|colon))
}

// How many words, or characters of an unspaced script, a denial reaches.
const (
	deniedWords      = 4
	deniedCharacters = 6
)

// denied reports of each token whether a denial governs it: "not waterproof", "BPA-free", "Waterproof: No".
func (ts tokens) denied(text string) []bool {
	denied := make([]bool, len(ts))
	deny := func(i, step, reach int) { ts.deny(denied, text, i, step, reach) }
	for i := range ts {
		t, reach := &ts[i], deniedWords
		if !t.is(denies|deniesBefore) || !ts.deniesAt(i) {
			continue
		}
		if t.is(unspaced) {
			reach = deniedCharacters
		}
		alone := !ts.inline(i+1, word|unspaced|number) || strings.Contains(ts.between(text, i+1), "\t")
		switch {
		case t.is(deniesBefore) && ts.touches(i-1, "-"):
			deny(i-2, -1, 1)
		case t.is(denies) && ts.touches(i+1, "-"):
			deny(i+2, 1, 1)
		case t.is(denies) && ts.at(i+1).gap == glued && ts.at(i+1).is(footMark):
			deny(i+3, 1, reach) // isn't
		case t.is(denies) && !alone:
			deny(i+1, 1, reach)
		case ts.at(i-1).is(colon) || ts.at(i-1).text == "?" || ts.at(i-1).text == "|":
			deny(i-2, -1, reach)
		default:
			deny(i-1, -1, reach)
		}
	}
	return denied
}

// deny marks up to reach words from token i, forwards or backwards, within their clause and their cell.
func (ts tokens) deny(denied []bool, text string, i, step, reach int) {
	for ; reach > 0 && ts.at(i).is(word|unspaced|number) && (!ts[i].is(conjunction) || ts[i].text == "or"); i += step {
		denied[i] = !ts[i].is(denies | deniesBefore)
		if reach--; ts.touches(i+step, "-") {
			i += step
		}
		if ts.at(max(i, i+step)).gap == newLine || strings.Contains(ts.between(text, max(i, i+step)), "\t") {
			return
		}
	}
}

// between returns the white space before token i.
func (ts tokens) between(text string, i int) string {
	if i <= 0 || i >= len(ts) || ts[i-1].at.End > ts[i].at.Start {
		return ""
	}
	return text[ts[i-1].at.End:ts[i].at.Start]
}
