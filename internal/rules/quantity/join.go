package quantity

import "strings"

// longestPhrase is in words.
const longestPhrase = 3

// joinTerms makes one token of each phrase, and one number of each that is written in two units. It works in place.
func joinTerms(ts tokens) tokens {
	out := ts[:0]
	for i := 0; i < len(ts); i++ {
		if ts[i].is(opensPhrase) {
			var phrase token
			phrase, i = ts.phraseAt(i)
			out = append(out, phrase)
			continue
		}
		if ts[i].is(number) && ts.inline(i+1, length|measure|footMark) && ts[i].isWhole() {
			if whole, unit, last := ts.mixedNumberAt(i); last > 0 {
				out, i = append(out, whole, unit), last
				continue
			}
		}
		out = ts.keep(i, out)
	}
	return out
}

// keep appends token i to out, which is the start of ts. A token that is in its place already is not copied.
func (ts tokens) keep(i int, out tokens) tokens {
	if len(out) == i {
		return ts[:i+1]
	}
	return append(out, ts[i])
}

// phraseAt returns the longest term that begins with the word at token i, and its last token.
func (ts tokens) phraseAt(i int) (token, int) {
	phrase, last, text := ts[i], i, ts[i].text
	for next, words := i+1, 1; words < longestPhrase; next, words = next+1, words+1 {
		if ts.touches(next, "-") || ts.touches(next, "/") || ts.touches(next, ".") && len(text) <= len("cu") {
			next++
		}
		if !ts.inline(next, word) {
			break
		}
		text += " " + ts[next].text
		if known := lookUp(text); known.class != 0 {
			phrase.term, phrase.text, phrase.at, last = *known, text, ts[i].at.Join(ts[next].at), next
			phrase.class |= word
		}
	}
	return phrase, last
}

// subunits holds, for a unit, the smaller one that may follow it and how many of those make it.
var subunits = map[string]struct {
	symbol string
	count  float64
}{"ft": {"in", 12}, "m": {"cm", 100}, "lb": {"oz", 16}}

// mixedNumberAt reads 5 ft 11 in, 2 lb 3 oz, 1 m 85 or 1米8 at token n. It returns them as a number and a unit, and
// their last token, which is 0 if they are not there.
func (ts tokens) mixedNumberAt(n int) (whole, unit token, last int) {
	major, i := ts[n+1].symbol, ts.pastStop(n+2)
	if ts[n+1].is(footMark) {
		major = "ft"
	}
	if major == "ft" && ts.touches(i, "-") {
		i++
	}
	minor, rest := subunits[major], ts.at(i)
	if minor.count == 0 || !ts.inline(i, number) || rest.code || rest.value >= minor.count {
		return whole, unit, 0
	}
	whole, unit, last = ts[n], *ts.at(i + 1), i+1
	whole.value = whole.value*minor.count + rest.value
	switch {
	case ts.inline(last, length|measure) && unit.symbol == minor.symbol && !ts.partsTwoLengths(n, last):
	case major == "m" && i == n+2 && ts.endsMetres(n, i):
		if len(rest.text) == 1 {
			whole.value += 9 * rest.value
		}
		unit, last = token{term: *lookUp("cm"), text: "cm", at: rest.at, gap: glued}, i
	default:
		return whole, unit, 0
	}
	whole.at, whole.text = whole.at.Join(rest.at), strings.Join([]string{whole.text, major, rest.text}, " ")
	return whole, unit, last
}

// partsTwoLengths tells the cells of a flattened row, "2 m 80 cm 75 cm", from one length. last ends the second.
func (ts tokens) partsTwoLengths(n, last int) bool {
	return ts[n+1].symbol == "m" && (ts.inline(last+1, number) || ts[n].gap != newLine && ts.at(n-1).is(length) ||
		ts.inline(last+1, label) && !ts.at(last+2).is(number|colon) && ts.at(n-1).is(label|colon))
}

// endsMetres reports whether the number at token i gives the centimetres of the metres at token n, and counts nothing else.
func (ts tokens) endsMetres(n, i int) bool {
	const mostMetres = 9
	rest, next := &ts[i], ts.at(i+1)
	// 1m2 is an area, except as a side of a size.
	isSide := ts[n+1].is(unspaced) || ts.inline(i+1, joiner) || ts.at(n-1).is(joiner|label)
	digits := len(rest.text) == 2 || len(rest.text) == 1 && isSide && rest.gap == glued
	counts := ts.inline(i+1, word|unspaced|length|measure) && !next.is(joiner|label|conjunction|linkWord)
	return rest.isWhole() && digits && !counts && !ts[n+1].capital && ts[n].value <= mostMetres
}
