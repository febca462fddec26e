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

// rowsOf returns the rows of lines that make a table.
func rowsOf(lines []line, columns columns, rules *ruling) []tableRow {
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

// fit is how a line's cells lie under those of a row.
type fit struct {
	// filled counts the line's cells, stacked those under text, and numbers those that put a number under another.
	filled, stacked, numbers int
	// divides is set if two of them are under one cell.
	divides bool
}

func (r *tableRow) fitOf(next tableRow) (f fit) {
	for i, s := range next.slots {
		if above := r.slots[i].phrases; len(s.phrases) > 0 {
			f.filled++
			f.stacked += count(len(above) > 0)
			f.numbers += count(len(above) > 0 && above[len(above)-1].hasDigit() && s.phrases[0].hasDigit() && !s.phrases[0].isProse())
			f.divides = f.divides || r.slots[i].covered && len(next.slots[i-1].phrases) > 0
		}
	}
	return f
}

// goesOn reports whether a line with no rule above it is more of the row. In a ruled table that is likelier.
func (r *tableRow) goesOn(next tableRow, later []line, ruled bool) bool {
	f, size := r.fitOf(next), next.first.size()
	drop := (next.first.base - r.last.base) / size
	hasValues := f.filled > 1 && f.numbers > 0
	switch label, rowLabel := next.slots[0].phrases, r.slots[0].phrases; {
	case f.divides:
		return false
	case len(label) == 0:
		isNearerNext := len(later) > 0 && (later[0].base-next.first.base)/size < drop-0.1
		return !hasValues && (drop < 0.95 || ruled || drop <= 1.7 && !isNearerNext && f.stacked == f.filled)
	case len(rowLabel) == 0:
		return drop < 0.95 || ruled || drop <= 1.7 && r.isTopOfCells(next)
	default:
		return r.wrapsLabel(next, f, drop, later, ruled)
	}
}

// isTopOfCells reports whether a row without a label is only the first lines of cells that are centred on next's.
func (r *tableRow) isTopOfCells(next tableRow) bool {
	filled, prose := 0, 0
	for i, s := range r.slots {
		if len(s.phrases) == 0 {
			continue
		}
		p, below := s.phrases[0], next.slots[i].phrases
		if len(below) == 0 || p.bold || !p.isAlignedWith(below[0].extent) {
			return false
		}
		filled, prose = filled+1, prose+count(p.isProse())
	}
	return filled == 1 || filled == prose
}

// wrapsLabel reports whether next has the rest of the row's label, and no label of its own.
func (r *tableRow) wrapsLabel(next tableRow, f fit, drop float64, later []line, ruled bool) bool {
	label := next.slots[0].phrases[0]
	switch {
	case f.filled > 1 && f.numbers > 0:
		return false
	case drop < 0.95, ruled && f.filled == 1 && (drop < 1.7 || startsLow(label)):
		return true
	}
	labelsAreLow := startsLow(r.slots[0].phrases[0]) ||
		f.filled > 1 && len(later) > 0 && len(later[0].phrases) > 1 && startsLow(later[0].phrases[0])
	return drop <= 1.7 && startsLow(label) && !labelsAreLow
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
