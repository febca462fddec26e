package sheet

import (
	"math"
	"slices"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/tasks/evidence"
)

// Owner says whose a statement is, for a product of a given name.
type Owner struct {
	Of evidence.Of
	// Part is the page's word for a part.
	Part string
	// Subject is the model, where the page sets several side by side. Picked is the other one that the name means, if it does.
	Subject, Picked string
	// Rival is the statement, close by, that is the product's or the named model's in its place. It may be nil.
	Rival *Statement
}

// IsNamed reports whether the statement is about the named product itself.
func (o Owner) IsNamed() bool { return o.Of == evidence.OfProduct && o.Picked == "" }

// Owner weighs what the page says about st against the product's name and the statements nearby. A label such as
// "Seat height" or "Package size" is enough to disown it. A mere mention, or a word that no table has, disowns it only if
// the page gives other figures as the product's.
func (s *Sheet) Owner(st *Statement, name Name) Owner {
	o := Owner{Of: evidence.OfProduct, Subject: s.NameOfModel(st.Model())}
	a := &st.about
	if a.isPlain() && len(a.name) == 0 && a.section == (section{}) && st.model.grid == nil {
		return o
	}
	near := s.neighbours(st)
	if picked := s.Picked(st.Model(), name); picked != (Model{}) {
		o.Picked, o.Rival = s.NameOfModel(picked), s.counterpart(st, picked.model)
	} else if o.Subject == "" && !a.titled {
		s.amongPeers(st, near, name, &o)
	}
	if a.isPlain() {
		return o
	}
	named := s.isNamed(a, name)
	rival := slices.IndexFunc(near, func(other *Statement) bool { return s.outranks(other, st, name, named, o.Subject != "") })
	if firm := a.firm && !a.titled && (!named || a.thing == quantity.Package); !firm && rival < 0 {
		return o
	}
	if o.Of, o.Part = evidence.OfPart, a.thingWord; a.thing == quantity.Package || a.thing == quantity.Box && a.firm {
		o.Of, o.Part = evidence.OfPackage, ""
	} else if len(a.name) > 0 || a.thingWord == "" {
		o.Part = s.shown(a.nameAt)
	}
	if st.model.grid == nil {
		o.Subject, o.Picked = "", ""
	}
	if rival >= 0 && o.Picked == "" {
		o.Rival = near[rival]
	}
	return o
}

// neighbours returns the nearest other statements of st's kind.
func (s *Sheet) neighbours(st *Statement) []*Statement {
	const eitherSide = 32
	var near []*Statement
	kind, before := st.Kind(), 0
	for other := range s.Statements(Span{Start: st.Start - stretchBytes, End: st.End + stretchBytes}) {
		if other.Start == st.Start || other.Kind() != kind || kind == quantity.Other && other.Quantities[0].Unit != st.Quantities[0].Unit {
			continue
		}
		if near = append(near, other); other.Start < st.Start {
			before++
		} else if len(near)-before == eitherSide {
			break
		}
	}
	return near[max(before-eitherSide, 0):]
}

// isNamed reports whether the thing or the qualifier of a statement is the product, by its name or by the page's title.
func (s *Sheet) isNamed(a *about, name Name) bool {
	if s.title == nil {
		s.title = &Name{}
		if headings := s.shape.Headings; len(headings) > 0 && headings[0].Level <= 1 {
			*s.title = NameOf(s.shown(Span(headings[0].Span)))
		}
	}
	if a.thing == quantity.NoThing {
		return name.count(a.name, nil)+s.title.count(a.name, nil) > 0
	}
	thing := quantity.Names(a.thingWord)
	return name.hasAll(thing) || a.thing == quantity.Box && s.title.hasAll(thing)
}

// outranks reports whether other gives the product's figure where st gives a different one. named is set if the name
// has st's word, and variant if st is in a list of models.
func (s *Sheet) outranks(other, st *Statement, name Name, named, variant bool) bool {
	a, b := &st.about, &other.about
	if other.Aside && !st.Aside || !st.Model().Agrees(other.Model()) || b.thing != quantity.NoThing || !competes(other, st) {
		return false
	}
	known, side := a.thing != quantity.NoThing, !st.IsChain() && !other.IsChain()
	switch {
	case s.Picked(other.Model(), name) != Model{}:
		return false
	case !known && !adjoin(other, st):
		return false // Far apart, they are two opinions on one size.
	case !b.isPlain():
		return !named && b.qualifies && (known || !variant && name.count(b.name, nil) > 0)
	case b.whole && !b.titled:
		return known || !named || side
	case named:
		return side && b.labelled && a.attached || a.thing == quantity.Part && a.firm
	case known:
		return true
	}
	return !variant && !b.titled && (b.labelled || side)
}

