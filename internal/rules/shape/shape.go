// Package shape is what reading knows of a page besides its words: where its headings and cells are, and which text
// is not plain prose. Readers write it, and the judge uses it to learn what a number is about.
package shape

import (
	"cmp"
	"slices"
)

// Page is a page's saved text with its shape. A snippet has the zero Shape, and a page that was stored without one only its title.
type Page struct {
	// Text has a newline after each row and block, and before each cell as many tabs in its row as its column's number.
	// A cell may hold several lines, so only the Shape says for sure where it ends.
	Text  string
	Shape Shape
}

// Shape describes one text. Each list of spans is in the order in which its entries start.
type Shape struct {
	// Language is the tag that the page declares, such as "de-AT".
	Language string
	Headings []Heading
	Tables   []Table
	Marks    []Mark
	// Links are the most useful of the page's links, the best first. They are no part of its text.
	Links []Link
}

// Link is an address that a page offers, with the words that it stands under.
type Link struct {
	URL  string `json:"url"`
	Text string `json:"text"`
}

// Span is a range of bytes in the text. It neither begins nor ends with white space.
type Span struct {
	Start, End int
}

// Compare orders spans by their start, and one that holds another before it.
func (s Span) Compare(other Span) int { return cmp.Or(s.Start-other.Start, other.End-s.End) }

// Heading governs the text up to the next heading of the same or a lower Level. The page's title has Level 0.
// An empty one only ends the sections before it.
type Heading struct {
	Span
	Level int
}

// Table is a grid: a table, a definition list, or boxes that repeat in rows. One that stands in another's cell follows it
// in the list. A table that only arranges a page is not listed.
type Table struct {
	Span
	Caption Span
	// Cells are in reading order. An empty one has an empty Span, at its place in the text. A row with no text has none.
	Cells []Cell
}

// Cell covers Rows by Columns of its table's grid, from Row and Column, which count from 0.
type Cell struct {
	Span
	Row, Column   int
	Rows, Columns int
	// Header is set if the page marks the cell as one. Many pages mark none.
	Header bool
}

// Mark sets a span apart from plain prose. Marks of one kind never overlap; those of different kinds may.
type Mark struct {
	Span
	Kind MarkKind
}

// SortMarks puts marks in a shape's order.
func SortMarks(marks []Mark) {
	slices.SortFunc(marks, func(x, y Mark) int { return cmp.Or(x.Compare(y.Span), cmp.Compare(x.Kind, y.Kind)) })
}

// MarkKind says how marked text differs.
type MarkKind string

// The kinds of mark.
const (
	// Struck text is crossed out, and proves nothing.
	Struck MarkKind = "struck"
	// Raised text stands above the line, as a footnote's number does. It is no part of the number or unit before it,
	// and where it could be taken for that it begins with a caret: "172^1 mm".
	Raised MarkKind = "raised"
	// Declared text is what the page states of its own product in JSON-LD or microdata, a "label: value" to a line.
	// Its labels are the page's own or else English, and a bare number in it has a decimal point in every language.
	Declared MarkKind = "declared"
	// Aside text is not about the page's own product: menus, footers, reviews and lists of other products.
	// It is known by signs that can mislead, so it is a reason to prefer other text, and none to refuse a quote.
	Aside MarkKind = "aside"
)
