package quantity

import (
	"cmp"
	"slices"
	"strings"
)

// unit is a unit where it stands. Its name is empty if there is none.
type unit struct {
	name string
	// millimetres is the size of a unit of length.
	millimetres float64
	at          Span
	// heads is set if it stands in a heading, not after a number.
	heads bool
}

func (t *token) asUnit() unit {
	return unit{name: t.text, millimetres: t.millimetres, at: t.at}
}

func (t *token) asHeadingUnit() unit {
	u := t.asUnit()
	u.heads = true
	return u
}

func (q *Quantity) take(u unit) {
	q.Unit, q.UnitAt, q.Kind = cmp.Or(lookUp(u.name).symbol, u.name), u.at, Other
	if u.heads {
		q.UnitAt = Span{}
	}
	s := scales[q.Unit]
	if q.Amount = q.Value * s.size; q.Value > 0 && (s.kind != Distance || u.millimetres > 0) {
		q.Kind = s.kind
	}
}

// namesGeneration tells the G of 5G and 128G, after the number at token n, from grams.
func (ts tokens) namesGeneration(n int) bool {
	weighed := slices.ContainsFunc(ts[max(n-4, 0):n], func(t token) bool { return t.is(topicWord | wholeWord) })
	return ts.at(n+1).text == "g" && ts.at(n+1).capital && !weighed
}

// unitAt returns the unit, if any, that begins at token i and belongs to the number at token n, and its last token.
func (ts tokens) unitAt(n, i int) (unit, int) {
	none := i - 1
	switch {
	case ts.hyphenatesLength(i):
		i++
	case ts.inline(i, opener) && ts.inline(i+1, length) && ts.inline(i+2, closer) &&
		ts.at(i+1).text != "m" && !ts.inline(i+3, number|colon):
		return ts.at(i + 1).asUnit(), i + 2
	case ts.inline(i, opener) && ts.isLastSide(n):
		if t, last := ts.unitAfterNote(i); t != nil {
			return t.asUnit(), last
		}
	}
	t := ts.at(i)
	switch {
	case t.is(footMark) && t.gap == glued && ts.marksFeet(n, i):
		return unit{name: "ft", millimetres: scales["ft"].size, at: t.at}, i
	case !t.is(word | length | measure),
		t.is(currency) && ts.at(i+1).is(number) && ts.at(i+1).gap == glued,
		t.is(joiner|rangeSign) && ts.at(i+1).is(number|label|joiner),
		t.gap == newLine && !ts.unitAfterBreak(n, i),
		t.text == "in" && ts.isPreposition(n, i),
		t.is(inchMark) && ts.isQuotationMark(n, i):
		return unit{}, none
	case t.is(label):
		// In "5 W" and "118 W x 215 H mm" the letter is left for the labelling to consider too.
		return t.asUnit(), none
	case t.is(length):
		return ts.lengthAt(n, i)
	}
	return t.asUnit(), i
}

// marksFeet tells the mark at token i in 6' x 4' and "Height: 6'" from an apostrophe. n is the number's token.
func (ts tokens) marksFeet(n, i int) bool {
	return ts.inline(i+1, joiner|label) || ts.at(n-1).is(joiner|label) || ts.at(n-1).is(colon) && ts.at(n-2).is(label)
}

// endsChain reports whether the number at token n is joined to one before it.
func (ts tokens) endsChain(n int) bool {
	return ts.at(n-1).is(joiner) && ts.at(n-2).is(number|length|label)
}

// isLastSide is endsChain for a number that may have a label before it.
func (ts tokens) isLastSide(n int) bool {
	return ts.endsChain(n) || ts.at(n-1).is(label) && ts.endsChain(n-1)
}

// noteTokens is the most that brackets after a size may hold and still give its unit.
const noteTokens = 6

// unitAfterNote returns the unit of 118×215 (W×H) mm, 52×78（座面高44）cm or 118×215（单位：mm）, whose bracket opens at token
// i, and the last token of the two. It returns nil if there is none.
func (ts tokens) unitAfterNote(i int) (*token, int) {
	end, numbered := i+1, false
	for ; !ts.inline(end, closer); end++ {
		if end > i+noteTokens || ts.at(end).gap == newLine {
			return nil, 0
		}
		numbered = numbered || ts[end].is(number)
	}
	isNote := end == i+2 && ts[i+1].is(legend) || ts[end-1].is(number)
	if isNote && ts.inline(end+1, length) && ts[end+1].millimetres <= 10 && !ts.inline(end+2, number|colon) {
		return &ts[end+1], end + 1
	}
	if t := unitInBrackets(ts[i+1 : end]); t != nil && !numbered && t.is(length) && end > i+2 && !ts.inline(end+1, number|colon) {
		return t, end
	}
	return nil, 0
}

