package sheet

import "slices"

// slot is a cell of a table that is being put together.
type slot struct {
	phrases       []*phrase
	rows, columns int
	// covered is set where a cell from above or from the left reaches.
	covered bool
}

// tableRow is the lines of one row, with a slot for each column.
type tableRow struct {
	first, last *line
	slots       []slot
}

// tableOf returns the rows of lines that make a table, or nil if they have too few or too many columns.
func tableOf(lines []line, rules *ruling) []tableRow {
	columns := columnsOf(lines)
	if len(columns) < 2 {
		return nil
	}
	across, ruled := columns[0].join(columns[len(columns)-1]), 0
	for i := 1; i < len(lines); i++ {
		ruled += count(rules.parts(&lines[i-1], &lines[i], across))
	}
	var rows []tableRow
	for i := range lines {
		next := tableRow{&lines[i], &lines[i], columns.slotsOf(&lines[i])}
		if i == 0 || rules.parts(&lines[i-1], &lines[i], across) || !rows[len(rows)-1].goesOn(next, lines[i+1:], ruled >= 2 && 4*ruled >= len(lines)) {
			rows = append(rows, next)
		} else {
			rows[len(rows)-1].add(next)
		}
	}
	spanRows(rows, columns, rules)
	return rows
}

// goesOn reports whether a line with no rule above it is more of the row. In a ruled table that is likelier.
func (r *tableRow) goesOn(next tableRow, later []line, ruled bool) bool {
	size := next.first.size()
	drop := (next.first.base - r.last.base) / size
	var filled, collisions, stackedNumbers int
	divides := false
	for i, s := range next.slots {
		if above := r.slots[i].phrases; len(s.phrases) > 0 {
			filled++
			divides = divides || r.slots[i].covered && len(next.slots[i-1].phrases) > 0
			collisions += count(len(above) > 0)
			stackedNumbers += count(len(above) > 0 && above[len(above)-1].hasDigit() && s.phrases[0].hasDigit() && !s.phrases[0].isProse())
		}
	}
	label, rowLabel := next.slots[0].phrases, r.slots[0].phrases
	switch {
	case divides, filled > 1 && stackedNumbers > 0 && (len(label) == 0 || len(rowLabel) > 0 && !startsLow(label[0])):
		return false
	case drop < 0.95, ruled && (filled == 1 || len(label) == 0 || len(rowLabel) == 0 || collisions == 0):
		return true
	case drop > 1.7, !ruled && len(later) > 0 && later[0].base-next.first.base < (drop-0.1)*size && len(label) == 0:
		return false
	case len(label) == 0:
		return collisions == filled
	case len(rowLabel) == 0:
		return collisions <= 1 && !slices.ContainsFunc(r.slots, func(s slot) bool { return len(s.phrases) > 0 && !s.phrases[0].isProse() })
	}
	return startsLow(label[0]) && !startsLow(rowLabel[0]) && !slices.ContainsFunc(later[:min(len(later), 1)], func(l line) bool {
		return filled > 1 && len(l.phrases) > 1 && startsLow(l.phrases[0])
	}) && (filled == 1 || stackedNumbers == 0)
}

func (r *tableRow) add(next tableRow) {
	r.last = next.last
	for i, s := range next.slots {
		if len(s.phrases) == 0 {
			continue
		}
		at := i
		for r.slots[at].covered {
			at--
		}
		into := &r.slots[at]
		into.phrases = append(into.phrases, s.phrases...)
		for c := at + into.columns; c < i+s.columns && len(r.slots[c].phrases) == 0; c++ {
			r.slots[c].covered, into.columns = true, into.columns+1
		}
	}
}

// spanRows joins a cell with an empty one above or below it, where the rule between their rows stops short of them.
func spanRows(rows []tableRow, columns columns, rules *ruling) {
	tops := make([]int, len(columns))
	for i := 1; i < len(rows); i++ {
		drawn := make([]bool, len(columns))
		for c, column := range columns {
			drawn[c] = rules.drawnBetween(rows[i-1].last, rows[i].first, column.middle())
		}
		for c := range columns {
			above, s := &rows[tops[c]].slots[c], &rows[i].slots[c]
			if drawn[c] || !slices.Contains(drawn, true) || s.covered || above.covered || s.columns+above.columns > 2 ||
				len(above.phrases) > 0 && len(s.phrases) > 0 && !startsLow(s.phrases[0]) {
				tops[c] = i
				continue
			}
			above.phrases, above.rows = append(above.phrases, s.phrases...), above.rows+1
			*s = slot{covered: true}
		}
	}
}
