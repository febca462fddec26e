package quantity

// isPreposition tells the "in" of "5 in 1" and "3 in stock" from inches.
func (ts tokens) isPreposition(n, i int) bool {
	next := ts.at(i + 1)
	before := n - 1
	if ts.at(before).is(colon) {
		before--
	}
	if next.gap == newLine || ts.at(before).is(label) {
		return false
	}
	chained := ts.endsChain(n)
	if next.is(number) {
		measured := ts.inline(i+2, length|measure|joiner) && (next.text != "1" || ts.at(i+2).text != "in")
		return ts.at(n).isWhole() && next.isWhole() && !measured && (!chained || next.text == "1")
	}
	return ts.touches(i+1, "-") && ts.at(i+2).gap == glued && !ts.at(i+3).is(length) ||
		!chained && (next.is(prose) || ts.isRank(n) && next.is(word) && !next.is(joiner|label))
}

// isRank reports whether the number at token n is a place, a date or a year, as in "Top 100 in Toys".
func (ts tokens) isRank(n int) bool {
	const fewestInThousands = 1000
	before := n - 1
	if ts.at(before).is(colon) || ts.at(before).text == "." {
		before--
	}
	return ts.at(before).is(ordinal) || ts.at(n).value >= fewestInThousands
}

// quotedTokens is how far back an opening quotation mark is looked for.
const quotedTokens = 12

// isQuotationMark tells the marks of “Model 5” and 5 "Pro" from inches.
func (ts tokens) isQuotationMark(n, i int) bool {
	if ts.inline(i+1, joiner|label) && !ts.at(i+1).is(unspaced) || ts.at(n-1).is(joiner) {
		return false
	}
	if open := ts.at(n - 1); open.text == `"` && ts.at(n).gap == glued && !ts.at(n-2).is(number) && ts.at(i+1).gap == glued {
		return true
	}
	if ts.at(i).gap != glued && ts.at(i+1).gap == glued && ts.at(i+1).is(word|unspaced|number) {
		return true
	}
	if ts.at(i).text == "′′" {
		return false
	}
	for k := n - 1; k >= n-quotedTokens && ts.at(k+1).gap != newLine; k-- {
		if t := ts.at(k); t.text == "“" || t.text == "„" {
			return !ts.closesAfter(i)
		} else if t.is(inchMark) {
			opens := t.text != "”" && ts.at(k+1).gap == glued && (t.gap != glued || !ts.at(k-1).is(number|word))
			return opens && !ts.at(k-1).is(number) && !ts.closesAfter(i)
		}
	}
	return false
}

// closesAfter reports whether the next quotation mark after token i closes a quotation, as in “a 5" screen”.
func (ts tokens) closesAfter(i int) bool {
	for k := i + 1; k <= i+quotedTokens && ts.at(k).gap != newLine && ts.at(k).text != "“"; k++ {
		if t := ts.at(k); t.is(inchMark) {
			return t.gap == glued && !ts.at(k-1).is(number)
		}
	}
	return false
}
