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
// It returns nil if there are too many.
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
	first, last := c.freeFor(l, i)
	first, last = min(first, from), max(last, to)
	if left, right := c.under(p.walls); !math.IsInf(p.walls.width(), 0) && first <= left && right <= last && (right-left < len(c) || from == 0) {
		return left, right
	}
	if to-from == 1 && p.sitsIn(c[from]) {
		return from, to
	}
	// A head may be set to the left and its numbers to the right, so a line with a phrase for each column is counted off.
	corner := count(len(c) > 0 && l.phrases[0].left > c[0].right)
	if own := corner + i; corner+len(l.phrases) == len(c) && from == to && (own == from || own == from-1) {
		return own, own + 1
	}
	if left, right := max(from-1, first, 1), min(to+1, last); right-left > max(to-from, 1) && p.isCentredIn(c[left].join(c[right-1])) {
		return left, right
	}
	if from == to && len(l.phrases) <= len(c) {
		return c.nearest(p, from, first, last)
	}
	return from, to
}

// freeFor returns the columns between those of the neighbours of a line's i-th phrase.
func (c columns) freeFor(l *line, i int) (first, last int) {
	if last = len(c); i > 0 {
		_, first = c.under(l.phrases[i-1].extent)
	}
	if i+1 < len(l.phrases) {
		last, _ = c.under(l.phrases[i+1].extent)
	}
	return first, last
}

// nearest returns the free column, if one is near, for a phrase that lies just before the column next.
func (c columns) nearest(p *phrase, next, first, last int) (from, to int) {
	reach := 3 * p.size
	switch {
	case next < last && c[next].left-p.right < reach && (next == first || c[next].left-p.right < p.left-c[next-1].right):
		return next, next + 1
	case next > first && p.left-c[next-1].right < reach:
		return next - 1, next
	}
	return next, next
}

// isAlignedWith reports whether a phrase shares the left edge, the right edge or the middle of e.
func (p *phrase) isAlignedWith(e extent) bool {
	return min(math.Abs(p.left-e.left), math.Abs(p.right-e.right), math.Abs(p.middle()-e.middle())) < 0.3*p.size
}

func (p *phrase) isCentredIn(e extent) bool {
	return math.Abs(e.middle()-p.middle()) < max(p.size, 0.08*e.width())
}

// sitsIn reports whether a phrase is of this column alone. Far wider words in its middle may head its neighbours too.
func (p *phrase) sitsIn(column extent) bool {
	mayHeadMore := !p.hasDigit() && p.width() > 2*column.width() && p.isCentredIn(column)
	return !mayHeadMore && p.isAlignedWith(column) || column.left <= p.left && p.right <= column.right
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
