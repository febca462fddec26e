package sheet

import (
	"math"
	"slices"
	"sort"
)

// maxColumns is the most that a table has. More are the labels of a drawing.
const maxColumns = 48

// columns is where a table's columns have text, from left to right. None overlaps another.
type columns []extent

// columnsOf starts from the lines with the most phrases, so that a cell over several columns is known for one.
func columnsOf(lines []line) columns {
	lines = slices.Clone(lines)
	slices.Reverse(lines) // a table's head is the likeliest to have such cells
	slices.SortStableFunc(lines, func(a, b line) int { return len(b.phrases) - len(a.phrases) })
	var found columns
	for _, l := range lines {
		for i, p := range l.phrases {
			switch from, to := found.of(&l, i); {
			case from == to && len(found) == maxColumns:
				return nil
			case from == to:
				found = slices.Insert(found, from, p.extent)
			case to-from > 1:
			case i > 0 && l.phrases[i-1].overlaps(found[from]) && found[from].right > p.left && l.phrases[i-1].walls != p.walls:
				// A rule runs through what was taken for one column.
				found = slices.Insert(found, to, extent{p.left, found[from].right})
				found[from].right = min(l.phrases[i-1].right, p.left)
			default:
				found[from] = found[from].join(p.extent)
			}
		}
	}
	return found
}

// under returns the columns that overlap e. If there are none, it returns where one would go.
func (c columns) under(e extent) (from, to int) {
	from = sort.Search(len(c), func(i int) bool { return c[i].right > e.left })
	return from, max(from, sort.Search(len(c), func(i int) bool { return c[i].left >= e.right }))
}

// of returns the columns that a line's i-th phrase covers.
func (c columns) of(l *line, i int) (from, to int) {
	p := l.phrases[i]
	from, to = c.under(p.extent)
	// The columns from first to last hold none of the line's other phrases.
	first, last := 0, len(c)
	if i > 0 {
		_, first = c.under(l.phrases[i-1].extent)
	}
	if i+1 < len(l.phrases) {
		last, _ = c.under(l.phrases[i+1].extent)
	}
	first, last = min(first, from), max(last, to)
	if left, right := c.under(p.walls); !math.IsInf(p.walls.width(), 0) && first <= left && right <= last && (left > 0 || right < len(c) || from == 0) {
		return left, right
	}
	if to-from == 1 && p.isAlignedIn(c[from]) && (p.hasDigit() || p.width() < 2*c[from].width() || math.Abs(p.middle()-c[from].middle()) > p.size/2) {
		return from, to
	}
	// A head may be set to the left and its numbers to the right, so a line with a phrase for each column is counted off.
	if own := i + count(len(c) > 0 && l.phrases[0].left > c[0].right); len(l.phrases)+own-i == len(c) && from == to && (own == from || own == from-1) {
		return own, own + 1
	}
	if left, right := max(from-1, first, 1), min(to+1, last); right-left > max(to-from, 1) {
		if over := c[left].join(c[right-1]); math.Abs(over.middle()-p.middle()) < max(p.size, 0.08*over.width()) {
			return left, right
		}
	}
	if from < to || len(l.phrases) > len(c) {
		return from, to
	}
	// It lies between columns.
	const reach = 3
	switch {
	case from < last && c[from].left-p.right < reach*p.size && (from == first || c[from].left-p.right < p.left-c[from-1].right):
		return from, from + 1
	case from > first && p.left-c[from-1].right < reach*p.size:
		return from - 1, from
	}
	return from, to
}

// isAlignedIn reports whether a phrase shares a column's left edge, right edge or middle, or lies within it.
func (p *phrase) isAlignedIn(column extent) bool {
	return min(math.Abs(p.left-column.left), math.Abs(p.right-column.right), math.Abs(p.middle()-column.middle())) < 0.3*p.size ||
		column.left <= p.left && p.right <= column.right
}

// slotsOf puts each phrase of a line in the first column that it covers.
func (c columns) slotsOf(l *line) []slot {
	slots := make([]slot, len(c))
	for i := range slots {
		slots[i] = slot{rows: 1, columns: 1}
	}
	for i, p := range l.phrases {
		from, to := c.of(l, i)
		for from = min(from, len(c)-1); slots[from].covered && from+1 < to; {
			from++
		}
		for slots[from].covered {
			from--
		}
		s := &slots[from]
		s.phrases = append(s.phrases, p)
		for ; from+s.columns < to; s.columns++ {
			slots[from+s.columns].covered = true
		}
	}
	return slots
}
