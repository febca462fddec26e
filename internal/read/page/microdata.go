package page

import "golang.org/x/net/html/atom"

// microdata gathers a page's items, as far as they can describe a product.
type microdata struct {
	// root holds the items that are no property of another.
	root thing
	// open are the open elements that have microdata, the innermost last.
	open  []openItem
	count int
}

type openItem struct {
	// scope is the item that properties within the element belong to.
	scope *thing
	// name is the property of that item whose value is the element's text, if there is one.
	name string
}

// enter notes an element with microdata.
func (m *microdata) enter(t *tokenizer, isAside bool) {
	outer := &m.root
	if len(m.open) > 0 {
		outer = m.open[len(m.open)-1].scope
	}
	names := t.attr("itemprop")
	name, opened := localName(string(names[:index(names, ' ')])), openItem{scope: outer}
	switch m.count++; {
	case m.count > maxProperties:
	case t.has("itemscope") || t.has("itemtype"):
		opened.scope = &thing{properties: []property{{name: "@type", text: string(t.attr("itemtype"))}}}
		if outer == &m.root || name == "" && !outer.is("ItemList") {
			outer, name = &m.root, ""
		} else if name == "" {
			name = "itemListElement"
		}
		if !isAside || name != "" {
			outer.properties = append(outer.properties, property{name: name, thing: opened.scope})
		}
	case name == "" || outer == &m.root || !isWanted(name):
	case t.has("content"):
		outer.properties = append(outer.properties, property{name: name, text: unescapeAttribute(t.attr("content"))})
	case name != "description": // That is in the text already.
		opened.name = name
	}
	m.open = append(m.open, opened)
}

// leave closes the innermost element, whose text is given.
func (m *microdata) leave(text []byte) {
	closed := m.open[len(m.open)-1]
	m.open = m.open[:len(m.open)-1]
	if closed.name != "" && len(text) <= maxDeclaredValue {
		closed.scope.properties = append(closed.scope.properties, property{name: closed.name, text: string(text)})
	}
}

// noteItem takes the microdata of an element that is never on the stack. That of html and body lasts to the page's end.
func (p *page) noteItem(t *tokenizer) {
	switch {
	case t.tag == atom.Meta && t.has("itemprop"):
		p.items.enter(t, p.menus > 0)
		p.items.leave(nil)
	case (t.tag == atom.Html || t.tag == atom.Body) && t.has("itemtype") && len(p.stack) == 0 && len(p.items.open) < 2:
		p.items.enter(t, false)
	}
}
