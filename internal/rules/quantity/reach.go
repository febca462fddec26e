package quantity

// How far a legend reaches, past words and bare numbers, to the first length after it.
const (
	legendTokens = 40
	legendLines  = 2
)

// legendFinder walks the tokens once, keeping the last legend that no size has taken.
type legendFinder struct {
	tokens     tokens
	open, used *token
	// next is the first token not yet seen. The open legend is token at, and lines have begun since.
	next, at, lines int
	// heads is the legend over a table's rows. The last row that it labelled ended at token rowEnd.
	heads  *token
	rowEnd int
}

// over returns the legend that heads the row of token n, having headed the line above, or nil.
func (f *legendFinder) over(n int) *token {
	if f.heads == nil || n-f.rowEnd > legendTokens || f.tokens.breaksBetween(f.rowEnd, n) != 1 {
		return nil
	}
	return f.heads
}

// breaksBetween counts the line breaks between two tokens.
func (ts tokens) breaksBetween(first, last int) (breaks int) {
	for i := first + 1; i <= last; i++ {
		if ts[i].gap == newLine {
			breaks++
		}
	}
	return breaks
}

// before returns the legend that reaches token n, or nil. n may not go back from one call to the next.
func (f *legendFinder) before(n int) *token {
	for ; f.next <= n; f.next++ {
		if t := &f.tokens[f.next]; t.is(legend) {
			f.open, f.at, f.lines = t, f.next, 0
		} else if t.gap == newLine {
			f.lines++
		}
	}
	if f.open == f.used || n-f.at > legendTokens || f.lines > legendLines {
		return nil
	}
	return f.open
}

// legendAfter returns the legend that follows token last, as in 260 x 100 x 35 mm (H x W x D), or nil.
func (ts tokens) legendAfter(last int) *token {
	if key := ts.legendInUnit(last); key != nil {
		return key
	}
	i := last + 1
	if ts.inline(i, opener) && ts.inline(i+1, filler) && ts.inline(ts.pastStop(i+2), closer) {
		last = ts.pastStop(i + 2) // (approx.)
		i = last + 1
	}
	for i < last+3 && ts.inline(i, closer|separator|filler) {
		i++
	}
	start, end := i, i+1
	if ts.at(i).is(opener) {
		if i++; ts.inline(i, filler) {
			i = ts.pastStop(i + 1)
		}
		end = i + 2
	}
	alone := ts.at(end).gap == newLine && !ts.at(end).is(number)
	if !ts.at(i).is(legend) || ts.at(end).is(colon) || ts.at(start).gap == newLine && !alone {
		return nil
	}
	return &ts[i]
}

// legendInUnit returns the legend between a number and token last, which ends its unit: 215 (W x H) mm. Or it returns nil.
func (ts tokens) legendInUnit(last int) *token {
	for i := last; i >= 0 && !ts[i].is(number); i-- {
		if ts[i].is(legend) {
			return &ts[i]
		}
	}
	return nil
}
