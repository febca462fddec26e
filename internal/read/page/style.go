package page

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// describe returns an element's traits: its tag's, and what its role, its inline style and its customary class names add.
// Style sheets are not read.
func (p *page) describe(t *tokenizer) traits {
	is := traitsOf(t.tag)
	if is&void != 0 || t.foreign > 0 {
		if takesRoom(t) {
			return is | box
		}
		return is &^ box
	}
	isPanel, isRun, isNamed := false, false, false
	for i := range t.attrs {
		switch a := &t.attrs[i]; string(a.name) {
		case "class":
			is |= p.classes.traits(a.unquoted(), is&block != 0)
			isNamed = true
		case "id":
			is |= classTraits(a.unquoted(), true) & (aside | specs)
		case "style":
			is |= styleTraits(a.unquoted())
			isRun = true
		case "lang":
			isRun = true
		case "role":
			is |= roleTraits(a.unquoted(), is)
			isPanel = equalFold(a.unquoted(), "tabpanel")
		case "hidden":
			is |= hidden
		case "itemprop", "itemscope", "itemtype":
			is |= item
		}
	}
	switch {
	case isPanel, is&hidden != 0 && (t.id&customID != 0 || namesPanel(t.attr("class"))):
		is = is&^hidden | block // A closed tab is read.
	case t.tag == atom.Span && isRun && !isNamed:
		is &^= box // Editors cut words and numbers into such runs.
	case t.tag == atom.Slot:
		is |= spoken // What a slot holds is replaced, if its host has anything to put there.
	case t.tag == atom.Footer && p.findTag(0, atom.Article, atom.Main) < 0:
		is |= aside
	}
	return is
}

// takesRoom recognises a picture or a field within a line.
func takesRoom(t *tokenizer) bool {
	return t.tag == atom.Svg || t.tag == atom.Img || t.tag == atom.Input && !equalFold(t.attr("type"), "hidden")
}

func namesPanel(class []byte) bool {
	return bytes.Contains(class, []byte("tab")) || bytes.Contains(class, []byte("pane"))
}

func roleTraits(role []byte, is traits) traits {
	if is&(grid|tablePart) != 0 {
		if string(role) == "columnheader" || string(role) == "rowheader" {
			return headerCell
		}
		return 0
	}
	switch string(role) {
	case "table", "grid", "treegrid":
		return block | grid
	case "row":
		return block | row
	case "cell", "gridcell":
		return block | cell
	case "columnheader", "rowheader":
		return block | cell | headerCell
	case "heading":
		return block | heading
	case "listitem":
		return block
	case "button", "tab", "option", "radio", "checkbox":
		return control
	case "navigation", "menu", "menubar", "contentinfo":
		return aside
	case "main":
		return content
	case "deletion":
		return struck
	}
	return 0
}

func styleTraits(style []byte) traits {
	var is traits
	for declaration := range bytes.SplitSeq(style, []byte(";")) {
		property, value, _ := bytes.Cut(declaration, []byte(":"))
		property, value = bytes.TrimSpace(property), bytes.TrimSpace(value)
		switch {
		case equalFold(property, "display"):
			is |= displayTraits(value)
		case equalFold(property, "visibility") && hasPrefixFold(value, "hidden"),
			(equalFold(property, "font-size") || equalFold(property, "opacity")) && isZero(value):
			is |= hidden
		case hasPrefixFold(property, "text-decoration") && bytes.Contains(bytes.ToLower(value), []byte("line-through")):
			is |= struck
		case equalFold(property, "vertical-align") && hasPrefixFold(value, "super"):
			is |= raised
		case equalFold(property, "clip") && hasPrefixFold(value, "rect"),
			(equalFold(property, "left") || equalFold(property, "text-indent")) && bytes.HasPrefix(value, []byte("-999")):
			is |= spoken
		case (equalFold(property, "margin-left") || equalFold(property, "margin-right")) && !isZero(value),
			equalFold(property, "float") && !hasPrefixFold(value, "none"):
			is |= control
		}
	}
	return is
}

func displayTraits(value []byte) traits {
	switch {
	case hasPrefixFold(value, "none"):
		return hidden
	case hasPrefixFold(value, "block"), hasPrefixFold(value, "flex"), hasPrefixFold(value, "grid"), hasPrefixFold(value, "table"):
		return block
	}
	return 0
}

func isZero(length []byte) bool {
	n, _, ok := leadingNumber(length)
	return ok && n == 0
}
