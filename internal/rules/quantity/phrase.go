package quantity

import "slices"

// Thing is what a phrase says that a quantity is of, other than the product. A later one is more surely not the product.
type Thing uint8

// The things. words/README.md has their meanings.
const (
	NoThing Thing = iota
	Piece
	Box
	Part
	Package
)

// Phrase is what a label or a heading says about the numbers that it governs.
type Phrase struct {
	// Axes has one for a label, and several for a legend.
	Axes []Axis
	// Sized is set by a word such as "dimensions", Topic by one such as "weight", and Whole by one such as "overall".
	Sized, Topic, Whole bool
	// Contents heads or is in a list of what is supplied, Model heads the names of models, and Plain has a word such as
	// "details".
	Contents, Model, Plain bool
	Thing                  Thing
	// ThingWord is the word that names the Thing.
	ThingWord string
	// Name holds the words that may name a model or a part, as Names gives them. Unknown counts those that no table has.
	Name    []string
	Unknown int
	// Measured is set if it holds a number with a unit, and so is more than a label.
	Measured bool
	// Convention is that of the language of its labels.
	Convention Convention

	unit unit
	// worded is set if the axis is a whole word, and no letter that could also name a model.
	worded bool
}

// IsLabel reports whether p says what is measured, or in which unit.
func (p *Phrase) IsLabel() bool { return p.Sized || p.Topic || p.NamesAxis() || p.HasUnit() }

// NamesAxis reports whether p has a legend, or an axis that is more than the L of a size chart.
func (p *Phrase) NamesAxis() bool { return len(p.Axes) > 0 && p.worded }

// HasUnit reports whether p gives a unit for the numbers under it.
func (p *Phrase) HasUnit() bool { return p.unit.name != "" }

// ReadPhrase reads a label, a heading or a cell.
func ReadPhrase(text, language string) Phrase {
	r := newReader(text, language)
	defer readers.Put(r)
	return r.tokens.phrase(language)
}

// usualNameWords spares most names their growing.
const usualNameWords = 8

func (ts tokens) phrase(language string) Phrase {
	var p Phrase
	ts = ts.withoutProvisos()
	p.Name = make([]string, 0, min(len(ts), usualNameWords))
	for i := range ts {
		t := &ts[i]
		if t.is(label|legend|sizeWord|topicWord) && p.Convention == NoConvention && !t.is(shortLabel) {
			p.Convention = t.convention
		}
		switch {
		case t.is(number):
			p.addNumber(ts, i)
		case t.is(legend):
			p.Axes, p.worded = t.key.axes, true
			if t.key.unit != nil && !t.key.mixed {
				p.unit = t.key.unit.asHeadingUnit()
			}
		case t.is(length|measure) && ts.headsUnit(i, &p):
			p.unit = t.asHeadingUnit()
		case t.is(label) && (!t.is(adjective) || len(ts) == 1):
			if p.addAxis(t, len(ts), language); t.is(thing) {
				p.addWord(t)
			}
		case t.is(word|unspaced) && (!t.is(joiner) || len(ts) == 1):
			p.addWord(t)
		}
	}
	// A "metal frame version" is a model, and in "designed for small rooms it is" the product is the subject.
	if p.Thing == Piece && (p.Model && p.Sized || ts.speaksOfItself()) {
		p.Thing, p.ThingWord = NoThing, ""
	}
	return p
}

// speaksOfItself reports whether the tokens end in words such as "it is only".
func (ts tokens) speaksOfItself() bool {
	last := len(ts) - 1
	for ts.at(last).is(filler) && !ts.at(last).is(verb) {
		last--
	}
	return ts.at(last).is(verb|sizeWord) && ts.at(last-1).is(pronoun)
}

func (p *Phrase) addNumber(ts tokens, i int) {
	p.Measured = p.Measured || ts.inline(i+1, length|measure) || ts.inline(i+1, joiner) && ts.inline(i+2, number) ||
		ts.at(i-1).is(colon) && p.IsLabel()
	p.Contents = p.Contents || ts.countsItem(i)
	p.Name, p.Unknown = append(p.Name, ts[i].text), p.Unknown+1
}

func (p *Phrase) addAxis(t *token, tokens int, language string) {
	letter := t.is(shortLabel) && t.is(word) && !t.is(bracketed) && t.axis != Diameter
	if letter || t.is(adjective) {
		p.Name = append(p.Name, t.text)
	}
	if axes := axesOf([]*token{t}, language); axes != nil && !p.worded {
		p.Axes, p.worded = axes, !letter && !t.is(adjective) || tokens > 1 && p.Sized && t.text != "l"
	}
}

