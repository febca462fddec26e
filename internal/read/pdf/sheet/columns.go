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
