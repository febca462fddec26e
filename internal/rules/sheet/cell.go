package sheet

import (
	"slices"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
)

// headings is what a table says about one cell.
type headings struct {
	grid *grid
	cell shape.Cell
	// start is where the cell's row begins.
	start int
	// labels say what is measured, the nearest first. names stand for the cell's model, or for a part or the package.
	labels, names []Span
	// left and top are the headings of its row and of its column.
	left, top []shape.Cell
	model     model
	legend    int
}

// rowHeadings is the most cells that head one row.
const rowHeadings = 3

// headingsOf finds a cell's headings. Where those of the columns are labels, each row is a model; otherwise the row's
// are the labels, and the columns may be models.
func (s *Sheet) headingsOf(place cellPlace) *headings {
	g := place.grid
	if g.rows == nil {
		s.readRows(g)
	}
	cell := g.cells[place.cell]
	r := g.rowAt(cell.Start)
	h := &headings{grid: g, cell: cell, start: g.rows[r].cells[0].Start, top: g.above(r, cell.Column)}
	left, values := s.leftOf(g, r, cell)
	labelledLeft := slices.ContainsFunc(left, func(c shape.Cell) bool { return isLabel(s.phrase(Span(c.Span)), false) })
	if slices.ContainsFunc(h.top, func(c shape.Cell) bool {
		// Beside a row's label, "Power Bank 10" is a model.
		p := s.phrase(Span(c.Span))
		return isLabel(p, !labelledLeft) && (!labelledLeft || p.Unknown == 0)
	}) {
		h.left = s.namesOfRow(g, r, cell.Column)
		s.sortHeadings(h, h.top, true)
		s.sortHeadings(h, h.left, false)
		if cell.Rows == 1 && (len(h.names) > 0 || len(h.left) == 0) {
			h.model = model{grid: g, index: r}
		}
	} else {
		h.left = left
		for _, c := range slices.Backward(left) {
			h.labels = append(h.labels, Span(c.Span))
		}
		s.readColumn(h, r, values)
	}
	// A unit may have a cell of its own, after its number.
	if next := g.at(r, cell.Column+cell.Columns); !isEmpty(next) && next.End-next.Start <= len("centimetres") {
		if p := s.phrase(Span(next.Span)); p.HasUnit() && p.Unknown == 0 && !isLabel(p, true) {
			h.labels = append(h.labels, Span(next.Span))
		}
	}
	for _, label := range h.labels {
		h.legend = max(h.legend, len(s.phrase(label).Axes))
	}
	return h
}

// readColumn decides whether the cell's column is a model's. values counts the figures that share its row's label.
func (s *Sheet) readColumn(h *headings, r, values int) {
	g := h.grid
	if len(h.left) == 0 && len(h.top) == 0 {
		return
	}
	if values < 2 && !s.headsModels(g, r) {
		h.top = slices.DeleteFunc(h.top, func(c shape.Cell) bool { return !c.Header && !s.phrase(Span(c.Span)).HasUnit() })
		s.sortHeadings(h, h.top, false)
		return
	}
	s.sortHeadings(h, h.top, false)
	spans := len(h.top) > 0 && g.at(g.rows[r].header.End-1, h.cell.Column+h.cell.Columns-1) != g.at(g.rows[r].header.End-1, h.cell.Column)
	if !spans && (len(h.names) > 0 || len(h.top) == 0 && h.cell.Columns == 1) {
		h.model = model{grid: g, index: h.cell.Column, row: g.rows[r].header.Start, across: true}
	}
}

// headsModels reports whether the header over the r-th row plainly has a column for each of several models.
func (s *Sheet) headsModels(g *grid, r int) bool {
	header := g.rows[r].header
	if header.Start < 0 || header.Start == header.End {
		return false
	}
	cells := g.rows[header.Start].cells
	return len(cells) > 2 && (isEmpty(cells[0]) || s.phrase(Span(cells[0].Span)).Model && len(cells) != 4 || cells[1].Header)
}

// sortHeadings files cells among h's labels or its names.
func (s *Sheet) sortHeadings(h *headings, cells []shape.Cell, overColumn bool) {
	for _, c := range slices.Backward(cells) {
		p := s.phrase(Span(c.Span))
		if overColumn && isLabel(p, true) || p.Unknown == 0 && (p.IsLabel() || len(p.Name) == 0 || p.Plain && (overColumn || len(h.labels) == 0)) {
			h.labels = append(h.labels, Span(c.Span))
		} else {
			h.names = append(h.names, Span(c.Span))
		}
	}
}

