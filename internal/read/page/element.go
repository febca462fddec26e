package page

import (
	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/read/layout"
)

// traits is what an element does to the text in it, by its tag or by its attributes.
type traits uint32

const (
	// block has lines of its own, and control stands apart within a line: the buttons 38 and 40 do not read 3840.
	block traits = 1 << iota
	control
	// box is an inline element that a style sheet may well set apart from its neighbours.
	box
	void
	preformatted
	heading

	grid
	rowGroup
	row
	cell
	headerCell
	caption
	definitions

	struck
	raised
	lowered
	hidden
	// spoken text is only for screen readers.
	spoken

	aside
	// content is a page's main part, by its own word.
	content
	link
	// item is an element with microdata.
	item
	// specs is named for specifications, and code shows a program's text.
	specs
	code

	tablePart = rowGroup | row | cell | caption
)

// element is one that is open.
type element struct {
	id uint32
	// traits may be taken away while it is open. counted are those that it opened with.
	traits, counted traits
	// seam is what stood before it.
	seam seam
	// level is a heading's, and anchor a link's index among the page's.
	level, anchor int
	// start is where the text stood when it opened, and the rest what the page's counts of those were.
	start                   layout.Place
	breaks, boxes, subjects int
}

// is reports whether the element has one of the traits.
func (e *element) is(some traits) bool { return e.traits&some != 0 }

// traitsOf returns what a browser's own style sheet makes of a tag.
func traitsOf(tag atom.Atom) traits {
	switch tag {
	case atom.Span, atom.Label, atom.Data, atom.Time, atom.Output, atom.Slot, 0:
		return box
	case atom.A:
		return box | link
	case atom.Div, atom.P, atom.Li, atom.Ul, atom.Ol, atom.Address, atom.Aside, atom.Blockquote, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Dir, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Form, atom.Header,
		atom.Hgroup, atom.Legend, atom.Menu, atom.Optgroup, atom.Option, atom.Search, atom.Section, atom.Summary,
		atom.Article, atom.Footer:
		return block
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return block | heading
	case atom.Nav:
		return block | aside
	case atom.Main:
		return block | content
	case atom.Pre, atom.Listing:
		return block | preformatted | code
	case atom.Code, atom.Kbd, atom.Samp:
		return code
	case atom.Button, atom.Select, atom.Rt:
		return control
	case atom.Del, atom.S, atom.Strike:
		return struck
	case atom.Sup:
		return raised
	case atom.Sub:
		return lowered
	case atom.Br, atom.Hr, atom.Xmp, atom.Plaintext:
		return void | block
	case atom.Textarea:
		return void | control
	case atom.Img, atom.Input, atom.Embed, atom.Iframe,
		atom.Meta, atom.Link, atom.Base, atom.Area, atom.Col, atom.Colgroup, atom.Source, atom.Track, atom.Wbr, atom.Param,
		atom.Script, atom.Style, atom.Title, atom.Noscript, atom.Noframes, atom.Noembed, atom.Html, atom.Head, atom.Body:
		return void // The tokenizer has read the content of some, and the rest never close.
	}
	return tableTraits(tag)
}

func tableTraits(tag atom.Atom) traits {
	switch tag {
	case atom.Table:
		return block | grid
	case atom.Dl:
		return block | grid | definitions
	case atom.Thead, atom.Tbody, atom.Tfoot:
		return block | rowGroup
	case atom.Tr:
		return block | row
	case atom.Td:
		return block | cell
	case atom.Th:
		return block | cell | headerCell
	case atom.Caption:
		return block | caption
	}
	return 0
}