// hyphenatesLength reports whether token i is the hyphen of "11-inch".
func (ts tokens) hyphenatesLength(i int) bool {
	next := ts.at(i + 1)
	return (ts.touches(i, "-") || ts.touches(i, "‐")) && next.gap == glued && next.is(length) && next.text != "m" &&
		(next.text != "in" || !ts.touches(i+2, "-") && !ts.touches(i+2, "‐"))
}

// unitAfterBreak reports whether token i, which begins a line, is the unit of the number at token n and not the
// heading of a new row, as in "Quantity 5" over "In stock".
func (ts tokens) unitAfterBreak(n, i int) bool {
	t := ts.at(i)
	if !t.is(length|measure) || t.is(inchMark|label) || t.text == "m" && t.capital {
		return false
	}
	if ts.at(i+1).gap == newLine || ts.at(i+1).is(joiner) {
		return true
	}
	next := ts.at(i + 1)
	if len(t.text) == 1 || t.text == "in" || t.text == "米" || next.is(colon) || next.is(unspaced) && (next.gap == glued || !t.is(length)) {
		return false
	}
	if t.is(length) && ts.endsChain(n) {
		return !ts.at(i+2).is(joiner) || !next.is(number) // "cm 11,8 x 21,5" is a size of its own.
	}
	return (!t.capital || t.text == "mah") && !next.is(number)
}

// lengthAt returns the unit of length at token i, or what its neighbours make of it: an area, a speed, a price.
func (ts tokens) lengthAt(n, i int) (unit, int) {
	t, next := ts.at(i), ts.at(i+1)
	other := func(suffix string, last int) (unit, int) {
		return unit{name: t.symbol + suffix, at: t.at.Join(ts.at(last).at)}, last
	}
	power := i + 1
	if ts.touches(power, "^") {
		power++
	}
	switch exponent := ts.at(power); {
	case t.is(inchMark):
	case exponent.gap == glued && (exponent.text == "²" || exponent.text == "2" && t.is(word)):
		return other("2", power)
	case exponent.gap == glued && (exponent.text == "³" || exponent.text == "3" && t.is(word)):
		return other("3", power)
	case ts.inline(i+2, perTime) && next.text == "/" && (ts.at(i+2).text != "h" || !ts.at(i+2).capital):
		return other("/"+ts.at(i+2).text, i+2)
	case t.millimetres == 1000 && (ts.metresGoOn(n, i) || ts.endsModelName(n, i)):
		return other("", i)
	}
	if ts.isPartOfMore(n) {
		return other("", i)
	}
	return t.asUnit(), i
}

// metresGoOn reports whether the m at token i is that of 1m80 or M.2.
func (ts tokens) metresGoOn(n, i int) bool {
	next, then := ts.at(i+1), ts.at(i+2)
	return next.gap == glued && (next.is(number) && ts.at(n).isWhole() || ts.at(i).capital && then.gap == glued &&
		(next.text == "." && then.is(number) || (next.text == "&" || next.text == "-") && then.is(word)))
}

// endsModelName reports whether the m at token i is that of B460M.
func (ts tokens) endsModelName(n, i int) bool {
	series := ts.at(n - 1)
	return ts.at(i).capital && ts.at(i).gap == glued && ts.at(n).gap == glued && ts.at(n).isWhole() &&
		series.capital && !series.is(joiner)
}

// isPartOfMore reports whether the number at token n is a price or an exponent.
func (ts tokens) isPartOfMore(n int) bool {
	t := ts.at(n - 1)
	return ts.at(n).gap == glued && (t.is(currency) || t.text == "^" || ts.touches(n-1, "e") && ts.at(n-2).is(number))
}

// isNegative reports whether the dash before the number at token n is a minus sign. Dashes are also bullets and
// hyphens, so it takes a quantity that can be below zero, or the start of a range. last is the quantity's last token.
func (ts tokens) isNegative(n, last int, u unit) bool {
	sign, before := ts.at(n-1), ts.at(n-2)
	if ts.at(n).gap != glued || sign.text != "-" && sign.text != "−" && sign.text != "–" || u.millimetres > 0 {
		return false
	}
	endsNumber := before.is(number) || (before.is(measure|length) || strings.HasSuffix(before.text, "度") && !before.is(label)) && ts.at(n-3).is(number)
	if sign.gap != newLine && endsNumber || sign.gap == glued && before.is(word) {
		return false
	}
	return sign.text == "−" || strings.HasPrefix(u.name, "°") || strings.HasPrefix(u.name, "db") || u.name == "v" ||
		ts.at(last+1).text == "度" || ts.at(last+1).text == "摄氏度" || ts.inline(last+1, rangeSign)
}
