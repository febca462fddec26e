package page

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/rules/shape"
)

const (
	// maxDeclaredValue and maxDescription are in bytes. A longer value is left out, since a cut could fall within a size.
	maxDeclaredValue = 500
	maxDescription   = 10_000
	// maxDeclaredProducts counts a product's variants too.
	maxDeclaredProducts = 20
)

// declaredField is a line of a product's declaration, and the properties that may fill it.
type declaredField struct {
	label     string
	names     []string
	isMeasure bool
}

var declaredFields = []declaredField{
	{"Name", []string{"name"}, false},
	{"Brand", []string{"brand", "manufacturer"}, false},
	{"Model", []string{"model"}, false},
	{"SKU", []string{"sku"}, false},
	{"MPN", []string{"mpn"}, false},
	{"GTIN", []string{"gtin", "gtin14", "gtin13", "gtin12", "gtin8"}, false},
	{"Color", []string{"color"}, false},
	{"Material", []string{"material"}, false},
	{"Size", []string{"size"}, true},
	{"Length", []string{"length"}, true},
	{"Width", []string{"width"}, true},
	{"Depth", []string{"depth"}, true},
	{"Height", []string{"height"}, true},
	{"Weight", []string{"weight"}, true},
}

// unitCodes are those of UN/CEFACT, which schema.org prescribes.
var unitCodes = map[string]string{
	"MMT": "mm", "CMT": "cm", "DMT": "dm", "MTR": "m", "INH": "in", "FOT": "ft", "YRD": "yd", "MTK": "m²", "MTQ": "m³", "CMK": "cm²", "CMQ": "cm³",
	"MGM": "mg", "GRM": "g", "KGM": "kg", "TNE": "t", "LBR": "lb", "ONZ": "oz", "MLT": "ml", "CLT": "cl", "LTR": "L", "OZA": "fl oz", "GLL": "gal",
	"WTT": "W", "KWT": "kW", "WHR": "Wh", "KWH": "kWh", "VLT": "V", "AMP": "A", "E09": "mAh", "HTZ": "Hz", "CEL": "°C", "LUM": "lm", "KEL": "K",
	"HUR": "h", "MIN": "min", "SEC": "s", "P1": "%", "C62": "",
}

// declaration returns what the page declares of its own product, as a "label: value" to a line, for the product and then each
// variant that has a size of its own. A mere name is no declaration.
func (p *page) declaration(title string) [][]string {
	heading := fold(title + " " + p.outline.subjectText)
	own := ownProducts(linkedThings(p.images.linkedData).products(nil), heading)
	own = append(own, ownProducts(p.items.root.products(nil), heading)...)
	var blocks [][]string
	add := func(lines []string) {
		isRepeat := func(block []string) bool {
			return !slices.ContainsFunc(lines, func(line string) bool { return !slices.Contains(block, line) })
		}
		if len(blocks) < maxDeclaredProducts && (len(lines) > 1 || len(lines) == 1 && !strings.HasPrefix(lines[0], "Name: ")) && !slices.ContainsFunc(blocks, isRepeat) {
			blocks = append(blocks, lines)
		}
	}
	for _, product := range own[:min(len(own), maxDeclaredProducts)] {
		lines, _ := product.lines()
		if description := p.newDescription(product); description != "" {
			lines = append(lines, "Description: "+description)
		}
		add(lines)
		for _, variant := range product.properties {
			if variant.name == "hasVariant" && variant.thing != nil && len(blocks) < maxDeclaredProducts {
				if lines, hasSize := variant.thing.lines(); hasSize {
					add(lines)
				}
			}
		}
	}
	return blocks
}

// declare writes a declaration after the text, out of the reach of the text's last headings.
func (p *page) declare(blocks [][]string) {
	start := p.out.Len()
	for _, lines := range blocks {
		p.out.EndSections()
		for i, line := range lines {
			p.out.Separate(layout.Line)
			at := p.out.Len()
			if p.out.WriteLines([]byte(line)); i == 0 && len(blocks) > 1 && strings.HasPrefix(line, "Name: ") {
				p.out.Heading(p.out.Since(at).Start+len("Name:"), 2)
			}
		}
	}
	p.out.Mark(start, shape.Declared)
}

