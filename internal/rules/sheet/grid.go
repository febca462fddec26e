package sheet

import (
	"slices"
	"sort"
	"strings"

	"example.com/refleet/internal/rules/shape"
)

// grid is a table with the means to find a cell's neighbours.
type grid struct {
	Span
	cells []shape.Cell
	// outer is the table that holds this one in a cell, or nil.
	outer *grid
	// rows is nil until a cell has been read.
	rows []row
	// picks holds the models that each name may mean.
	picks map[pickKey][]model
}

// row is the cells that begin in one row.
type row struct {
	cells []shape.Cell
	// header holds the indexes of the rows that head this one's columns. A row that is a header has none.
	header Span
	// alone is the index of the last row, up to this one, that is a single cell of text, or -1.
	alone int
}

// cellPlace is a cell of a grid, by index. Outside the tables it is zero.
type cellPlace struct {
	grid *grid
	cell int
}

func (s *Sheet) readGrids() {
	tables := s.shape.Tables
	if len(tables) == 0 {
		tables = tablesIn(s.text)
	}
	var last *grid
	for _, table := range tables {
		if len(table.Cells) == 0 {
			continue
		}
		g := &grid{Span: Span{Start: table.Cells[0].Start, End: table.End}, cells: table.Cells, outer: last}
		for g.outer != nil && g.outer.End <= g.Start {
			g.outer = g.outer.outer
		}
		s.grids, last = append(s.grids, g), g
	}
	slices.SortStableFunc(s.grids, func(a, b *grid) int { return a.Start - b.Start })
}

// gridsFrom returns the index of the first grid that begins after offset.
func (s *Sheet) gridsFrom(offset int) int {
	return sort.Search(len(s.grids), func(i int) bool { return s.grids[i].Start > offset })
}

// gridAt returns the innermost table at offset, or nil.
func (s *Sheet) gridAt(offset int) *grid {
	var g *grid
	if next := s.gridsFrom(offset); next > 0 {
		g = s.grids[next-1]
	}
	for g != nil && g.End <= offset {
		g = g.outer
	}
	return g
}

// segmentAt returns the cell at offset, if there is one, and the end of the text that is read together with it.
func (s *Sheet) segmentAt(offset int) (cellPlace, int) {
	end := len(s.text)
	if next := s.gridsFrom(offset); next < len(s.grids) {
		end = s.grids[next].Start
	}
	g := s.gridAt(offset)
	if g == nil {
		return cellPlace{}, end
	}
	switch i := sort.Search(len(g.cells), func(i int) bool { return g.cells[i].End > offset }); {
	case i == len(g.cells):
		return cellPlace{}, min(end, g.End)
	case g.cells[i].Start > offset:
		return cellPlace{}, min(end, g.cells[i].Start)
	default:
		last := i
		for last+1 < min(len(g.cells), i+mostSides) && s.chainGoesOn(g.cells[last], g.cells[last+1]) {
			last++
		}
		return cellPlace{g, i}, min(end, g.cells[last].End)
	}
}

// chainGoesOn reports whether a multiplication sign joins two cells, as where a PDF leaves wide gaps in "120 × 300 mm".
func (s *Sheet) chainGoesOn(a, b shape.Cell) bool {
	left, right := s.text[a.Start:a.End], s.text[b.Start:b.End]
	return a.Row == b.Row && (strings.HasSuffix(left, "×") && len(left) > len("×") && startsWithDigit(right) ||
		strings.HasPrefix(right, "×") && startsWithDigit(strings.TrimPrefix(right, "×")) && startsWithDigit(left))
}

// rowAt returns the index of the last row that begins at or before offset.
func (g *grid) rowAt(offset int) int {
	return max(sort.Search(len(g.rows), func(i int) bool { return g.rows[i].cells[0].Start > offset })-1, 0)
}

// standsAlone reports whether a line is in a row with no other text, as a heading inside a table is.
func (g *grid) standsAlone(line Span) bool {
	r := g.rowAt(line.End - 1)
	return g.rows[r].alone == r
}

// sectionBefore returns the end of the last row before offset that stands alone, or else the table's start.
func (g *grid) sectionBefore(offset int) int {
	if r := g.rows[g.rowAt(offset)].alone; r >= 0 {
		return g.rows[r].cells[len(g.rows[r].cells)-1].End
	}
	return g.Start
}

// spannedRows is how far up a cell is looked for that spans down to a row.
const spannedRows = 32

// at returns the cell that covers a column of the r-th row, or the zero cell.
func (g *grid) at(r, column int) shape.Cell {
	for up := r; up >= max(r-spannedRows, 0); up-- {
		cells := g.rows[up].cells
		i := sort.Search(len(cells), func(i int) bool { return cells[i].Column+cells[i].Columns > column })
		if i < len(cells) && cells[i].Column <= column {
			if cells[i].Row+cells[i].Rows > g.rows[r].cells[0].Row {
				return cells[i]
			}
			break
		}
	}
	return shape.Cell{}
}

func isEmpty(cell shape.Cell) bool { return cell.Start == cell.End }

// tablesIn finds the tables of a text that has no shape: lines with tabs, and Markdown's rows between bars.
func tablesIn(text string) []shape.Table {
	if !strings.Contains(text, "\t") && !strings.Contains(text, "|") {
		return nil
	}
	var tables []shape.Table
	at, row := 0, 0
	for line := range strings.Lines(text) {
		start, bare := at, strings.TrimSpace(line)
		at += len(line)
		var cells []shape.Cell
		switch {
		case row > 0 && strings.Contains(bare, "|") && strings.Trim(bare, "|-: ") == "":
			for i, table := 0, &tables[len(tables)-1]; row == 1 && i < len(table.Cells); i++ {
				table.Cells[i].Header = true
			}
			continue
		case len(bare) > 1 && bare[0] == '|':
			cells = splitRow(strings.TrimSuffix(bare[1:], "|"), "|", start+strings.IndexByte(line, '|')+1, row)
		case strings.Contains(bare, "\t"):
			cells = splitRow(line, "\t", start, row)
		default:
			row = 0
			continue
		}
		if row++; row == 1 {
			tables = append(tables, shape.Table{Span: shape.Span{Start: start}})
		}
		table := &tables[len(tables)-1]
		table.Cells, table.End = append(table.Cells, cells...), cells[len(cells)-1].End
	}
	return tables
}

func splitRow(line, separator string, at, row int) []shape.Cell {
	var cells []shape.Cell
	for text := range strings.SplitSeq(line, separator) {
		bare := strings.TrimSpace(text)
		start := at + strings.Index(text, bare)
		cells = append(cells, shape.Cell{Span: shape.Span{Start: start, End: start + len(bare)}, Row: row, Column: len(cells), Rows: 1, Columns: 1})
		at += len(text) + len(separator)
	}
	return cells
}
