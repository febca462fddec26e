package layout

import (
	"bytes"
	"slices"

	"example.com/refleet/internal/rules/shape"
)

const (
	// maxCells is how many cells of a page are recorded. Later ones still get their tabs.
	maxCells = 200_000
	// maxSpan is the most columns that a cell covers, and how far along a row cells from the rows above are looked for.
	maxSpan = 64
	// maxPadding is the most tabs that stand for the columns that other cells cover, before one cell.
	maxPadding = 16
	// maxLabel is the longest cell whose lines may be joined.
	maxLabel = 120
	// leastPane is the least text in a cell that is a pane of the page, and no value.
	leastPane = 1000
)

// table is one that is being written.
type table struct {
	shape.Table
	before Place
	// row is the present row's number, first the index of its first cell, and groupRow the first row of its group.
	row, first, groupRow int
	// column is that of the row's latest cell, and next the one after it.
	column, next  int
	inRow, inCell bool
	// covered holds, for each column, the first row that no cell above reaches.
	covered []int
}

// OpenTable begins a table, which may be within a cell of another.
func (b *Builder) OpenTable() {
	b.open = append(b.open, table{before: b.Here()})
	b.gap, b.tabs = rowGap, 0
}

// Caption makes the text since start the open table's caption.
func (b *Builder) Caption(start int) {
	if span := b.Since(start); span.Start < span.End {
		b.open[len(b.open)-1].Caption = span
	}
}

// Cell begins the next cell of the open table's row, and the row too if none is open. The cell covers at least one row and
// column, and holds what is written until it, its row or its table is ended.
func (b *Builder) Cell(header bool, rows, columns int) {
	b.EndCell()
	t := &b.open[len(b.open)-1]
	column := t.next
	if !t.inRow {
		t.inRow, t.first = true, len(t.Cells)
		b.gap = rowGap
	}
	for column < len(t.covered) && t.covered[column] > t.row {
		column++
	}
	b.tabs += min(column-t.column, maxPadding)
	rows, columns = min(max(rows, 1), maxCells), min(max(columns, 1), maxSpan)
	t.column, t.next = column, column+columns
	for c := column; rows > 1 && c < min(t.next, maxSpan); c++ {
		for len(t.covered) <= c {
			t.covered = append(t.covered, 0)
		}
		t.covered[c] = t.row + rows
	}
	if b.cells++; b.cells <= maxCells {
		t.inCell = true
		t.Cells = append(t.Cells, shape.Cell{Span: shape.Span{Start: b.Len()}, Row: t.row, Column: column, Rows: rows, Columns: columns, Header: header})
	}
}

// EndCell ends the open cell, if there is one.
func (b *Builder) EndCell() {
	if t := &b.open[len(b.open)-1]; t.inCell {
		cell := &t.Cells[len(t.Cells)-1]
		cell.Span, t.inCell = b.Since(cell.Start), false
	}
}

// EndRow ends the open row, if there is one.
func (b *Builder) EndRow() {
	b.EndCell()
	b.gap, b.tabs = rowGap, 0
	t := &b.open[len(b.open)-1]
	if !t.inRow {
		return
	}
	row := t.Cells[t.first:]
	t.inRow, t.row, t.column, t.next = false, t.row+1, 0, 0
	if !slices.ContainsFunc(row, isFilled) {
		t.Cells = t.Cells[:t.first]
		return
	}
	placeEmptyCells(row, b.text)
	for _, cell := range row {
		if len(row) > 1 {
			joinLabel(b.text[cell.Start:cell.End])
		}
	}
}

// EndRowGroup ends a table's head, body or foot, beyond which no cell reaches.
func (b *Builder) EndRowGroup() {
	b.EndRow()
	t := &b.open[len(b.open)-1]
	t.covered = t.covered[:0]
	for i := len(t.Cells) - 1; i >= 0 && t.Cells[i].Row >= t.groupRow; i-- {
		t.Cells[i].Rows = min(t.Cells[i].Rows, t.row-t.Cells[i].Row)
	}
	t.groupRow = t.row
}

