package sheet

import (
	"slices"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// headerRows is the most that head one column.
const headerRows = 4

// noHeader heads the rows that have none above them.
var noHeader = Span{Start: -1, End: -1}

// readRows divides a grid into rows, and finds the headers among them. Many pages mark none.
func (s *Sheet) readRows(g *grid) {
	header, alone, first := noHeader, -1, true
	var filled []shape.Cell
	g.rows = make([]row, 0, min(len(g.cells), g.cells[len(g.cells)-1].Row+1))
	for cells := g.cells; len(cells) > 0; {
		n := 1
		for n < len(cells) && cells[n].Row == cells[0].Row {
			n++
		}
		r, current := len(g.rows), row{cells: cells[:n]}
		adjoins := header.End == r && r > 0
		if !first && !adjoins && s.isPlainRow(current.cells) {
			g.rows, cells = append(g.rows, row{current.cells, header, alone}), cells[n:]
			continue
		}
		switch filled = slices.DeleteFunc(append(filled[:0], current.cells...), isEmpty); {
		case len(filled) == 0:
		case len(filled) == 1 && filled[0].Column == 0:
			alone = r
		case !s.isHeader(current.cells, filled, first, adjoins && hasSpan(g.rows[r-1].cells), adjoins):
			current.header = header
		case adjoins:
			header = Span{Start: max(header.Start, r+1-headerRows), End: r + 1}
		default:
			header = Span{Start: r, End: r + 1}
		}
		current.alone, first = alone, first && len(filled) < 2 && header == noHeader
		g.rows, cells = append(g.rows, current), cells[n:]
	}
}

// isPlainRow settles most rows of a long table at a glance: they begin with a name and end with a figure.
func (s *Sheet) isPlainRow(cells []shape.Cell) bool {
	first, last := &cells[0], &cells[len(cells)-1]
	return len(cells) > 1 && first.Column == 0 && first.Start < first.End && !last.Header && startsWithDigit(s.text[last.Start:last.End])
}

func hasSpan(cells []shape.Cell) bool {
	return slices.ContainsFunc(cells, func(c shape.Cell) bool { return c.Columns > 1 })
}

// isHeader reports whether a row heads the columns below it. first is set for the first row of several cells,
// subdivides under a header that spans columns, and adjoins under any header.
func (s *Sheet) isHeader(cells, filled []shape.Cell, first, subdivides, adjoins bool) bool {
	if !slices.ContainsFunc(filled, func(c shape.Cell) bool { return !c.Header }) {
		return len(cells) > 2 || !s.isValue(filled[len(filled)-1])
	}
	if (first || adjoins) && len(cells) > 2 {
		if corner := s.phrase(Span(cells[0].Span)); first && isEmpty(cells[0]) || corner.Model && corner.Unknown <= 1 && !corner.IsLabel() {
			return true
		}
	}
	if last := filled[len(filled)-1]; !first && !subdivides && filled[0].Column == 0 && startsWithDigit(s.text[last.Start:last.End]) {
		return false
	}
	if slices.ContainsFunc(filled, func(c shape.Cell) bool { return s.isValue(c) }) {
		return false
	}
	if first && len(cells) > 2 || subdivides {
		return true
	}
	return s.areLabels(filled, first)
}

// areLabels reports whether all the cells of a row but the first say what is measured. Below the first row it takes two.
func (s *Sheet) areLabels(filled []shape.Cell, first bool) bool {
	labels := 0
	for _, cell := range filled {
		if cell.End-cell.Start > longestLabel/4 || cell.Column == 0 {
			continue
		}
		if p := s.phrase(Span(cell.Span)); p.Unknown == 0 && (p.IsLabel() || len(p.Axes) > 0) {
			labels++
		}
	}
	return labels > 0 && labels >= len(filled)-1 && (first || labels > 1)
}

// isValue reports whether a cell holds a figure, and not a label or a name.
func (s *Sheet) isValue(cell shape.Cell) bool {
	text := s.text[cell.Start:min(cell.End, cell.Start+longestLabel)]
	if !quantity.HasDigit(text) {
		return false
	}
	if startsWithDigit(text) && !hasLetter(text) {
		return true
	}
	p := s.phrase(Span(cell.Span))
	return p.Measured && (p.Unknown <= qualifierWords || startsWithDigit(text))
}

// above returns the cells that head a column for the r-th row, from the top down.
func (g *grid) above(r, column int) []shape.Cell {
	var cells []shape.Cell
	for header := g.rows[r].header; header.Start >= 0 && header.Start < header.End; header.Start++ {
		if cell := g.at(header.Start, column); !isEmpty(cell) && !slices.Contains(cells, cell) {
			cells = append(cells, cell)
		}
	}
	return cells
}

// isLabel reports whether a heading says what is measured, and so names no model. Over a column, a letter or a unit is enough.
func isLabel(p *quantity.Phrase, overColumn bool) bool {
	return (p.Sized || p.Topic || p.NamesAxis() || overColumn && p.HasUnit() && p.Unknown > 0) && p.Unknown <= qualifierWords && !p.Measured ||
		overColumn && len(p.Axes) == 1 && p.Unknown == 0
}
