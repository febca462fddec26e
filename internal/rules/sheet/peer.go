package sheet

import (
	"cmp"
	"slices"

	"example.com/refleet/internal/rules/quantity"
)

// amongPeers finds st's model in a list such as "S: 12 x 8 cm, M: 15 x 10 cm", or among sections that each have a name.
func (s *Sheet) amongPeers(st *Statement, near []*Statement, name Name, o *Owner) {
	a := &st.about
	words, sectionWords := a.name, s.wordsAt(a.section.Span)
	for _, other := range near {
		switch b := &other.about; {
		case !arePeers(st, other):
		case len(a.name) > 0 && len(b.name) > 0 && !slices.Equal(a.name, b.name):
			if adjoin(other, st) && !a.attached && !a.prose && a.thingWord == b.thingWord && st.Quantities[0].Places == other.Quantities[0].Places {
				o.Subject = s.Shown(a.nameAt)
			}
			if name.means(other, st, words) {
				words, o.Subject, o.Picked, o.Rival = b.name, s.Shown(a.nameAt), s.Shown(b.nameAt), other
			}
		case a.section.rivals(b.section) && st.Label == other.Label:
			rival := s.wordsAt(b.section.Span)
			if o.Subject == "" && slices.ContainsFunc(rival, func(word string) bool { return slices.Contains(sectionWords, word) }) {
				o.Subject = s.Shown(a.section.Span)
			}
			if name.hasAll(rival) && name.prefers(rival, sectionWords) && competes(other, st) {
				sectionWords, o.Subject, o.Picked, o.Rival = rival, s.Shown(a.section.Span), s.Shown(b.section.Span), other
			}
		}
	}
}

// amongOtherProducts gives a size among the page's asides to the product that it stands beside, if the name means the
// page's own and not that one. Asides can be mistaken, so it takes a size that the page labels as its own, or the bare
// name and size of a shop's tile. A breadcrumb repeats the title's figure.
func (s *Sheet) amongOtherProducts(st *Statement, near []*Statement, name Name, o *Owner) {
	a, title := &st.about, s.title()
	words := slices.Concat(s.wordsAt(a.section.Span), a.name)
	if st.Size == nil || len(words) == 0 || !name.prefers(title.words, words) {
		return
	}
	own := slices.IndexFunc(near, func(other *Statement) bool {
		return !other.Aside && other.IsPlain() && other.about.labelled && competes(other, st)
	})
	isTile := len(a.name) > 0 && !a.labelled && !a.prose && !title.hasAll(a.name) && !title.has(st.Quantities[0].Written)
	if own < 0 && !isTile {
		return
	}
	if o.Subject, o.Picked = s.Shown(cmp.Or(a.nameAt, a.section.Span)), title.text; own >= 0 {
		o.Rival = near[own]
	}
}

// arePeers reports whether other may say of another model what st says of its own.
func arePeers(st, other *Statement) bool {
	b := &other.about
	return !b.titled && (b.thingWord == st.about.thingWord || b.thing == quantity.NoThing) && st.IsChain() == other.IsChain() &&
		(st.IsChain() || st.Axis() == other.Axis())
}

func (a section) rivals(b section) bool {
	return a.End > 0 && b.End > 0 && a.level == b.level && a != b
}

// means reports whether the name means other in place of st. words name the best of their list so far.
func (n Name) means(other, st *Statement, words []string) bool {
	rival := other.about.name
	// Of a set's pieces, the first is the product if the name has all of its words and not all of the other's.
	leads := other.Start < st.Start && st.about.qualifies && other.about.qualifies && !n.hasAll(words) && n.count(words, rival) <= len(rival)
	return (n.prefers(rival, words) && (adjoin(other, st) || n.hasAll(rival)) || leads && n.hasAll(rival)) && competes(other, st)
}