// adjoin reports whether two statements are close enough to be entries of one list.
func adjoin(a, b *Statement) bool {
	const listBytes = 600
	return max(a.Start-b.End, b.Start-a.End) <= listBytes
}

// competes reports whether other gives what st gives, with different figures.
func competes(other, st *Statement) bool {
	axis := st.Quantities[0].Axis
	// Two labelled sides are one only if they are equal, but a whole size is often given again in round figures.
	const rounding = 0.015
	tolerance := 0.002
	switch {
	case st.Size == nil:
	case st.IsChain() || axis == quantity.Unlabelled:
		if tolerance = rounding; other.Size.Sides() < 2 {
			return false
		}
	case !other.Size.Axes.Has(axis) && (other.Size.Axes != 0 || other.Size.Sides() < 3 || st.about.thing == quantity.NoThing):
		return false
	case other.IsChain() && other.Size.Axes == 0:
		tolerance = rounding
	case !other.IsChain() && other.Quantities[0].Axis != axis:
		return false
	}
	others := []*Statement{other}
	if other.Size != nil && st.IsChain() {
		others = other.Size.Statements
	}
	// Each place of st is compared, in whichever unit it is given.
	agreed := map[int]bool{}
	for _, q := range st.Quantities[:min(len(st.Quantities), mostSides)] {
		for _, side := range others {
			for _, twin := range side.Quantities[:min(len(side.Quantities), mostSides)] {
				if math.Abs(twin.Amount-q.Amount) <= tolerance*q.Amount && (q.Kind != quantity.Other || twin.Value == q.Value) {
					agreed[q.Place] = true
				}
			}
		}
	}
	return len(agreed) < st.Quantities[0].Places && (other.Size == nil || len(agreed) < other.Size.Sides())
}

// amongPeers finds st's model in a list such as "S: 12 x 8 cm, M: 15 x 10 cm", or among sections that each have a name.
func (s *Sheet) amongPeers(st *Statement, near []*Statement, name Name, o *Owner) {
	a := &st.about
	words, sectionWords := a.name, quantity.Names(s.shown(a.section.Span))
	for _, other := range near {
		b := &other.about
		mine, theirs := &st.Quantities[0], &other.Quantities[0]
		if b.titled || b.thingWord != a.thingWord && b.thing != quantity.NoThing || st.IsChain() != other.IsChain() || !st.IsChain() && mine.Axis != theirs.Axis {
			continue
		}
		switch {
		case len(a.name) > 0 && len(b.name) > 0 && !slices.Equal(a.name, b.name):
			listed := adjoin(other, st)
			if listed && !a.attached && a.thingWord == b.thingWord && mine.Places == theirs.Places {
				o.Subject = s.shown(a.nameAt)
			}
			// Of a set's pieces, the first is the product if the name has all of its words and not all of the other's.
			leads := other.Start < st.Start && a.qualifies && b.qualifies && !name.hasAll(words) && name.count(words, b.name) <= len(b.name)
			if (listed && name.prefers(b.name, words) || name.hasAll(b.name) && (leads || name.prefers(b.name, words))) && competes(other, st) {
				words, o.Subject, o.Picked, o.Rival = b.name, s.shown(a.nameAt), s.shown(b.nameAt), other
			}
		case a.section.End > 0 && b.section.End > 0 && a.section.level == b.section.level && a.section != b.section && st.Label == other.Label:
			rival := quantity.Names(s.shown(b.section.Span))
			if o.Subject == "" && slices.ContainsFunc(rival, func(word string) bool { return slices.Contains(sectionWords, word) }) {
				o.Subject = s.shown(a.section.Span)
			}
			if name.hasAll(rival) && name.prefers(rival, sectionWords) && competes(other, st) {
				sectionWords, o.Subject, o.Picked, o.Rival = rival, s.shown(a.section.Span), s.shown(b.section.Span), other
			}
		}
	}
}

// ProductSize returns the page's first size of the named product that has at least two sides and a label, or else the
// first without a label. It returns nil if there is none.
func (s *Sheet) ProductSize(name Name) *Size {
	const mostWeighed = 200
	var unlabelled *Size
	weighed := 0
	for st := range s.Measures() {
		if st.Size == nil || st.Size.Sides() < 2 || st.Aside || st.about.firm {
			continue
		}
		if weighed++; weighed > mostWeighed {
			break
		}
		if !s.Owner(st, name).IsNamed() {
			continue
		}
		if st.about.labelled || st.Size.Axes != 0 {
			return st.Size
		}
		if unlabelled == nil {
			unlabelled = st.Size
		}
	}
	return unlabelled
}
