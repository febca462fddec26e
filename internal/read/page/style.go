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
		if is &^= box; t.tag == atom.Svg || t.tag == atom.Img || t.tag == atom.Input && !equalFold(t.attr("type"), "hidden") {
			is |= box
		}
		return is
	}
	isPanel, isRun, isNamed := false, false, false
	for _, a := range t.attrs {
		switch string(a.name) {
		case "class":
			is |= classTraits(a.unquoted(), is&block != 0)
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
	case isPanel:
		is = is&^hidden | block
	case t.tag == atom.Span && isRun && !isNamed:
		is &^= box // Editors cut words and numbers into such runs.
	case t.tag == atom.Slot:
		is |= spoken // What a slot holds is replaced, if its host has anything to put there.
	case t.tag == atom.Footer && p.findTag(0, atom.Article, atom.Main) < 0:
		is |= aside
	}
	return is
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

// classTraits reads a class attribute by the customs of the common frameworks and shops.
func classTraits(names []byte, isBlock bool) traits {
	var is traits
	isShownSomewhere := false
	for len(names) > 0 {
		name := names[:index(names, ' ')]
		names = names[min(len(name)+1, len(names)):]
		switch string(name) {
		case "hidden", "hide", "d-none", "is-hidden", "u-hidden", "aok-hidden", "invisible", "ng-hide":
			is |= hidden
		case "a-offscreen", "offscreen", "off-screen", "show-for-sr", "assistive-text", "a11y-hidden", "sr-text":
			is |= spoken
		case "line-through", "strike", "strikethrough", "a-text-strike", "text-decoration-line-through":
			is |= struck
		case "sup", "superscript", "align-super", "numerator":
			is |= raised
		default:
			isShownSomewhere = isShownSomewhere || is&hidden != 0 && (bytes.IndexByte(name, ':') > 0 || bytes.HasPrefix(name, []byte("d-")))
			is |= nameTraits(name, isBlock)
		}
	}
	if isShownSomewhere { // such as "hidden md:inline"
		is &^= hidden
	}
	return is
}

// nameTraits reads the words of one class name or id, such as pip-price__sr-text or relatedProducts.
func nameTraits(name []byte, isBlock bool) traits {
	var is traits
	var buffers [2][16]byte
	var previous []byte
	for n := 0; len(name) > 0; n++ {
		word := buffers[n%2][:0]
		for i := 0; len(name) > 0; i++ {
			c := name[0]
			if i > 0 && 'A' <= c && c <= 'Z' && len(name) > 1 && name[1] >= 'a' {
				break
			}
			if name = name[1:]; !isASCIILetter(rune(c)) {
				break
			}
			if i < cap(word) {
				word = append(word, c|0x20)
			}
		}
		if n == 0 && isState(word) {
			return 0
		}
		switch {
		case !isBlock:
			is |= inlineWordTraits(previous, word)
		case namesAside(previous, word):
			is |= aside
		case len(name) == 0 && namesSpecs(previous, word):
			is |= specs
		}
		previous = word
	}
	return is
}

// namesSpecs recognises the end of a name such as product-specs or specTable.
func namesSpecs(previous, word []byte) bool {
	switch string(word) {
	case "spec", "specs", "specification", "specifications", "dimensions":
		return true
	case "table", "list", "container", "content":
		return namesSpecs(nil, previous)
	}
	return false
}

// isState recognises the first word of a name such as has-menu, which does not say what the element is.
func isState(word []byte) bool {
	switch string(word) {
	case "has", "no", "with", "without", "not", "is", "show":
		return true
	}
	return false
}

func inlineWordTraits(previous, word []byte) traits {
	switch string(word) {
	case "cents", "superscript":
		return raised
	case "visuallyhidden", "screenreader", "sronly":
		return spoken
	case "only", "text":
		if string(previous) == "sr" {
			return spoken
		}
	case "hidden":
		if string(previous) == "visually" {
			return spoken
		}
	case "reader":
		if string(previous) == "screen" {
			return spoken
		}
	case "strikethrough", "strikeout":
		return struck
	}
	return 0
}
