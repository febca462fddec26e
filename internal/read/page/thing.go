package page

import (
	"slices"
	"strings"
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
