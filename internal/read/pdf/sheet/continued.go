package sheet

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	// edgeShare is the part of a page's height, at its foot and at its top, within which a table is broken off and goes on.
	edgeShare = 0.25
	// maxMirrorShift is how far the margins of facing pages may differ, in points.
	maxMirrorShift = 40
)

// leaf is the blocks of a page's main direction, in the order of reading.
type leaf struct {
	bounds Box
	blocks []*block
	traces []trace
}

// trace is what stays the same in a running head or foot from page to page: its height, and its text but for numbers.
type trace struct {
	y       float64
	letters string
}

func leafOf(blocks []*block, bounds Box) leaf {
	l := leaf{bounds: bounds, blocks: slices.Clone(blocks)}
	for _, b := range blocks {
		var letters strings.Builder
		letters.WriteString(b.text.letters())
		for _, row := range b.rows {
			for _, c := range row {
				letters.WriteString(c.text.letters())
			}
		}
		l.traces = append(l.traces, trace{math.Round(b.top - bounds.Top), letters.String()})
	}
	return l
}

func (t text) letters() string {
	return strings.Join(strings.FieldsFunc(t.String(), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// own returns the indexes of the blocks that are not running heads or feet, which other has too.
func (l leaf) own(other leaf) (own []int) {
	running := make(map[trace]bool, len(other.traces))
	for _, p := range other.traces {
		running[p] = true
	}
	for i, p := range l.traces {
		if !running[p] {
			own = append(own, i)
		}
	}
	return own
}

// continueTable moves the rows that begin a page to the table that ended the page before, so that they are under its
// head. It returns the block that it has emptied, or nil.
func (l leaf) continueTable(before leaf) *block {
	ended, begun := before.own(l), l.own(before)
	if len(ended) == 0 || len(begun) == 0 {
		return nil
	}
	table, rest := before.blocks[ended[len(ended)-1]], l.blocks[begun[0]]
	brokenOff := before.bounds.Bottom-table.bottom < edgeShare*before.bounds.Height() && rest.top-l.bounds.Top < edgeShare*l.bounds.Height()
	if table.rows == nil || !brokenOff || !table.columns.match(rest.columns) || !rest.isBodyOf(table) {
		return nil
	}
	table.rows, table.columns, table.bottom = append(table.rows, rest.rows...), rest.columns, rest.bottom
	l.blocks[begun[0]] = table // It may go on to the next page too.
	return rest
}

// match reports whether the columns stand where other's do, or would on a facing page.
func (c columns) match(other columns) bool {
	overlapAt := func(shift float64) bool {
		return slices.EqualFunc(c, other, func(a, b extent) bool { return b.overlaps(extent{a.left + shift, a.right + shift}) })
	}
	if len(c) != len(other) {
		return false
	}
	shift := other[0].left - c[0].left
	return overlapAt(0) || math.Abs(shift) <= maxMirrorShift && overlapAt(shift)
}

// isBodyOf reports whether b's first row is plainly no head, and does not begin table over again, as the same table
// for another product would. In doubt they stay apart: no head is better than the wrong one.
func (b *block) isBodyOf(table *block) bool {
	const openingRows = 4
	row := b.rows[0]
	label := row[0].text.String()
	reopens := slices.ContainsFunc(table.rows[:min(len(table.rows), openingRows)], func(r []cell) bool {
		return len(r) > 0 && r[0].text.String() == label
	})
	isBold := func(c cell) bool { return c.bold }
	if label == "" || reopens || slices.ContainsFunc(row[1:], isBold) {
		return false
	}
	return slices.ContainsFunc(table.rows[0][1:], isBold) ||
		slices.ContainsFunc(row[1:], func(c cell) bool { return strings.IndexFunc(c.text.String(), unicode.IsDigit) == 0 })
}
