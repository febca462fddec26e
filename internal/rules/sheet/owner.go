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
	return remembered(s.memo.owners, ownerKey{st, name.text}, func() Owner { return s.weighOwner(st, name) })
}

func (s *Sheet) weighOwner(st *Statement, name Name) Owner {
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
		o.Part = s.Shown(a.nameAt)
	}
	if st.model.grid == nil {
		o.Subject, o.Picked = "", ""
	}
	if rival >= 0 && o.Picked == "" {
		o.Rival = near[rival]
	}
	return o
}

// neighbours returns, in order, the nearest other statements of st's kind. It reads no further back than it must.
func (s *Sheet) neighbours(st *Statement) []*Statement {
	const eitherSide = 32
	kind, reach := st.Kind(), Span{Start: st.Start - stretchBytes, End: st.End + stretchBytes}
	isAlike := func(other *Statement) bool {
		return other.Kind() == kind && (kind != quantity.Other || other.Quantities[0].Unit == st.Quantities[0].Unit)
	}
	near := make([]*Statement, 0, 2*eitherSide)
	for n := st.Start / stretchBytes; n >= max(reach.Start-contextBytes, 0)/stretchBytes && len(near) < eitherSide; n-- {
		for _, other := range slices.Backward(s.stretchWith(kind, n)) {
			if other.Start < st.Start && other.End > reach.Start && len(near) < eitherSide && isAlike(other) {
				near = append(near, other)
			}
		}
	}
	slices.Reverse(near)
	full := len(near) + eitherSide
	for n := st.Start / stretchBytes; n*stretchBytes < min(reach.End, len(s.text)) && len(near) < full; n++ {
		for _, other := range s.stretchWith(kind, n) {
			if other.Start > st.Start && other.Start < reach.End && len(near) < full && isAlike(other) {
				near = append(near, other)
			}
		}
	}
	return near
}

// isNamed reports whether the thing or the qualifier of a statement is the product, by its name or by the page's title.
func (s *Sheet) isNamed(a *about, name Name) bool {
	if s.title == nil {
		s.title = &Name{}
		if headings := s.shape.Headings; len(headings) > 0 && headings[0].Level <= 1 {
			*s.title = NameOf(s.Shown(Span(headings[0].Span)))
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
	known, side := a.thing != quantity.NoThing, !st.IsChain() && !other.IsChain()
	switch {
	case !s.mayOutrank(other, st, name):
		return false
	case b.thing != quantity.NoThing:
		// "Frame size" is the product's, if that is a frame.
		return !named && b.thing != quantity.Package && b.sized && s.isNamed(b, name)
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

// mayOutrank reports whether other may be the named product's, and differs from st. Far apart, two sizes that name no
// known thing are two opinions on one size.
func (s *Sheet) mayOutrank(other, st *Statement, name Name) bool {
	// "Wall shelf, 60 x 30 cm" introduces the product, unless the page calls another size its own.
	if b := &other.about; st.about.loose && !b.sized && !b.whole && (other.Start > st.Start || other.Size == nil || other.Size.Axes == 0) {
		return false
	}
	return (!other.Aside || st.Aside) && st.Model().Agrees(other.Model()) &&
		(st.about.thing != quantity.NoThing || adjoin(other, st)) && competes(other, st) && s.Picked(other.Model(), name) == Model{}
}

// adjoin reports whether two statements are close enough to be entries of one list.
func adjoin(a, b *Statement) bool {
	const listBytes = 600
	return max(a.Start-b.End, b.Start-a.End) <= listBytes
}

// competes reports whether other gives what st gives, with different figures.
func competes(other, st *Statement) bool {
	axis := st.Axis()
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
	case !other.IsChain() && other.Axis() != axis:
		return false
	}
	return differs(other, st, tolerance)
}

// differs reports whether st has a figure that other's size lacks, and other's size one that st lacks.
func differs(other, st *Statement, tolerance float64) bool {
	others := []*Statement{other}
	if other.Size != nil && st.IsChain() {
		others = other.Size.Statements
	}
	// Each place of st is paired with one of the other's, in whichever unit it is given.
	type place struct{ start, index int }
	paired := make([]place, 0, mostSides)
	var agreed [mostSides]bool
	for i := range st.Quantities[:min(len(st.Quantities), mostSides)] {
		q := &st.Quantities[i]
		for _, side := range others {
			for k := range side.Quantities[:min(len(side.Quantities), mostSides)] {
				twin := &side.Quantities[k]
				equal := math.Abs(twin.Amount-q.Amount) <= tolerance*q.Amount && (q.Kind != quantity.Other || twin.Value == q.Value)
				if at := (place{side.Start, twin.Place}); equal && !agreed[q.Place] && !slices.Contains(paired, at) {
					agreed[q.Place], paired = true, append(paired, at)
				}
			}
		}
	}
	return len(paired) < st.Quantities[0].Places && (other.Size == nil || len(paired) < other.Size.Sides())
}

// ProductSize returns the page's first size of the named product that has at least two sides and a label, or else the
// first without a label. It returns nil if there is none.
func (s *Sheet) ProductSize(name Name) *Size {
	const mostWeighed = 200
	var unlabelled *Size
	weighed := 0
	for st := range s.Measures(0) {
		if st.Size == nil || st.Size.Sides() < 2 || st.Aside || st.about.firm {
			continue
		}
		if weighed++; weighed > mostWeighed {
			break
		}
		if !s.Owner(st, name).IsNamed() {
			continue
		}
		if st.IsLabelled() {
			return st.Size
		}
		if unlabelled == nil {
			unlabelled = st.Size
		}
	}
	return unlabelled
}
