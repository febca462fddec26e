// Package shape is what reading knows of a page besides its words: where its headings and cells are, and which text
// is not plain prose. Readers write it, and the judge uses it to learn what a number is about.
package shape

// Page is a page's saved text with its shape. A snippet, and a page that was stored without a shape, has the zero Shape.
type Page struct {
	// Text has a tab between the cells of a row, empty ones too, and a newline after each row and block.
	Text  string
	Shape Shape
}

// Shape describes one text. Each list is in the order in which its entries start.
type Shape struct {
	// Language is the tag that the page declares, such as "de-AT".
	Language string
	Headings []Heading
	Tables   []Table
	Marks    []Mark
}

// Span is a range of bytes in the text.
type Span struct {
	Start, End int
}

// Heading governs the text up to the next heading of the same or a lower Level. The page's title has Level 0.
type Heading struct {
	Span
	Level int
}

// Table is a grid. One that stands in another's cell follows it in the list.
type Table struct {
	Span
	Caption Span
	// Cells are in reading order. An empty one has an empty Span, at its place in the text.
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

// Mark sets a span apart from plain prose.
type Mark struct {
	Span
	Kind MarkKind
}

// MarkKind says how marked text differs.
type MarkKind string

// The kinds of mark.
const (
	// Struck text is crossed out, and proves nothing.
	Struck MarkKind = "struck"
	// Raised text stands above the line, as a footnote's number does.
	Raised MarkKind = "raised"
	// Declared text is what the page states of its own product in JSON-LD or microdata, a "label: value" to a line.
	Declared MarkKind = "declared"
	// Aside text is not about the page's own product: menus, footers, and lists of other products.
	Aside MarkKind = "aside"
)
