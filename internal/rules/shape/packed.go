package shape

import (
	"errors"
	"maps"
	"slices"
)

// Packed is a Shape as it is stored. Lists of spans are flat lists of small numbers: each entry begins with how far it starts
// from the start of the one before, and its length.
type Packed struct {
	Language string `json:"language,omitzero"`
	// Headings have their level as a third number. The title is left out: a page's record has it.
	Headings []int         `json:"headings,omitempty"`
	Tables   []packedTable `json:"tables,omitempty"`
	// Marks are by kind. A reader keeps a kind that it does not know, and has no use for it.
	Marks map[MarkKind][]int `json:"marks,omitempty"`
	Links []Link             `json:"links,omitempty"`
}

type packedTable struct {
	// At and Caption are a start and a length.
	At      [2]int `json:"at"`
	Caption [2]int `json:"caption,omitzero"`
	// Cells have flags as a third number, and after that, with the flag placed, their row, column, rows and columns.
	Cells []int `json:"cells"`
}

// The flags of a packed cell. With neither beginsRow nor placed, it covers the one place after the cell before.
const (
	header = 1 << iota
	beginsRow
	placed
)

// IsEmpty reports whether there is nothing to store.
func (p Packed) IsEmpty() bool {
	return p.Language == "" && len(p.Headings)+len(p.Tables)+len(p.Marks)+len(p.Links) == 0
}

// Pack returns the shape as it is stored.
func (s Shape) Pack() Packed {
	p := Packed{Language: s.Language, Links: s.Links, Marks: map[MarkKind][]int{}}
	last := 0
	for _, heading := range s.Headings {
		if heading.Level > 0 {
			p.Headings, last = append(p.Headings, heading.Start-last, heading.End-heading.Start, heading.Level), heading.Start
		}
	}
	lastOf := map[MarkKind]int{}
	for _, mark := range s.Marks {
		p.Marks[mark.Kind] = append(p.Marks[mark.Kind], mark.Start-lastOf[mark.Kind], mark.End-mark.Start)
		lastOf[mark.Kind] = mark.Start
	}
	for _, table := range s.Tables {
		p.Tables = append(p.Tables, table.pack())
	}
	return p
}

func (t Table) pack() packedTable {
	p := packedTable{At: [2]int{t.Start, t.End - t.Start}, Caption: [2]int{t.Caption.Start, t.Caption.End - t.Caption.Start}}
	last := Cell{Span: t.Span}
	for _, cell := range t.Cells {
		flags := placed
		switch {
		case cell.Rows != 1 || cell.Columns != 1:
		case cell.Row == last.Row && cell.Column == last.Column+last.Columns:
			flags = 0
		case cell.Row == last.Row+1 && cell.Column == 0:
			flags = beginsRow
		}
		if cell.Header {
			flags |= header
		}
		if p.Cells = append(p.Cells, cell.Start-last.Start, cell.End-cell.Start, flags); flags&placed != 0 {
			p.Cells = append(p.Cells, cell.Row, cell.Column, cell.Rows, cell.Columns)
		}
		last = cell
	}
	return p
}

var errCutShort = errors.New("a list of numbers is cut short")

// Unpack returns the page that a text makes with its stored shape, or an error if the shape is not that text's. The zero Packed
// stands for a page that was stored without one. title is the page's, or "".
func (p Packed) Unpack(text, title string) (Page, error) {
	s := Shape{Language: p.Language, Links: p.Links}
	if title != "" && len(text) > len(title) && text[:len(title)] == title && text[len(title)] == '\n' {
		s.Headings = []Heading{{Span: Span{End: len(title)}}}
	}
	headings := numbers{rest: p.Headings}
	for len(headings.rest) > 0 {
		s.Headings = append(s.Headings, Heading{headings.span(), headings.next()})
	}
	isCutShort := headings.cutShort
	for _, kind := range slices.Sorted(maps.Keys(p.Marks)) {
		marks := numbers{rest: p.Marks[kind]}
		for len(marks.rest) > 0 {
			s.Marks = append(s.Marks, Mark{marks.span(), kind})
		}
		isCutShort = isCutShort || marks.cutShort
	}
	SortMarks(s.Marks)
	for _, packed := range p.Tables {
		table, ok := packed.unpack()
		s.Tables, isCutShort = append(s.Tables, table), isCutShort || !ok
	}
	if isCutShort {
		return Page{}, errCutShort
	}
	return Page{Text: text, Shape: s}, s.Check(text)
}

func (p packedTable) unpack() (Table, bool) {
	t := Table{Span: Span{p.At[0], p.At[0] + p.At[1]}, Caption: Span{p.Caption[0], p.Caption[0] + p.Caption[1]}}
	cells, last := numbers{rest: p.Cells, start: t.Start}, Cell{}
	for len(cells.rest) > 0 {
		cell := Cell{Span: cells.span(), Row: last.Row, Column: last.Column + last.Columns, Rows: 1, Columns: 1}
		flags := cells.next()
		switch cell.Header = flags&header != 0; {
		case flags&placed != 0:
			cell.Row, cell.Column, cell.Rows, cell.Columns = cells.next(), cells.next(), cells.next(), cells.next()
		case flags&beginsRow != 0:
			cell.Row, cell.Column = last.Row+1, 0
		}
		t.Cells, last = append(t.Cells, cell), cell
	}
	return t, !cells.cutShort
}

// numbers reads a flat list.
type numbers struct {
	rest []int
	// start is that of the latest span.
	start    int
	cutShort bool
}

func (n *numbers) next() int {
	if len(n.rest) == 0 {
		n.cutShort = true
		return 0
	}
	first := n.rest[0]
	n.rest = n.rest[1:]
	return first
}

func (n *numbers) span() Span {
	n.start += n.next()
	return Span{n.start, n.start + n.next()}
}
