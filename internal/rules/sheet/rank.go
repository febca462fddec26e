package sheet

import "example.com/refleet/internal/rules/quantity"

// naming is how much of the words beside a statement the product's name has.
type naming uint8

const (
	unnamed naming = iota
	// partlyNamed is "Mirror glass" on the page of a mirror.
	partlyNamed
	whollyNamed
	// chosen words are in the candidate's name and not in the page's title, so they pick something else on the page.
	chosen
)

// namingOf compares the thing or the qualifier of a statement with the product's name and the page's title.
func (s *Sheet) namingOf(a *about, name Name) naming {
	title := s.title()
	if a.thing != quantity.NoThing {
		if thing := quantity.Names(a.thingWord); name.hasAll(thing) || a.thing == quantity.Box && title.hasAll(thing) {
			return whollyNamed
		}
		return unnamed
	}
	shared := 0
	for _, word := range a.name {
		if title.has(word) {
			shared++
		} else if name.has(word) {
			if len(title.words) > 0 {
				return chosen
			}
			shared++
		}
	}
	switch {
	case shared == 0:
		return unnamed
	case shared < a.unknown:
		return partlyNamed
	}
	return whollyNamed
}

// IsCalled reports whether the words beside st are all the product's own, as in "the table is 45 cm high".
func (s *Sheet) IsCalled(st *Statement, name Name) bool {
	return st.about.thing == quantity.NoThing && s.namingOf(&st.about, name) >= whollyNamed
}

// contest is a statement whose words may make it a part's, with what is weighed against each rival.
type contest struct {
	*Statement
	name   Name
	naming naming
	// variant is set if it is in a list of models.
	variant bool
}

// outranks reports whether the words near other give it a better claim than c's to be the product's.
func (s *Sheet) outranks(other *Statement, c contest) bool {
	switch b := &other.about; {
	case b.isPlain():
		return c.losesToPlain(other)
	case c.naming != unnamed:
		return s.isBetterNamed(other, c)
	case b.thing == quantity.NoThing:
		return c.about.thing != quantity.NoThing || !c.variant && c.name.count(b.name, nil) > 0
	case b.thing != quantity.Package && s.namingOf(b, c.name) != unnamed:
		return b.sized || b.whole || other.Size.encloses(c.Size)
	}
	return other.dwarfs(c.Statement)
}

// losesToPlain weighs c against a statement that no word makes anything but the product's.
func (c contest) losesToPlain(plain *Statement) bool {
	a, b := &c.about, &plain.about
	named, known, side := c.naming != unnamed, a.thing != quantity.NoThing, !c.IsChain() && !plain.IsChain()
	switch {
	case known && !named, a.thing == quantity.Part && a.firm:
		return true
	case b.titled:
		return false
	case c.yieldsTo(plain):
		return true
	case b.whole:
		return known || !named || side
	case named:
		return side && b.labelled && a.attached
	}
	// One more model of a list would have as many sides as the others.
	listed := c.variant && (!c.IsChain() || plain.Size == nil || plain.Size.Sides() <= c.Quantities[0].Places)
	return !listed && (plain.IsLabelled() || side)
}

// isBetterNamed weighs two statements that both have words of the name. The one that has only those wins, or else the
// larger one whose word the other's describes.
func (s *Sheet) isBetterNamed(other *Statement, c contest) bool {
	b := &other.about
	switch {
	case c.naming == chosen || b.thing > quantity.Box:
		return false
	case c.naming == partlyNamed && !c.about.prose && b.sized && s.namingOf(b, c.name) == whollyNamed:
		return true
	}
	return c.name.leadsOnTo(c.about.name, b.name) && other.Size.encloses(c.Size)
}

// yieldsTo reports whether a size that the page calls the product's outweighs what the name and a list of models say
// for c. It does if the name has only some of c's words, or if c fits inside it.
func (c contest) yieldsTo(plain *Statement) bool {
	b := &plain.about
	if c.naming == chosen || !b.whole && (!plain.IsLabelled() || c.variant && c.naming == whollyNamed) {
		return false
	}
	return c.naming == partlyNamed && !c.about.prose && (b.whole || b.sized && !c.variant) || plain.Size.encloses(c.Size)
}
