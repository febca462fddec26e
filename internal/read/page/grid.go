package page

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/rules/shape"
)

// Many shops draw tables with plain boxes and a style sheet. Such a grid is known by its form: neighbouring elements that
// each hold the same number of short boxes, with labels and values where a table has them.
const (
	maxGridColumns = 12
	maxGridCell    = 120
)

// closedBox is an element that has closed while its parent is open.
type closedBox struct {
	shape.Span
	// cells are its children, if it could be a row.
	cells []shape.Span
}

// closeBox looks for grids among an element's children, and leaves the element for its parent to look at.
func (p *page) closeBox(e *element) {
	children := p.boxes[min(e.boxes, len(p.boxes)):]
	own := closedBox{Span: p.out.Since(e.start.Len)}
	switch {
	case own.Start == own.End, len(children) == 0:
	case len(children) == 1 && children[0].Span == own.Span:
		own.cells = children[0].cells
	case !e.is(grid | rowGroup | row):
		p.findGrids(children)
		own.cells = asRow(own.Span, children, p.out.Bytes())
	}
	p.boxes = p.boxes[:len(p.boxes)-len(children)]
	if own.Start < own.End || e.is(block) {
		p.boxes = append(p.boxes, own)
	}
}

// asRow returns an element's children as cells, if they are few and short and it has no other text.
func asRow(own shape.Span, children []closedBox, text []byte) []shape.Span {
	if len(children) < 2 || len(children) > maxGridColumns || own.End-own.Start > len(children)*maxGridCell {
		return nil
	}
	next, filled, hasLines := own.Start, 0, false
	for _, child := range children {
		if child.Start == child.End {
			continue
		}
		if child.Start != next || child.End-child.Start > maxGridCell || child.End > own.End {
			return nil
		}
		if words := text[child.Start:child.End]; bytes.IndexByte(words, '\n') >= 0 || bytes.IndexByte(words, '\t') >= 0 {
			return nil
		}
		if child.End < own.End {
			if text[child.End] != '\n' && text[child.End] != ' ' {
				return nil
			}
			hasLines = hasLines || text[child.End] == '\n'
		}
		next, filled = child.End+1, filled+1
	}
	if next != own.End+1 || filled < 2 || filled == 2 && !hasLines { // A label and its value on one line need no table.
		return nil
	}
	cells := make([]shape.Span, len(children))
	for i, child := range children {
		cells[i] = child.Span
	}
	return cells
}

// findGrids makes a table of each run of two or more like rows that has a value in it.
func (p *page) findGrids(boxes []closedBox) {
	var rows [][]shape.Span
	text, hasValue, end := p.out.Bytes(), false, 0
	flush := func() {
		if len(rows) > 1 && hasValue {
			p.out.Grid(withoutEmptyColumns(rows))
		}
		rows, hasValue = rows[:0], false
	}
	for _, b := range boxes {
		if b.Start == b.End {
			continue
		}
		if len(rows) > 0 && (len(b.cells) != len(rows[0]) || b.Start != end+1 || text[end] != '\n') {
			flush()
		}
		if end = b.End; b.cells == nil {
			continue
		}
		fits, values := fitsGrid(b.cells, text, len(rows) == 0)
		if !fits {
			flush()
			continue
		}
		rows, hasValue = append(rows, b.cells), hasValue || values
	}
	flush()
}

// fitsGrid reports whether a row's cells read as a table's do, and whether any is a value. A cell that has both a label and
// a number is a line of a list, unless it could name a model: at the head of a column, or of a row of values.
func fitsGrid(cells []shape.Span, text []byte, isFirst bool) (fits, hasValue bool) {
	mixed, filled, leadIsMixed := 0, 0, false
	for column, span := range cells {
		words := text[span.Start:span.End]
		if len(words) == 0 {
			continue
		}
		filled++
		switch digit := slices.IndexFunc(words, isDigit); {
		case digit < 0:
		case isValue(words[:digit]):
			hasValue = true
		case bytes.ContainsAny(words[:digit], ":：") && column == 0:
			return false, false
		case column == 0, filled == 1 && !isFirst:
			leadIsMixed = true
		default:
			mixed++
		}
	}
	switch {
	case leadIsMixed:
		return mixed == 0 && hasValue, hasValue
	case filled == 2:
		return true, hasValue
	}
	return mixed == 0 || isFirst && !hasValue, hasValue
}

// isValue reports whether what stands before a cell's first digit is at most a sign, such as Ø or $.
func isValue(lead []byte) bool {
	return utf8.RuneCount(lead) <= 2 && !bytes.ContainsFunc(lead, func(r rune) bool { return unicode.IsLetter(r) && r != 'Ø' && r != 'ø' && r != '约' && r != '約' })
}

// withoutEmptyColumns drops the columns that hold only icons.
func withoutEmptyColumns(rows [][]shape.Span) [][]shape.Span {
	for c := len(rows[0]) - 1; c >= 0; c-- {
		if !slices.ContainsFunc(rows, func(row []shape.Span) bool { return row[c].Start < row[c].End }) {
			for r := range rows {
				rows[r] = slices.Delete(rows[r], c, c+1)
			}
		}
	}
	return rows
}
