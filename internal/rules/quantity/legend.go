package quantity

// key is what a legend says.
type key struct {
	axes []Axis
	// unit is the one that its labels have in brackets, or nil. mixed is set if they have several.
	unit  *token
	mixed bool
}

// maxAxes is the most labels that a legend has.
const maxAxes = 4

// joinLabels makes one token of each label in brackets, and tells the letters that are labels from those that are not. It
// works in place.
func joinLabels(ts tokens) tokens {
	out := ts[:0]
	for i := 0; i < len(ts); i++ {
		switch t := &ts[i]; {
		case !t.is(opener | initial):
		case t.is(opener) && (ts.inline(i+1, label) || ts.inline(i+1, initial) && out.endsInChain(ts.at(i+3))):
			if end := ts.pastStop(i + 2); ts.inline(end, closer) {
				inside := ts[i+1]
				if inside.class, inside.gap = inside.class|bracketed, t.gap; !inside.is(label) {
					inside.class |= shortLabel
				}
				out, i = append(out, inside), end
				continue
			}
		case t.is(word) && (ts.touches(i+1, "'") || ts.touches(i+1, "’")) && ts.at(i+2).gap == glued && ts.at(i+2).is(word) && !ts.at(i+2).is(joiner):
			t.class = word | linkWord // The d of d'épaisseur.
		case ts.keysDrawing(i, out):
			t.class = word
		case ts.abbreviatesWith(i):
			t.class = word | with | conjunction
		case t.is(initial) && !t.is(label) && ts.lettersChain(i, out):
			t.class |= shortLabel
		}
		out = ts.keep(i, out)
	}
	return out
}

// joinLegends makes one token of each legend. It works in place.
func joinLegends(ts tokens, language string) tokens {
	out := ts[:0]
	for i := 0; i < len(ts); i++ {
		if t := &ts[i]; t.is(shortLabel | noun | initial) {
			if k, last := ts.legendAt(i, t.gap != newLine && out.at(len(out)-1).is(number|length), language); k != nil {
				out, i = append(out, token{term: term{class: legend, convention: t.convention}, key: k, gap: t.gap, at: t.at.Join(ts[last].at)}), last
				continue
			}
		}
		out = ts.keep(i, out)
	}
	return out
}

// keysDrawing reports whether the letter at token i follows the one before it in the alphabet, each with its number, as the
// B of "A: 120 mm, B: 45 mm" does. before holds the tokens that precede it.
func (ts tokens) keysDrawing(i int, before tokens) bool {
	const entryTokens = 5
	isKey := func(list tokens, k int) bool {
		return len(list[k].text) == 1 && list[k].capital && list[k].gap != glued && list.at(k+1).is(colon|number)
	}
	for k := len(before) - 1; k >= max(len(before)-entryTokens, 0) && isKey(ts, i); k-- {
		if isKey(before, k) {
			return before[k].text[0]+1 == ts[i].text[0] && !before.at(k-1).is(number)
		}
	}
	return false
}

// abbreviatesWith tells the w of `36" w/ shelf` from a width.
func (ts tokens) abbreviatesWith(i int) bool {
	next := ts.at(i + 2)
	return ts[i].text == "w" && ts[i].gap == spaced && ts.touches(i+1, "/") && !next.is(shortLabel|noun) && (next.gap != glued || !next.is(number))
}

// endsInChain reports whether the tokens end with a number, or its length, that is joined to another. next follows.
func (ts tokens) endsInChain(next *token) bool {
	n := len(ts) - 1
	if ts.at(n).is(length) {
		n--
	}
	return ts.at(n).is(number) && (next.is(joiner) || ts.at(n-1).is(joiner))
}

// lettersChain reports whether the initial at token i stands before its number in a chain: A 10 x L 20. before holds
// the tokens that precede it.
func (ts tokens) lettersChain(i int, before tokens) bool {
	numberAfter := func(i int) int {
		if i = ts.pastStop(i + 1); ts.inline(i, colon) {
			i++
		}
		if ts.inline(i, number) {
			return i
		}
		return 0
	}
	n := numberAfter(i)
	if last := len(before) - 1; n == 0 || before.at(last).is(joiner) {
		return n > 0 && before.at(last-1).is(number|length)
	}
	if ts.inline(n+1, length) {
		n++
	}
	return ts.inline(n+1, joiner) && ts.inline(n+2, initial|shortLabel) && numberAfter(n+2) > 0
}

// pastStop returns i, or the next token if i is the full stop of an abbreviation.
func (ts tokens) pastStop(i int) int {
	if ts.touches(i, ".") {
		return i + 1
	}
	return i
}

// legendAt returns the legend, such as L x W x H or 长宽高, that begins at token i, and its last token. Right after a
// number the first label may be that number's, so it takes joiners or slashes to make a legend there.
func (ts tokens) legendAt(i int, afterNumber bool, language string) (*key, int) {
	var found [maxAxes]*token
	var k key
	labels, last := found[:0], i
	for len(labels) < maxAxes {
		labels, last = append(labels, &ts[i]), i
		i++
		if ts.inline(i, bracketed) && ts[last].is(noun|unspaced) && !ts[last].is(bracketed) {
			last, i = i, i+1
		}
		if ts.inline(i, opener) && ts.inline(i+1, length) && ts.inline(i+2, closer) {
			k.mixed = k.mixed || k.unit != nil && k.unit.symbol != ts[i+1].symbol
			k.unit = new(ts[i+1])
			i += 3
		}
		if i = ts.nextAxis(i, labels[len(labels)-1], afterNumber); i == 0 {
			break
		}
	}
	if len(labels) < 2 {
		return nil, 0
	}
	if k.axes = axesOf(labels, language); k.axes == nil {
		return nil, 0
	}
	return new(k), last
}

// nextAxis returns the token of the label with which a legend goes on from token i, or 0. A line may wrap after a joiner.
func (ts tokens) nextAxis(i int, previous *token, afterNumber bool) int {
	if sign := ts.pastStop(i); ts.inline(sign, joiner) && ts.at(sign+1).is(label|initial) {
		return sign + 1
	}
	slashed := ts.at(ts.pastStop(i)).text == "/"
	if slashed {
		i = ts.pastStop(i)
	}
	if slashed || ts.inline(i, separator) || ts.touches(i, "-") {
		i++
	}
	if slashed && ts.inline(i, shortLabel|noun|initial) {
		return i
	}
	// "Largeur L" is one label, said twice.
	alike := previous.is(unspaced) || previous.is(noun) == ts.at(i).is(noun)
	if !ts.inline(i, shortLabel|noun) || !previous.is(label) || !alike || afterNumber || ts.prefixesNumber(i) {
		return 0
	}
	return i
}

// prefixesNumber reports whether token i is the H of "L x W H215", which is its number's and not the legend's.
func (ts tokens) prefixesNumber(i int) bool {
	return ts.at(i).gap != glued && !ts.at(i).is(unspaced) && ts.at(i+1).gap == glued && ts.at(i+1).is(number)
}
