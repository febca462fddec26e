package sheet

import (
	"math"
	"slices"
	"unicode"
)

// nearLines is how far up or down a table's lines are compared, and the most lone lines between two of its rows.
const nearLines = 12

// tableSearch looks for the end of a table. So far that is lines[from:end].
type tableSearch struct {
	lines     []line
	rules     *ruling
	from, end int
	// widest is the first line with the most phrases.
	widest *line
	across extent
}

// tableEnd returns the end of the table that starts at lines[from], or from if none does.
func tableEnd(lines []line, from int, rules *ruling) int {
	if !hasNeighbour(lines, from) && !startsCentredRow(lines, from) {
		return from
	}
	t := tableSearch{lines, rules, from, from + 1, &lines[from], lines[from].extent()}
	for i := from + 1; i < len(lines) && i-t.end < nearLines && !t.stopsAt(i); i++ {
		switch l := &lines[i]; {
		case !hasNeighbour(lines, i):
			t.end += count(i == t.end && t.trailsLastRow(i))
		case t.startsAnother(i):
			return t.end
		default:
			if t.end, t.across = i+1, t.across.join(l.extent()); len(l.phrases) > len(t.widest.phrases) {
				t.widest = l
			}
		}
	}
	return t.end
}

// drop returns how far a line is under the one before, in ems.
func (t *tableSearch) drop(i int) float64 {
	return (t.lines[i].base - t.lines[i-1].base) / max(t.lines[i].size(), t.lines[i-1].size())
}

func (t *tableSearch) isRuledAbove(i int) bool {
	return t.rules.parts(&t.lines[i-1], &t.lines[i], t.across)
}
func (t *tableSearch) isWalled(p *phrase) bool { return p.walls.width() < 2*t.across.width() }

func (t *tableSearch) isInFirstColumn(p *phrase) bool {
	return len(t.widest.phrases) > 1 && p.left < t.widest.phrases[0].right
}

// stopsAt reports whether a line is too far off to be of the table, or is a heading or prose.
func (t *tableSearch) stopsAt(i int) bool {
	p, far := t.lines[i].phrases[0], t.drop(i) > 3.3
	switch {
	case t.drop(i) > 6, far && !t.isRuledAbove(i), (far || t.isWalled(p)) && isBetweenTables(&t.lines[i-1], &t.lines[i], t.across, t.rules):
		return true
	case t.isWalled(p):
		return false
	}
	return t.isInFirstColumn(p) && p.right > t.widest.phrases[1].middle() && p.isProse() ||
		p.size > 1.12*t.widest.size() && !hasNeighbour(t.lines, i)
}

// trailsLastRow reports whether a lone line is the rest of a cell.
func (t *tableSearch) trailsLastRow(i int) bool {
	p := t.lines[i].phrases[0]
	return t.isWalled(p) && !p.bold || t.drop(i) < 1.6 && !t.isRuledAbove(i) && (!t.isInFirstColumn(p) || startsLow(p))
}

// startsAnother reports whether a line of several cells is the first of the next table. Under a title it is, unless the
// title only parts the rows of a table of several models. Otherwise it is if the columns have moved for good.
func (t *tableSearch) startsAnother(i int) bool {
	l, known := &t.lines[i], t.lines[max(t.from, t.end-nearLines):t.end]
	isAsWide := len(l.phrases) == len(t.widest.phrases)
	if isSection(t.lines[t.end:i], t.widest) {
		return len(t.widest.phrases) < 3 || l.phrases[len(l.phrases)-1].bold || !isAsWide && !linesUp(l, known) && (isSettled(known) || len(l.phrases) == 2)
	}
	if !isSettled(known) || len(l.phrases) == 1 || t.isWalled(l.phrases[0]) || linesUp(l, known) {
		return false
	}
	if !t.isRuledAbove(i) && t.drop(i) > max(2, 1.25*t.drop(i-1)) {
		return true
	}
	later := t.lines[i+1 : min(i+nearLines, len(t.lines))]
	resumes := func(k line) bool { return len(k.phrases) >= min(len(t.widest.phrases), 3) && linesUp(&k, known) }
	return (!isAsWide || i > t.end) && linesUp(l, later) && !slices.ContainsFunc(later, resumes)
}

// isSettled reports whether lines have shown where their columns are, which a head alone does not.
func isSettled(lines []line) bool {
	for i := range lines {
		if linesUp(&lines[i], lines[:i]) {
			return true
		}
	}
	return false
}

// linesUp reports whether most of a line's cells after the first have an edge or their middle where one of others has.
func linesUp(l *line, others []line) bool {
	cells, aligned := l.phrases[1:min(len(l.phrases), maxColumns)], 0
	for _, p := range cells {
		aligned += count(slices.ContainsFunc(others, func(other line) bool {
			return slices.ContainsFunc(other.phrases[:min(len(other.phrases), maxColumns)], func(q *phrase) bool { return p.isAlignedWith(q.extent) })
		}))
	}
	return 2*aligned > len(cells)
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

// startsLow reports whether a phrase begins as only a wrapped line does.
func startsLow(p *phrase) bool {
	return unicode.IsLower(p.first()) || p.first() == '(' || p.first() == '（' || p.first() == '['
}
