package sheet

import (
	"math"
	"slices"
	"unicode"
)

// tableEnd returns the end of the table that starts at lines[from], or from if none does.
func tableEnd(lines []line, from int, rules *ruling) int {
	if !hasNeighbour(lines, from) && !startsCentredRow(lines, from) {
		return from
	}
	const mostLoneLines = 12
	end, widest, across := from+1, &lines[from], lines[from].extent()
	for i := from + 1; i < len(lines) && i-end < mostLoneLines; i++ {
		above, l := &lines[i-1], &lines[i]
		drop, ruled := (l.base-above.base)/max(l.size(), above.size()), rules.parts(above, l, across)
		p := l.phrases[0]
		walled, inFirstColumn := p.walls.width() < 2*across.width(), len(widest.phrases) > 1 && p.left < widest.phrases[0].right
		if drop > 6 || drop > 3.3 && !ruled || (drop > 3.3 || walled) && isBetweenTables(above, l, across, rules) ||
			!walled && inFirstColumn && p.right > widest.phrases[1].middle() && p.isProse() {
			break
		}
		if hasNeighbour(lines, i) {
			isApart := i-from > 2 && !ruled && l.base-above.base > 1.4*(above.base-lines[i-2].base) && drop > 2
			if i > end && isSection(lines[end:i], widest) && !goesOnUnder(l, widest) || isApart && !sharesColumns(l, widest) {
				break
			}
			if end, across = i+1, across.join(l.extent()); len(l.phrases) > len(widest.phrases) {
				widest = l
			}
			continue
		}
		switch {
		case p.size > 1.12*widest.size() && !walled:
			return end
		case i == end && (walled && !p.bold || drop < 1.6 && !ruled && (!inFirstColumn || startsLow(p))):
			end++
		}
	}
	return end
}

// hasNeighbour reports whether something stands beside a line's first phrase, on its line or overlapping it.
func hasNeighbour(lines []line, i int) bool {
	isBeside := func(j int) bool {
		return 0 <= j && j < len(lines) && math.Abs(lines[j].base-lines[i].base) < 0.95*lines[i].size() &&
			!slices.ContainsFunc(lines[j].phrases, func(p *phrase) bool { return p.overlaps(lines[i].extent()) })
	}
	return len(lines[i].phrases) > 1 || isBeside(i-1) || isBeside(i+1)
}

// startsCentredRow reports whether a line is the top of a later cell in the row below, or a header over later columns.
func startsCentredRow(lines []line, i int) bool {
	if i+1 == len(lines) || len(lines[i+1].phrases) < 2 {
		return false
	}
	l, next := &lines[i], &lines[i+1]
	return l.extent().left > next.phrases[0].right && l.size() < 1.12*next.size() && next.base-l.base < 2.2*l.size()
}

// isBetweenTables recognises the rule at the foot of one table and that at the head of the next.
func isBetweenTables(above, below *line, across extent, rules *ruling) bool {
	top, bottom := math.Inf(1), math.Inf(-1)
	for _, l := range rules.between(above.middle(), below.middle()) {
		if l.overlaps(across) {
			top, bottom = min(top, l.y), max(bottom, l.y)
		}
	}
	return bottom-top > 0.45*above.size() && !slices.ContainsFunc(rules.wallsAt((top+bottom)/2), func(x float64) bool { return across.left < x && x < across.right })
}

// isSection reports whether lone lines between two rows hold one that starts at the table's edge, as a title does.
func isSection(lone []line, widest *line) bool {
	return slices.ContainsFunc(lone, func(l line) bool {
		p := l.phrases[0]
		return p.left < widest.phrases[0].right && !startsLow(p) && (p.bold || len(widest.phrases) > 2)
	})
}

// goesOnUnder reports whether a line after a title is still under the head of a table of several models. Two columns
// are a table of their own there.
func goesOnUnder(l, widest *line) bool {
	return len(widest.phrases) > 2 && !l.phrases[len(l.phrases)-1].bold && sharesColumns(l, widest)
}

func sharesColumns(l, widest *line) bool {
	return !slices.ContainsFunc(l.phrases, func(p *phrase) bool {
		return !slices.ContainsFunc(widest.phrases, func(q *phrase) bool { return q.overlaps(p.extent) })
	})
}

// startsLow reports whether a phrase begins as only a wrapped line does.
func startsLow(p *phrase) bool {
	return unicode.IsLower(p.first()) || p.first() == '(' || p.first() == '（' || p.first() == '['
}
