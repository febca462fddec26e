package page

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"example.com/refleet/internal/read/layout"
)

// maxDeclaredValue is in bytes. A longer value is left out, since a cut could fall within a size.
const maxDeclaredValue = 500

// nameLabel begins the line that names a product.
const nameLabel = "Name: "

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

// lines returns a product's declaration, less its description, and whether that holds a number with a unit.
func (t *thing) lines() (lines []string, hasSize bool) {
	const most = 200
	add := func(label, value string) {
		if len(label) > maxDeclaredValue || len(value) > maxDeclaredValue || len(lines) >= most {
			return
		}
		label, value = strings.TrimRight(plainLine(label), ":： "), plainLine(value)
		if line := label + ": " + value; label != "" && value != "" && value != "null" && !slices.Contains(lines, line) {
			lines, hasSize = append(lines, line), hasSize || !strings.HasPrefix(line, nameLabel) && measurement().MatchString(value)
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
		if p.name != "value" {
			continue
		}
		part := p.quantity()
		if len(part) > maxDeclaredValue { // It will be left out, so the things around it need not copy it.
			return part
		}
		values = append(values, part)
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
