package quantity

import "strings"

// mixedUnits ends the text of a legend whose axes have different units, as in "Width (cm) Height (mm)".
const mixedUnits = "!"

// maxAxes is the most labels that a legend has.
const maxAxes = 4

// joinLabels makes one token of each label in brackets and of each legend, and takes the label off a part's size. It
// works in place.
func joinLabels(ts tokens) tokens {
	out := ts[:0]
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		if t.is(opener) && ts.inline(i+1, label) {
			if end := ts.pastStop(i + 2); ts.inline(end, closer) {
				t = ts[i+1]
				t.class, t.gap = t.class|bracketed, ts[i].gap
				i = end
			}
		}
		if t.gap != newLine && out.at(len(out)-1).is(part) {
			t.class &^= label | tall
		}
		out = append(out, t)
	}
	ts, out = out, out[:0]
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		if t.is(shortLabel | noun) {
			if axes, last := ts.legendAt(i, t.gap != newLine && out.at(len(out)-1).is(number|length)); axes != "" {
				t = token{term: term{class: legend}, text: axes, gap: t.gap, at: t.at.Join(ts[last].at)}
				i = last
			}
		}
		out = append(out, t)
	}
	return out
}

// pastStop returns i, or the next token if i is the full stop of an abbreviation.
func (ts tokens) pastStop(i int) int {
	if ts.touches(i, ".") {
		return i + 1
	}
	return i
}

// legendAt returns the axes of a legend with one height, such as L x W x H or 长宽高, and its last token. Right after a
// number the first label may be that number's, so it takes joiners or slashes to make a legend there.
func (ts tokens) legendAt(i int, afterNumber bool) (axes string, last int) {
	units, mixed := "", false
	for len(axes) < maxAxes {
		if last, axes = i, axes+"."; ts[i].is(tall) {
			axes = axes[:len(axes)-1] + "h"
		}
		i++
		if ts.inline(i, bracketed) && ts[last].is(noun|han) && !ts[last].is(bracketed) {
			last, i = i, i+1
		}
		if ts.inline(i, opener) && ts.inline(i+1, length) && ts.inline(i+2, closer) {
			mixed = mixed || units != "" && units != ts[i+1].text
			units = ts[i+1].text
			i += 3
		}
		if i = ts.nextAxis(i, afterNumber); i == 0 {
			break
		}
	}
	if len(axes) < 2 || strings.Count(axes, "h") != 1 {
		return "", 0
	}
	if mixed {
		axes += mixedUnits
	}
	return axes, last
}

// nextAxis returns the token of the label with which a legend goes on from token i, or 0. A line may wrap after a joiner.
func (ts tokens) nextAxis(i int, afterNumber bool) int {
	if sign := ts.pastStop(i); ts.inline(sign, joiner) && ts.at(sign+1).is(shortLabel|noun) {
		return sign + 1
	}
	slashed := ts.at(i).text == "/"
	if slashed || ts.inline(i, separator) || ts.touches(i, "-") {
		i++
	}
	if !ts.inline(i, shortLabel|noun) || !slashed && (afterNumber || ts.prefixesNumber(i)) {
		return 0
	}
	return i
}

// prefixesNumber reports whether token i is the H of "L x W H215", which is its number's and not the legend's.
func (ts tokens) prefixesNumber(i int) bool {
	return ts.at(i).gap != glued && !ts.at(i).is(han) && ts.at(i+1).gap == glued && ts.at(i+1).is(number)
}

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
