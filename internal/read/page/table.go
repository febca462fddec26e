package page

import (
	"golang.org/x/net/html/atom"
)

// openGrid is a table, a definition list or an ARIA grid that is being read.
type openGrid struct {
	// at is its element's index in the stack.
	at int
	// last is the tag of a definition list's latest term or definition.
	last atom.Atom
}

// grid returns the innermost open grid, or nil.
func (p *page) grid() *openGrid {
	if n := len(p.grids); n > 0 && p.grids[n-1].at >= p.floor {
		return &p.grids[n-1]
	}
	return nil
}

// fitToTable closes what stands between a row or a cell and its table, and returns the element's traits: those of a plain
// block, if it is in no table.
func (p *page) fitToTable(tag atom.Atom, is traits) traits {
	for traitsOf(tag)&tablePart != 0 && len(p.grids) > 1 && p.grid() != nil && p.stack[p.grid().at].id != uint32(atom.Table) &&
		p.findTag(0, atom.Table) >= 0 {
		p.closeFrom(p.grid().at) // a list that was left open in a cell
	}
	g := p.grid()
	if g == nil || p.stack[g.at].is(definitions) {
		return is &^ (tablePart | headerCell)
	}
	closes := cell | caption
	if is&cell == 0 {
		closes |= row | is&rowGroup
	}
	for i := g.at + 1; i < min(len(p.stack), g.at+maxReach); i++ {
		if !p.stack[i].is(closes) {
			continue
		}
		if traitsOf(tag)&tablePart == 0 { // Only HTML's own tags close one another.
			return is &^ (tablePart | headerCell)
		}
		p.closeFrom(i)
	}
	return is
}

// enterTable tells the builder of the table, or the part of one, that has just been pushed.
func (p *page) enterTable(e *element, t *tokenizer) {
	switch {
	case e.is(grid):
		p.grids = append(p.grids, openGrid{at: len(p.stack) - 1})
		p.out.OpenTable()
	case e.is(cell):
		p.out.Cell(e.is(headerCell), span(t, "rowspan", "aria-rowspan"), span(t, "colspan", "aria-colspan"))
	case e.is(row | caption):
		p.out.EndRow()
	case e.is(rowGroup):
		p.out.EndRowGroup()
	}
}

func (p *page) leaveTable(e *element) {
	switch {
	case e.is(grid):
		p.grids = p.grids[:len(p.grids)-1]
		p.out.CloseTable()
	case e.is(cell):
		p.out.EndCell()
	case e.is(row):
		p.out.EndRow()
	case e.is(caption):
		p.out.Caption(e.start.Len)
	case e.is(rowGroup):
		p.out.EndRowGroup()
	}
}

// define reads a definition list as a table of two columns: each term, and all the definitions that follow it.
func (p *page) define(tag atom.Atom) {
	g := p.grid()
	if g == nil || !p.stack[g.at].is(definitions) {
		return
	}
	switch {
	case tag == atom.Dt:
		p.out.EndRow()
		p.out.Cell(true, 1, 1)
	case g.last == atom.Dt:
		p.out.Cell(false, 1, 1)
	}
	g.last = tag
}

// span returns how many rows or columns a cell covers.
func span(t *tokenizer, names ...string) int {
	const rest = 1 << 16
	for _, name := range names {
		switch n, _, ok := leadingNumber(t.attr(name)); {
		case ok && n == 0 && name == "rowspan":
			return rest
		case ok:
			return int(min(n, rest))
		}
	}
	return 1
}
