package sheet

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	// maxGutters is how many places are tried for the space between two columns.
	maxGutters = 24
	// maxCuts is how often a part of a page may be cut again.
	maxCuts = 12
	// maxOutdent is how far a column's title may stand out to the left, in points.
	maxOutdent = 40
)

// flows cuts lines into the parts that are read one after another, each from top to bottom.
func flows(lines []line, rules *ruling, cuts int) [][]line {
	if len(lines) == 0 {
		return nil
	}
	var best gutter
	for _, across := range likelyGutters(lines) {
		for from := 0; from < len(lines) && cuts < maxCuts; from++ {
			g := gutterFrom(lines, from, across, rules)
			if g.to-g.from > best.to-best.from && g.partsColumns(lines, rules) {
				best = g
			}
			from = max(from, g.to-1)
		}
	}
	if best.to == 0 {
		return [][]line{lines}
	}
	left, right := best.sides(lines)
	var parts [][]line
	for _, part := range [][]line{lines[:best.from], left, right, lines[best.to:]} {
		parts = append(parts, flows(part, rules, cuts+1)...)
	}
	return parts
}

// gutter is a strip of white space down lines[from:to].
type gutter struct {
	extent
	from, to int
}

// likelyGutters returns the strips just before the places where most phrases start, from left to right.
func likelyGutters(lines []line) []extent {
	starts, sizes, margin := map[int]int{}, map[int]float64{}, math.Inf(1)
	for _, l := range lines {
		for _, p := range l.phrases {
			x := int(math.Floor(p.left))
			starts[x], sizes[x], margin = starts[x]+1, min(cmp.Or(sizes[x], p.size), p.size), min(margin, p.left)
		}
	}
	places := slices.SortedFunc(maps.Keys(starts), func(a, b int) int { return cmp.Or(starts[b]-starts[a], a-b) })
	places = slices.DeleteFunc(places, func(x int) bool { return starts[x] < 2 || float64(x) < margin+4*sizes[x] })
	var strips []extent
	for _, x := range slices.Sorted(slices.Values(places[:min(len(places), maxGutters)])) {
		size := sizes[x]
		strips = append(strips, extent{float64(x) - 0.8*size, float64(x) - 0.3*size})
		for out := x - int(min(2*size, maxOutdent)); out < x-1; out++ {
			if starts[out] > 0 { // a title that stands further out than the cells or the items under it
				strips = append(strips, extent{float64(out) - 0.8*size, float64(out) - 0.3*size})
				break
			}
		}
	}
	return strips
}

// gutterFrom follows a strip down until text or a rule crosses it, both sides pause, or a heading is over both.
func gutterFrom(lines []line, from int, across extent, rules *ruling) gutter {
	const pause = 4
	g := gutter{across, from, from}
	for ; g.to < len(lines); g.to++ {
		l := &lines[g.to]
		if slices.ContainsFunc(l.phrases, func(p *phrase) bool { return p.overlaps(across) }) {
			break
		}
		if g.to > from && (l.base-lines[g.to-1].base > pause*l.size() || g.isBridged(&lines[g.to-1], l, rules) || g.isHeaded(lines)) {
			break
		}
	}
	return g
}

// isHeaded reports whether the line after the gutter's last is in larger type, with nothing beside it.
func (g gutter) isHeaded(lines []line) bool {
	above, l := &lines[g.to-1], &lines[g.to]
	return l.extent().right < g.left && l.size() > 1.12*above.size() && l.base-above.base > 1.3*l.size() &&
		(g.to+1 == len(lines) || lines[g.to+1].base-l.base > l.size())
}

// isBridged reports whether a rule crosses the gutter between two lines, and reaches the text on its left.
func (g gutter) isBridged(above, below *line, rules *ruling) bool {
	return rules.parts(above, below, extent{g.left - 0.4*below.size(), g.left - 0.3*below.size()}) && rules.parts(above, below, g.extent)
}

func (g gutter) sides(lines []line) (left, right []line) {
	for _, l := range lines[g.from:g.to] {
		n := 0
		for n < len(l.phrases) && l.phrases[n].left < g.left {
			n++
		}
		if n > 0 {
			left = append(left, line{l.base, l.phrases[:n]})
		}
		if n < len(l.phrases) {
			right = append(right, line{l.base, l.phrases[n:]})
		}
	}
	return left, right
}

// partsColumns tells columns that have nothing to do with each other from those of a table. In a table, what stands
// side by side begins on one line; beside a column, sentences run on, and lines fall where they will.
func (g gutter) partsColumns(lines []line, rules *ruling) bool {
	left, right := g.sides(lines)
	if len(left) < 2 || len(right) < 2 || left[0].base > right[len(right)-1].base || right[0].base > left[len(left)-1].base ||
		g.isRowOfTable(lines, rules) {
		return false
	}
	var shared, leftRuns, rightRuns, values, titled int
	for i, j := 0, 0; i < len(left) && j < len(right); {
		switch order := cmp.Compare(left[i].base, right[j].base); {
		case order < 0:
			i++
		case order > 0:
			j++
		default:
			p := right[j].phrases[0]
			shared++
			leftRuns += count(len(left[i].phrases) == 1 && runsOn(left, i))
			rightRuns += count(runsOn(right, j) && p.length >= 3)
			values += count(p.hasDigit() && !p.isProse() && len(right[j].phrases) == 1 && !p.isItem())
			titled += count(titlesTable(left, i) && titlesTable(right, j))
			i, j = i+1, j+1
		}
	}
	fewer := min(len(left), len(right))
	switch {
	case titled > 0, fewer >= 3 && 5*shared < 3*fewer && !isCentredBeside(left, right):
		return true
	case 2*values > shared:
		return false
	}
	return min(leftRuns, rightRuns) >= 1 && 2*(leftRuns+rightRuns) >= shared ||
		max(leftRuns, rightRuns) >= 3 && 2*max(leftRuns, rightRuns) >= shared ||
		isLabelledList(left) && isLabelledList(right) || isRuledAlone(left, rules) && isRuledAlone(right, rules) && !g.isNarrow(left)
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