// leftOf returns the labels to the left of a cell, in order, and how many figures follow them in the row.
func (s *Sheet) leftOf(g *grid, r int, cell shape.Cell) (labels []shape.Cell, values int) {
	const farthest = 64
	values = 1
	for column := cell.Column - 1; column >= 0 && len(labels) < rowHeadings; column-- {
		if cell.Column-column > farthest {
			column = 0
		}
		c := g.at(r, column)
		// A first cell that is empty goes on from the one above.
		for up := r - 1; column == 0 && isEmpty(c) && up >= max(r-spannedRows, g.rows[r].header.End, 0); up-- {
			c = g.at(up, 0)
		}
		switch {
		case isEmpty(c) || slices.Contains(labels, c):
		case !s.isValue(c) || c.Column == 0 && c.Header:
			labels = append(labels, c)
		case len(labels) > 0:
			column = 0
		default:
			values++
		}
	}
	if next := g.at(r, cell.Column+cell.Columns); !isEmpty(next) && s.isValue(next) {
		values++
	}
	// In "Colour | red | Width | 10 cm" the row is two fields.
	if len(labels) == rowHeadings && cell.Column == rowHeadings && isLabel(s.phrase(Span(labels[0].Span)), false) && labels[2].Rows == 1 {
		labels = labels[:1]
	}
	slices.Reverse(labels)
	return labels, values
}

// namesOfRow returns the cells before a column that name the r-th row: those whose own columns measure nothing.
func (s *Sheet) namesOfRow(g *grid, r, before int) []shape.Cell {
	var names []shape.Cell
	for column := range min(before, rowHeadings) {
		cell := g.at(r, column)
		measures := slices.ContainsFunc(g.above(r, column), func(c shape.Cell) bool { return isLabel(s.phrase(Span(c.Span)), true) })
		if s.isValue(cell) && (measures || len(names) > 0) || len(names) > 0 && startsWithDigit(s.text[cell.Start:cell.End]) {
			break
		}
		if !isEmpty(cell) && !slices.Contains(names, cell) {
			names = append(names, cell)
		}
	}
	return names
}

// chainList makes one chain of a cell's numbers, "69/176/48", if a heading's legend has an axis for each.
func (h *headings) chainList(found []quantity.Quantity) {
	if len(found) != h.legend || h.legend < 2 || found[len(found)-1].Chain != len(found)-1 {
		return
	}
	for i := range found {
		found[i].Chain, found[i].Place, found[i].Places = 0, i, len(found)
	}
	quantity.ShareLastUnit(found)
}

// readHeadings gives st what the headings of its cell say.
func (s *Sheet) readHeadings(st *Statement, h *headings) {
	st.Cell, st.Row, st.Column = Span(h.cell.Span), s.joined(h.left), s.joined(h.top)
	if h.model != (model{}) {
		st.model = h.model
	}
	own := st.about
	// A cell's later sentences are not its value.
	isValue := st.IsChain() || st.Axis() != quantity.Unlabelled || st.Start-h.cell.Start <= longestLabel/4 && !own.labelled
	for _, label := range h.labels {
		s.takeHeading(st, label, &own, isValue)
	}
	for _, name := range h.names {
		p := s.phrase(name)
		if p.Unknown == 0 {
			st.about.take(p, true)
		} else if p.Thing != quantity.NoThing && p.Unknown <= qualifierWords {
			st.about.mention(p) // "Small drawer" may be a part, or a model.
		}
		if p.LendsLength() && !p.Measured && st.Axis() != quantity.Unlabelled {
			p.LendUnit(st.Quantities) // "Nord Max (mm)"
		}
	}
}

// takeHeading gives st what one of its cell's labels says. own is what the cell itself said.
func (s *Sheet) takeHeading(st *Statement, label Span, own *about, isValue bool) {
	p := s.phrase(label)
	if isValue {
		if st.lend(p); p.Unknown == 0 && len(p.Axes) == 1 && !p.Sized {
			p.LendAxes(st.Quantities)
		}
	}
	if p.Contents && !p.Sized || own.whole && p.Thing < quantity.Package {
		return
	}
	st.about.take(p, isValue && (p.IsLabel() || !own.sized))
	// The W of "W46 x D52" does not say whose size it is, so the heading still may.
	if len(st.about.name) == 0 && (!own.labelled || !own.sized && (st.IsChain() || p.Sized)) {
		st.about.tag(p, label, true)
		st.about.attached = len(p.Axes) == 1
	}
	if st.Label == "" || !own.labelled && p.IsLabel() && !s.phrase(st.LabelAt).IsLabel() {
		st.Label, st.LabelAt = s.Shown(label), label
	}
}

func (s *Sheet) joined(cells []shape.Cell) string {
	texts := make([]string, len(cells))
	for i, c := range cells {
		texts[i] = s.Shown(Span(c.Span))
	}
	return strings.Join(texts, " ")
}
