package sheet

import (
	"cmp"
	"unicode"

	"example.com/refleet/internal/rules/quantity"
)

// about is what the labels and headings around a statement say that it is of. Whether that makes it the product's
// depends on the product's name and on the page's other sizes, which Owner weighs.
type about struct {
	thing     quantity.Thing
	thingWord string
	// firm is set if the thing is named by a label, and not just mentioned close by.
	firm bool
	// labelled is set if it has a label, sized if that has a word such as "dimensions", and whole if one such as "overall".
	labelled, sized, whole bool

	// name holds the words before it that may name a model or a part, which stand at nameAt. It qualifies if they are
	// in its label, as in "Footrest size".
	name      []string
	nameAt    Span
	qualifies bool
	// unknown counts those of them that no table has.
	unknown int
	// attached is set if the thing or the name is this statement's alone, and continued if all is the previous one's.
	attached, continued bool
	// loose is set if only a comma ties the words before it to it.
	loose bool
	// prose is set if those words are the start of its sentence.
	prose bool
	// attributive is set if an article stands before it, so that the noun after it is what it measures.
	attributive bool
	// section is the heading over it that may name a model.
	section section
	// headed is set if nothing but other sides of its size stands between that heading and it.
	headed bool
	// titled is set in the page's title, whose words describe the product and label nothing.
	titled bool

	convention quantity.Convention
	// lender is the phrase that gave it a unit.
	lender *quantity.Phrase
}

// section is a heading that may name a model. Only those of one level are rivals; a plain line has the level 0.
type section struct {
	Span
	level int
}

const (
	// qualifierWords is the most unknown words, or unspaced characters, that a label has. More make a sentence.
	qualifierWords = 5
	// nameWords is the most that a model's name before its size has.
	nameWords = 12
)

// take adds what a phrase says. asLabel is false for words that merely stand nearby.
func (a *about) take(p *quantity.Phrase, asLabel bool) {
	a.convention = cmp.Or(a.convention, p.Convention)
	a.labelled, a.sized = a.labelled || asLabel && p.IsLabel(), a.sized || p.Sized
	a.whole = a.whole || p.Whole && p.Unknown <= qualifierWords
	firm := asLabel && (p.Unknown <= 1 || p.Thing == quantity.Package && p.Sized && p.Unknown <= qualifierWords/2)
	if p.Thing == quantity.Box && p.Unknown > 0 || p.Contents {
		firm = false
	}
	if p.Thing > a.thing || p.Thing == a.thing && firm && !a.firm {
		a.thing, a.thingWord, a.firm = p.Thing, p.ThingWord, firm && p.Thing > quantity.Piece
	}
}

// mention adds only the thing that a phrase names, as a word that stands nearby.
func (a *about) mention(p *quantity.Phrase) {
	if p.Thing > a.thing {
		a.thing, a.thingWord, a.firm = p.Thing, p.ThingWord, false
	}
}

// tag takes the phrase at span for a name, if it can be one.
func (a *about) tag(p *quantity.Phrase, span Span, inLabel bool) {
	names := p.Unknown > 0 || p.Thing != quantity.NoThing || !p.Plain && !p.NamesAxis()
	if len(p.Name) > 0 && len(p.Name) <= nameWords && names {
		a.name, a.nameAt, a.unknown = p.Name, span, p.Unknown
		a.qualifies = inLabel && p.Unknown > 0 && p.Unknown <= qualifierWords
	}
}

// isPlain reports whether nothing but the product can be meant.
func (a *about) isPlain() bool {
	return a.thing == quantity.NoThing && (!a.qualifies || a.whole || a.titled)
}

func isLetter(r rune) bool { return unicode.IsLetter(r) }