// ownProducts returns the page's own among the products that it declares: the only one, or those that its heading names best.
func ownProducts(products []*thing, heading string) []*thing {
	if len(products) < 2 {
		return products
	}
	var best []*thing
	bestScore, words := 0, nameWords(heading)
	for _, product := range products {
		name, score := nameWords(fold(cleanLine([]byte(html.UnescapeString(product.text("name"))), MaxTitle))), 0
		for word := range name {
			if words[word] {
				score += 2
			} else {
				score -= 3
			}
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore && score > 0 {
			best = append(best, product)
		}
	}
	return best
}

// nameWords returns the words of a name. In a script without spaces each character is one.
func nameWords(name string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool {
		if unicode.IsLetter(r) && !isCased(r) {
			words[string(r)] = true
		}
		return !isCased(r) && !unicode.IsDigit(r)
	}) {
		words[word] = true
	}
	return words
}

// lines returns a product's declaration, less its description, and whether that holds a number with a unit.
func (t *thing) lines() (lines []string, hasSize bool) {
	const most = 200
	add := func(label, value string) {
		if len(label) > maxDeclaredValue || len(value) > maxDeclaredValue || len(lines) >= most {
			return
		}
		label, value = strings.TrimRight(plainLine(label), ":： "), plainLine(value)
		if line := label + ": " + value; label != "" && value != "" && value != "null" && !slices.Contains(lines, line) {
			lines, hasSize = append(lines, line), hasSize || !strings.HasPrefix(line, "Name: ") && measurement().MatchString(value)
		}
	}
	for _, field := range declaredFields {
		if !field.isMeasure {
			add(field.label, t.text(field.names...))
			continue
		}
		for _, p := range t.properties {
			if p.name == field.names[0] && !isNought(p.quantity()) {
				add(field.label, p.quantity())
			}
		}
	}
	for _, p := range t.properties {
		if p.thing != nil && (p.name == "additionalProperty" || p.name == "hasMeasurement") {
			add(p.thing.text("name", "propertyID"), p.thing.quantity())
		}
	}
	return lines, hasSize
}

func (p property) quantity() string {
	if p.thing == nil {
		return p.text
	}
	return cmp.Or(p.thing.quantity(), p.thing.text("name", "@value"))
}

// quantity returns a thing's value with its unit, or "".
func (t *thing) quantity() string {
	var values []string
	for _, p := range t.properties {
		if p.name == "value" {
			values = append(values, p.quantity())
		}
	}
	value := strings.Join(values, ", ")
	if low, high := t.text("minValue"), t.text("maxValue"); value == "" && low != "" && high != "" {
		value = low + "–" + high
	}
	code := t.text("unitCode")
	unit, isKnown := unitCodes[strings.ToUpper(code)]
	if !isKnown {
		unit = cmp.Or(t.text("unitText"), code)
	}
	if !endsInDigit([]byte(value)) {
		return value
	}
	return value + " " + unit
}

// isNought recognises the 0 that shops declare for a size that nobody entered.
func isNought(value string) bool {
	return strings.HasPrefix(value, "0") && !strings.ContainsAny(value, "123456789")
}

// newDescription returns a product's description as text, unless the page shows it anyway: shops declare it with its tags
// stripped, which runs the cells of its tables together.
func (p *page) newDescription(product *thing) string {
	const sample = 32
	raw := product.text("description")
	if len(raw) > maxDescription {
		return ""
	}
	description := plainText(raw)
	head, _, _ := strings.Cut(description[:min(len(description), sample)], "\n")
	if bytes.Contains(p.out.Bytes(), []byte(head)) && (len(head) == sample || bytes.Contains(p.out.Bytes(), []byte(description[max(len(description)-sample, 0):]))) {
		return ""
	}
	return description
}

// plainText returns the text of a declared value, which may hold markup, escaped or not.
func plainText(value string) string {
	if strings.Contains(value, "&lt;") || strings.Contains(value, "&amp;") {
		value = html.UnescapeString(value)
	}
	inner := page{out: new(layout.Builder)}
	inner.read([]byte(value), formatHTML)
	return string(inner.out.Bytes())
}

func plainLine(value string) string {
	if strings.ContainsAny(value, "<&") {
		value = plainText(value)
	}
	return cleanLine([]byte(value), maxDeclaredValue)
}
