package quantity

import (
	"cmp"
	"embed"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed words/*.txt
var tables embed.FS

// tableOrder is the order in which languages are asked for a legend's letters.
const tableOrder = "signs en de nl fr id it pt es pl vi ru cs sv fi tr hu ro uk th zh ja ko"

// scale is a unit's size in the base unit of its kind.
type scale struct {
	kind Kind
	size float64
}

// scales holds the units that convert, by symbol. Gallons, quarts and fluid ounces are American.
var scales = map[string]scale{
	"mm": {Distance, 1}, "cm": {Distance, 10}, "dm": {Distance, 100}, "m": {Distance, 1000}, "in": {Distance, inch}, "ft": {Distance, 12 * inch},
	"mg": {Weight, 0.001}, "g": {Weight, 1}, "kg": {Weight, 1000}, "斤": {Weight, 500}, "oz": {Weight, 28.349523125}, "lb": {Weight, 453.59237},
	"ml": {Volume, 1}, "cl": {Volume, 10}, "dl": {Volume, 100}, "l": {Volume, 1000}, "m3": {Volume, 1e6},
	"fl oz": {Volume, 29.5735295625}, "qt": {Volume, 946.352946}, "gal": {Volume, 3785.411784}, "cu ft": {Volume, 28316.846592},
	"mw": {Power, 0.001}, "w": {Power, 1}, "kw": {Power, 1000},
}

const inch = 25.4

// language is what a table says of its language, besides its terms.
type language struct {
	tag        string
	convention Convention
	// otherwise lists the regions that have the other convention.
	otherwise []string
	initials  map[string]Axis
}

// vocabulary is all the word tables in one.
type vocabulary struct {
	terms map[string]*term
	// ascii has the terms of one byte again, since signs are most of what is looked up.
	ascii     [utf8.RuneSelf]*term
	languages []language
	// endings may end a compound word. They are filed by their last byte.
	endings [256][]string
	// longest holds the size in bytes of the longest unspaced term that begins with a character.
	longest map[rune]int
}

var lexicon = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{terms: map[string]*term{}, longest: map[rune]int{}}
	for tag := range strings.FieldsSeq(tableOrder) {
		table, err := tables.ReadFile("words/" + tag + ".txt")
		if err != nil {
			panic(err)
		}
		spoken := language{tag: tag, initials: map[string]Axis{}}
		for line := range strings.Lines(string(table)) {
			if key, terms, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
				v.add(&spoken, key, strings.Fields(terms))
			}
		}
		v.languages = append(v.languages, spoken)
	}
	return v
})

var unknown term

func lookUp(text string) *term {
	switch v := lexicon(); {
	case text == "":
		return &unknown
	case len(text) == 1 && text[0] < utf8.RuneSelf:
		return cmp.Or(v.ascii[text[0]], &unknown)
	default:
		return cmp.Or(v.terms[text], &unknown)
	}
}

// add takes in one line of a table.
func (v *vocabulary) add(spoken *language, key string, texts []string) {
	switch key {
	case "decimal":
		spoken.convention, spoken.otherwise = map[string]Convention{"point": DecimalPoint, "comma": DecimalComma}[texts[0]], texts[1:]
	case "ending":
		for _, text := range texts {
			last := text[len(text)-1]
			v.endings[last] = append(v.endings[last], text)
		}
	case "initials":
		for _, pair := range texts {
			letter, axis, _ := strings.Cut(pair, "=")
			spoken.initials[letter] = axisNamed(axis)
			v.term(letter, spoken).class |= initial
		}
	default:
		meaning := meaningOf(key)
		for _, text := range texts {
			known := v.term(text, spoken)
			known.class |= meaning.class
			if meaning.symbol != "" {
				known.symbol, known.millimetres, known.kind = meaning.symbol, meaning.millimetres, scales[meaning.symbol].kind
			}
			if known.axis == Unlabelled {
				known.axis = meaning.axis
			}
		}
	}
}

// meaningOf returns what a table's key says of its terms.
func meaningOf(key string) term {
	first, rest, _ := strings.Cut(strings.ReplaceAll(key, "_", " "), " ")
	switch axis := axisNamed(first); {
	case classes[key] != 0:
		return term{class: classes[key]}
	case first == "unit" && scales[rest].kind == Distance:
		return term{class: length, symbol: rest, millimetres: scales[rest].size}
	case first == "unit":
		return term{class: measure, symbol: rest}
	case first == "currency":
		return term{class: currency | measure, symbol: rest}
	case axis != Unlabelled:
		return term{class: map[string]class{"": noun, "letter": shortLabel, "adjective": adjective}[rest], axis: axis}
	}
	panic("the word tables have an unknown key: " + key)
}

// term returns the entry of a table's text, which it makes if there is none.
func (v *vocabulary) term(text string, spoken *language) *term {
	var f folded
	f.fold(strings.ReplaceAll(text, "_", " "))
	if first, _ := utf8.DecodeRuneInString(f.text); isUnspaced(first) {
		v.longest[first] = max(v.longest[first], len(f.text))
	}
	if first, _, several := strings.Cut(f.text, " "); several {
		v.term(first, spoken).class |= opensPhrase
	}
	known := v.terms[f.text]
	if known == nil {
		known = &term{convention: spoken.convention}
		if v.terms[f.text] = known; len(f.text) == 1 {
			v.ascii[f.text[0]] = known
		}
	} else if known.convention != spoken.convention {
		known.convention = NoConvention
	}
	return known
}