// CloseTable ends the open table.
func (b *Builder) CloseTable() {
	b.EndRowGroup()
	t := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	if t.Span = b.Since(t.before.Len); t.Start == t.End {
		b.gap, b.tabs = max(t.before.gap, Line), t.before.tabs
		return
	}
	if b.gap = Line; holdsData(t.Table) {
		for i := range t.Cells { // An empty corner stands among the tabs before the first word.
			t.Cells[i].Start, t.Cells[i].End = max(t.Cells[i].Start, t.Start), max(t.Cells[i].End, t.Start)
		}
		b.tables = append(b.tables, t.Table)
	}
}

// Table writes a whole table of cells that cover one row and column each.
func (b *Builder) Table(rows [][]string) {
	b.OpenTable()
	for _, row := range rows {
		for _, text := range row {
			b.Cell(false, 1, 1)
			b.WriteLines([]byte(text))
		}
		b.EndRow()
	}
	b.CloseTable()
}

// Grid makes a table of text that is already written. Its rows have the same number of cells, of which at least one has
// text, and one byte stands between a cell's text and the next one's. An empty cell is an empty span.
func (b *Builder) Grid(rows [][]shape.Span) {
	if b.cells += len(rows) * len(rows[0]); b.cells > maxCells {
		return
	}
	var t shape.Table
	for r, row := range rows {
		first, begun := len(t.Cells), false
		for c, span := range row {
			cell := shape.Cell{Span: span, Row: r, Column: c, Rows: 1, Columns: 1}
			if begun && isFilled(cell) {
				b.text[span.Start-1] = '\t'
			}
			begun = begun || isFilled(cell)
			t.Cells = append(t.Cells, cell)
		}
		placeEmptyCells(t.Cells[first:], b.text)
	}
	t.Span = shape.Span{Start: t.Cells[0].Start, End: t.Cells[len(t.Cells)-1].End}
	b.tables = append(b.tables, t)
}

func isFilled(cell shape.Cell) bool { return cell.Start < cell.End }

// placeEmptyCells moves each empty cell of a row to its place among the tabs.
func placeEmptyCells(row []shape.Cell, text []byte) {
	for i := len(row) - 2; i >= 0; i-- {
		cell, next := &row[i], row[i+1]
		if isFilled(*cell) {
			continue
		}
		at := next.Start
		for n := next.Column - cell.Column; n > 0 && at > cell.Start && text[at-1] == '\t'; n-- {
			at--
		}
		cell.Span = shape.Span{Start: at, End: at}
	}
}

// joinLabel puts a short cell on one line, so that "Width", "(mm)" does not break up its row. Where two of its lines have
// numbers they stay apart, or 215 and 118 would read as one.
func joinLabel(cell []byte) {
	if len(cell) > maxLabel || bytes.IndexByte(cell, '\n') < 0 || bytes.IndexByte(cell, '\t') >= 0 {
		return
	}
	numbered := 0
	for line := range bytes.Lines(cell) {
		if bytes.ContainsAny(line, "0123456789") {
			numbered++
		}
	}
	for i, c := range cell {
		if c == '\n' && numbered < 2 {
			cell[i] = ' '
		}
	}
}

// holdsData tells a table of values from a list, and from one that arranges a page in panes.
func holdsData(t shape.Table) bool {
	const leastRowsBesidePane = 3
	longest, pairedRows, filled, row := 0, 0, 0, -1
	for _, cell := range t.Cells {
		if cell.Row != row {
			row, filled = cell.Row, 0
		}
		if longest = max(longest, cell.End-cell.Start); isFilled(cell) {
			if filled++; filled == 2 {
				pairedRows++
			}
		}
	}
	return pairedRows >= leastRowsBesidePane || pairedRows > 0 && longest < leastPane
}
