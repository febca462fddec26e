package sheet

import (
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
	if s.findModel(st, near, name, &o); !a.isPlain() {
		s.findPart(st, near, name, &o)
	} else if a.headed && !a.whole && !a.sized && o.Subject == "" {
		s.findPartByHeading(st, near, name, &o)
	}
	return o
}

// findModel tells o which model st is of, and whether the name means another.
func (s *Sheet) findModel(st *Statement, near []*Statement, name Name, o *Owner) {
	if picked := s.Picked(st.Model(), name); picked != (Model{}) {
		o.Picked, o.Rival = s.NameOfModel(picked), s.counterpart(st, picked.model)
	} else if o.Subject == "" && !st.about.titled {
		s.amongPeers(st, near, name, o)
	}
	if st.Aside && o.Picked == "" && st.model.grid == nil {
		s.amongOtherProducts(st, near, name, o)
	}
}

// findPart tells o if the words near st make it a part's or the package's.
func (s *Sheet) findPart(st *Statement, near []*Statement, name Name, o *Owner) {
	a := &st.about
	c := contest{Statement: st, name: name, naming: s.namingOf(a, name), variant: o.Subject != ""}
	rival := slices.IndexFunc(near, func(other *Statement) bool {
		return s.mayOutrank(other, st, name) && s.outranks(other, c)
	})
	if firm := a.firm && !a.titled && (c.naming == unnamed || a.thing == quantity.Package); !firm && rival < 0 {
		return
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
}

// findPartByHeading tells o if st stands right under a heading that has nothing of the name, and fits inside a size that
// the page has labelled before.
func (s *Sheet) findPartByHeading(st *Statement, near []*Statement, name Name, o *Owner) {
	heading := st.about.section.Span
	rival := slices.IndexFunc(near, func(other *Statement) bool {
		return other.End <= heading.Start && other.IsPlain() && other.IsLabelled() && !other.about.headed &&
			s.mayOutrank(other, st, name) && other.Size.encloses(st.Size)
	})
	if words := s.wordsAt(heading); rival >= 0 && name.count(words, nil)+s.title().count(words, nil) == 0 {
		o.Of, o.Part, o.Rival = evidence.OfPart, s.Shown(heading), near[rival]
	}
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
