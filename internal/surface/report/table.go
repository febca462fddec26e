package report

import (
	"slices"

	"example.com/refleet/internal/rules/shape"
)

const (
	// A table of up to wholeRows is shown whole. A longer one shows its head and the rows about the quote, up to maxRows.
	wholeRows  = 8
	maxRows    = 24
	maxColumns = 10
	// headRows is how deep a table's head may be.
	headRows = 3
)

// table is the part of a page's table that a reader needs to see what a quote is about.
type table struct {
	// Caption is the table's own, or else the heading above it.
	Caption stretch
	Rows    []tableRow
	// Partial says that rows or columns are left out.
	Partial bool
}

type tableRow struct {
	Cells []cell
	// AfterGap says that the rows just above are left out.
	AfterGap bool
}

type cell struct {
	Text          stretch
	Rows, Columns int
	Header        bool
	// Proves marks a cell that has a figure of the claim.
	Proves bool
}

// grid returns the innermost table that has the first figure, or else the quote's end, or nil.
func (m marking) grid() *shape.Table {
	focus := shape.Span{Start: m.quote.End - 1, End: m.quote.End}
	if len(m.figures) > 0 {
		focus = m.figures[0]
	}
	for i, grid := range slices.Backward(m.Shape.Tables) {
		if len(grid.Cells) > 0 && overlap(grid.Span, focus) {
			return &m.Shape.Tables[i]
		}
	}
	return nil
}

func (m marking) table(grid *shape.Table) *table {
	rows, columns := m.chooseLines(grid)
	t := &table{Caption: m.around(m.caption(grid)), Rows: make([]tableRow, len(rows))}
	// Each place of what is shown has the cell that starts there, or is covered by one, or is a hole in the page's table.
	starts, covered := map[[2]int]cell{}, map[[2]int]bool{}
	for _, c := range grid.Cells {
		top, height := among(rows, c.Row, c.Rows)
		left, width := among(columns, c.Column, c.Columns)
		if height == 0 || width == 0 {
			t.Partial = true
			continue
		}
		starts[[2]int{top, left}] = cell{Text: m.around(c.Span), Rows: height, Columns: width, Header: c.Header, Proves: m.hasFigure(c.Span)}
		for i := range height * width {
			covered[[2]int{top + i/width, left + i%width}] = true
		}
	}
	for y := range rows {
		t.Rows[y].AfterGap = t.Partial && y > 0 && rows[y] > rows[y-1]+1
		for x := range columns {
			if c, ok := starts[[2]int{y, x}]; ok {
				t.Rows[y].Cells = append(t.Rows[y].Cells, c)
			} else if !covered[[2]int{y, x}] {
				t.Rows[y].Cells = append(t.Rows[y].Cells, cell{Rows: 1, Columns: 1})
			}
		}
	}
	return t
}

func (m marking) caption(grid *shape.Table) shape.Span {
	if grid.Caption.Start < grid.Caption.End {
		return grid.Caption
	}
	for _, heading := range slices.Backward(m.Shape.Headings) {
		if heading.End <= grid.Start && m.quote.Start >= grid.Start { // A quote that begins above the table shows that text itself.
			return heading.Span
		}
	}
	return shape.Span{}
}

// chooseLines returns the rows and the columns to show. Those with a figure come before the head, and that before the rest.
func (m marking) chooseLines(grid *shape.Table) (rows, columns []int) {
	take := func(lines *[]int, limit, line int) {
		if len(*lines) < limit && !slices.Contains(*lines, line) {
			*lines = append(*lines, line)
		}
	}
	first, last := grid.Cells[0], grid.Cells[len(grid.Cells)-1]
	for _, wanted := range []func(shape.Cell) bool{
		func(c shape.Cell) bool { return m.hasFigure(c.Span) },
		func(c shape.Cell) bool { return c == first },
		func(c shape.Cell) bool { return overlap(c.Span, m.quote) },
	} {
		for _, c := range grid.Cells {
			if wanted(c) {
				take(&rows, maxRows, c.Row)
				take(&columns, maxColumns, c.Column)
			}
		}
	}
	quoted := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return row == first.Row && len(rows) > 1 })
	for _, c := range grid.Cells {
		inHead := c.Header && c.Column > 0 && c.Row < first.Row+headRows
		if last.Row-first.Row < wholeRows || inHead || slices.Contains(quoted, c.Row-1) || slices.Contains(quoted, c.Row+1) {
			take(&rows, maxRows, c.Row)
		}
		take(&columns, maxColumns, c.Column)
	}
	slices.Sort(rows)
	slices.Sort(columns)
	return rows, columns
}

// among returns which of the shown lines a cell covers: the index of the first, and how many.
func among(shown []int, from, count int) (first, covers int) {
	first, _ = slices.BinarySearch(shown, from)
	end, _ := slices.BinarySearch(shown, from+count)
	return first, end - first
}
