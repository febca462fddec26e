package sheet

import (
	"cmp"
	"math"
	"slices"
)

// partsColumns tells columns that have nothing to do with each other from those of a table. In a table, what stands
// side by side begins on one line; beside a column, sentences run on, and lines fall where they will.
func (g gutter) partsColumns(lines []line, rules *ruling) bool {
	left, right := g.sides(lines)
	if len(left) < 2 || len(right) < 2 || left[0].base > right[len(right)-1].base || right[0].base > left[len(left)-1].base ||
		g.isRowOfTable(lines, rules) {
		return false
	}
	n, fewer := tallyOf(left, right), min(len(left), len(right))
	switch {
	case n.titled > 0, fewer >= 3 && 5*n.shared < 3*fewer && !isCentredBeside(left, right):
		return true
	case 2*n.values > n.shared:
		return false
	}
	return n.isProse() || isLabelledList(left) && isLabelledList(right) ||
		isRuledAlone(left, rules) && isRuledAlone(right, rules) && !g.isNarrow(left)
}

// tally counts the lines that have text on both sides of a gutter, and among them those where either side runs on,
// where the right is a lone value, and where each side has a table's title.
type tally struct{ shared, leftRuns, rightRuns, values, titled int }

func tallyOf(left, right []line) (n tally) {
	for i, j := 0, 0; i < len(left) && j < len(right); {
		switch order := cmp.Compare(left[i].base, right[j].base); {
		case order < 0:
			i++
		case order > 0:
			j++
		default:
			p := right[j].phrases[0]
			n.shared++
			n.leftRuns += count(len(left[i].phrases) == 1 && runsOn(left, i))
			n.rightRuns += count(runsOn(right, j) && p.length >= 3)
			n.values += count(p.hasDigit() && !p.isProse() && len(right[j].phrases) == 1 && !p.isItem())
			n.titled += count(titlesTable(left, i) && titlesTable(right, j))
			i, j = i+1, j+1
		}
	}
	return n
}

func (n tally) isProse() bool {
	most := max(n.leftRuns, n.rightRuns)
	return min(n.leftRuns, n.rightRuns) >= 1 && 2*(n.leftRuns+n.rightRuns) >= n.shared || most >= 3 && 2*most >= n.shared
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// runsOn reports whether a side's i-th line is the middle of a sentence, or an item of a list.
func runsOn(side []line, i int) bool {
	p := side[i].phrases[0]
	return p.isItem() || i > 0 && p.continues(side[i-1].phrases[0], side[i].base-side[i-1].base)
}

// titlesTable reports whether a side's i-th line is a heading at the left of a table.
func titlesTable(side []line, i int) bool {
	if i+1 == len(side) || len(side[i].phrases) > 1 || len(side[i+1].phrases) < 2 {
		return false
	}
	title, below := side[i].phrases[0], side[i+1].phrases[0]
	return math.Abs(title.left-below.left) < title.size && (title.bold && !below.bold || title.size > 1.1*below.size)
}

// isLabelledList reports whether most of a side's lines are a label, a colon and a value.
func isLabelledList(side []line) bool {
	labelled := 0
	for _, l := range side {
		p := l.phrases[0]
		labelled += count(p.isLabelled() && (len(l.phrases) > 1 || p.last() != ':' && p.last() != '：'))
	}
	return 3*labelled >= 2*len(side)
}

// isRuledAlone reports whether a side is a table with rules of its own, since none crosses a gutter.
func isRuledAlone(side []line, rules *ruling) bool {
	ruled := 0
	for i := 1; i < len(side); i++ {
		ruled += count(len(side[i].phrases) > 1 && rules.parts(&side[i-1], &side[i], side[i].extent()))
	}
	return 2*ruled >= len(side)
}

// isNarrow reports whether the left side comes so near that the gutter may be only a seam between two cells.
func (g gutter) isNarrow(left []line) bool {
	return slices.ContainsFunc(left, func(l line) bool { return g.left-l.extent().right < 0.3*l.size() })
}

// isCentredBeside reports whether most lines on the left stand halfway between two on the right, or level with one,
// as labels do beside cells of several lines.
func isCentredBeside(left, right []line) bool {
	centred, j := 0, 0
	for _, l := range left {
		for j+1 < len(right) && right[j+1].base <= l.base {
			j++
		}
		halfway := j+1 < len(right) && math.Abs((right[j].base+right[j+1].base)/2-l.base) < 0.1*l.size()
		centred += count(right[j].base == l.base || halfway)
	}
	return 5*centred >= 4*len(left) && 3*len(left) <= 2*len(right)
}

// isRowOfTable reports whether a short gutter has rules across it at both ends.
func (g gutter) isRowOfTable(lines []line, rules *ruling) bool {
	const tallestRow = 12
	first, last := &lines[g.from], &lines[g.to-1]
	isRuled := func(top, bottom float64) bool {
		return slices.ContainsFunc(rules.between(top, bottom), func(l level) bool { return l.overlaps(g.extent) })
	}
	return last.base-first.base < tallestRow*first.size() &&
		isRuled(first.base-2*first.size(), first.middle()) && isRuled(last.middle(), last.base+1.5*last.size())
}