func (p *Phrase) addWord(t *token) {
	p.Sized, p.Topic, p.Whole = p.Sized || t.is(sizeWord), p.Topic || t.is(topicWord), p.Whole || t.is(wholeWord)
	p.Contents, p.Model, p.Plain = p.Contents || t.is(contentsWord), p.Model || t.is(modelWord), p.Plain || t.is(plainWord)
	for i, c := range []class{pieceWord, boxWord, partWord, packageWord} {
		if named := Thing(i + 1); t.is(c) && named >= p.Thing {
			p.Thing, p.ThingWord = named, t.text
		}
	}
	const silent = sizeWord | topicWord | wholeWord | contentsWord | modelWord | roughly | proviso
	// A lone letter may be a model's, though some language has it as a word.
	if t.is(silent) || t.is(linkWord|conjunction) && (len(t.text) > 1 || !t.capital) {
		return
	}
	p.Name = appendNames(p.Name, t)
	if !t.is(thing | plainWord | filler | linkWord | conjunction | length) {
		p.Unknown++
	}
}

// withoutProvisos silences the words of "with stand" and "without packaging", which leave a size the product's. "With
// packaging" does not.
func (ts tokens) withoutProvisos() tokens {
	const reach = 3
	if !slices.ContainsFunc(ts, func(t token) bool { return t.is(proviso | leftOut) }) {
		return ts
	}
	ts = slices.Clone(ts)
	silence := func(from, step int, keep class) {
		for i := from; i != from+step*reach && ts.at(i).is(word|unspaced) && !ts.at(i).is(label|sizeWord|topicWord|length); i += step {
			if !ts[i].is(keep) {
				ts[i].class = 0
			}
		}
	}
	for i := range ts {
		switch t := &ts[i]; {
		case t.is(leftOut):
			silence(i-1, -1, 0)
			t.class = 0
		case t.is(without):
			silence(i+1, 1, 0)
		case t.is(with) && !ts.endsInOf():
			silence(i+1, 1, packageWord|boxWord)
		}
	}
	return ts
}

// endsInOf reports whether the number after the tokens is their last noun's, as in "with an opening of".
func (ts tokens) endsInOf() bool {
	last := ts.at(len(ts) - 1)
	return last.is(linkWord) && last.is(filler) && ts.at(len(ts)-2).is(thing) && !slices.ContainsFunc(ts, func(t token) bool { return t.is(noun | sizeWord) })
}

// headsUnit reports whether the unit at token i is for the numbers that the phrase governs: "(mm)", "in cm", "Height, mm".
func (ts tokens) headsUnit(i int, p *Phrase) bool {
	t, before, next := &ts[i], ts.at(i-1), ts.at(i+1)
	if before.is(number) || next.is(length) && t.text == "in" {
		return false
	}
	if before.text == "/" && ts.at(i-2).is(length) || next.text == "/" && ts.at(i+2).is(length) {
		return false // Of mm/inch, it is not known which.
	}
	if !ts.setsOffUnit(i, p) {
		return false
	}
	if t.is(bracketed) || len(t.text) == 1 && t.is(word) {
		// W and L are axes, and M and S are sizes, unless a power, a volume or a length is the subject.
		return p.Topic && !t.is(length) || t.is(length) && !t.capital && (p.IsLabel() || before.is(opener))
	}
	return !next.is(word|number) || next.is(roughly) || t.text != "in" && before.is(opener)
}

// setsOffUnit reports whether the unit at token i stands as a heading's does, and is not a quotation mark, the "in" of
// "Sign in", or the 米 of 小米. One that is also a mark, a word or a character needs a bracket, a label, or to stand alone.
func (ts tokens) setsOffUnit(i int, p *Phrase) bool {
	t, before := &ts[i], ts.at(i-1)
	bracketed := t.is(bracketed) || before.is(opener) && (ts.at(i+1).is(closer) || !t.is(inchMark|footMark|unspaced))
	switch {
	case bracketed || len(ts) == 1:
		return true
	case t.is(inchMark | footMark):
		return i == len(ts)-1 && p.IsLabel() && p.Unknown == 0
	case t.is(unspaced):
		return !ts.at(i+1).is(unspaced) && (p.IsLabel() && p.Unknown <= 2 || before.is(colon|separator))
	}
	return t.text != "in" && len(t.text) > 1 || p.IsLabel() || before.is(colon|separator) || isComma(before)
}

// countsItem reports whether the number at token i is the count of "1 x Charger" or "Charger x 1".
func (ts tokens) countsItem(i int) bool {
	return i <= 1 && (ts.inline(i+1, joiner) || ts.at(i+1).symbol == "pcs") && ts.inline(i+2, word|unspaced) ||
		i == len(ts)-1 && ts.at(i-1).is(joiner) && ts.at(i-2).is(word|unspaced) && !ts.at(i-2).is(length|label)
}
