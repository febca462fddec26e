package page

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxProperties is how many properties are kept of a page's JSON-LD, and as many of its microdata.
const maxProperties = 5000

// thing is an item in schema.org's terms, from JSON-LD or microdata.
type thing struct {
	properties []property
}

// property has text or a thing. One with several values is there once for each.
type property struct {
	name, text string
	thing      *thing
}

// text returns the first value of the first of the properties that has one. That of a thing, such as a brand, is its name.
func (t *thing) text(names ...string) string {
	for _, name := range names {
		for _, p := range t.properties {
			if p.name == name && p.thing != nil {
				p.text = p.thing.text("name", "@value")
			}
			if p.name == name && p.text != "" {
				return p.text
			}
		}
	}
	return ""
}

// is reports whether a thing has one of the types.
func (t *thing) is(types ...string) bool {
	return slices.ContainsFunc(t.properties, func(p property) bool { return p.name == "@type" && slices.Contains(types, localName(p.text)) })
}

// products appends the products that a thing stands for or is about. It does not look into lists of others.
func (t *thing) products(found []*thing) []*thing {
	if t.is("Product", "ProductGroup", "ProductModel", "IndividualProduct") {
		return append(found, t)
	}
	for _, p := range t.properties {
		if p.thing != nil && isWayToProduct(p.name) {
			found = p.thing.products(found)
		}
	}
	return found
}

func isWayToProduct(name string) bool {
	return name == "" || name == "@graph" || name == "mainEntity" || name == "itemReviewed" || name == "itemOffered"
}

// isWanted recognises the properties that can end up in a page's text, or lead to those.
func isWanted(name string) bool {
	switch name {
	case "@type", "@value", "description", "additionalProperty", "hasMeasurement", "hasVariant",
		"value", "minValue", "maxValue", "unitText", "unitCode", "propertyID":
		return true
	}
	return isWayToProduct(name) || slices.ContainsFunc(declaredFields, func(f declaredField) bool { return slices.Contains(f.names, name) })
}

// localName returns Product for https://schema.org/Product and schema:Product.
func localName(name string) string { return name[strings.LastIndexAny(name, "/:#")+1:] }

// thingReader reads JSON-LD token by token, so a block with a syntax error still gives what stands before the error.
type thingReader struct {
	json  *jsontext.Decoder
	count int
}

// linkedThings returns a thing that holds those of the JSON-LD blocks that mention a product. It may change the blocks.
func linkedThings(blocks [][]byte) *thing {
	root, reader := new(thing), thingReader{json: new(jsontext.Decoder)}
	for _, block := range blocks {
		if !bytes.Contains(block, []byte("Product")) {
			continue
		}
		for openLinkedData(reader.json, block); reader.value(root, "") == nil; {
			continue
		}
	}
	return root
}

// value reads one value into the named property of a thing.
func (r *thingReader) value(of *thing, name string) error {
	if r.json.StackDepth() >= maxLinkedDepth || r.count >= maxProperties || !isWanted(name) {
		return r.json.SkipValue()
	}
	token, err := r.json.ReadToken()
	if err != nil {
		return err
	}
	r.count++
	switch token.Kind() {
	case '"', '0', 't', 'f':
		of.properties = append(of.properties, property{name: name, text: strings.TrimSpace(token.String())})
	case '{':
		inner := new(thing)
		of.properties = append(of.properties, property{name: name, thing: inner})
		return r.members(inner)
	case '[':
		for err == nil && r.json.PeekKind() != ']' {
			err = r.value(of, name)
		}
		if err == nil {
			_, err = r.json.ReadToken()
		}
	}
	return err
}

func (r *thingReader) members(of *thing) error {
	for {
		token, err := r.json.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if err := r.value(of, localName(token.String())); err != nil {
			return err
		}
	}
}
