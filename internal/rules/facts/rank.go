package facts

import (
	"cmp"
	"slices"

	"example.com/refleet/tasks/evidence"
)

// worthListing drops the entries that are likelier to be of other products than of the page's own.
func worthListing(entries []*entry) []*entry {
	stated := map[evidence.FactKind]bool{}
	for _, e := range entries {
		if e.Of == evidence.OfProduct && !e.Aside && (e.labelled || e.titled) && (e.Kind != evidence.FactSize || len(e.figures) > 1) {
			stated[e.Kind] = true
		}
	}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		return e.Aside && (stated[e.Kind] || !e.labelled || e.Of != evidence.OfProduct || e.Kind == evidence.FactOther)
	})
}

var kindOrder = []evidence.FactKind{evidence.FactSize, evidence.FactWeight, evidence.FactVolume, evidence.FactPower, evidence.FactOther}

// byRank puts the page's own product first, and of its figures the size that is best labelled and most complete.
func byRank(a, b *entry) int {
	return cmp.Or(
		cmp.Compare(a.distance(), b.distance()),
		cmp.Compare(slices.Index(kindOrder, a.Kind), slices.Index(kindOrder, b.Kind)),
		cmp.Compare(b.merit(), a.merit()),
	)
}

// distance is how far e is from being about the page's own product.
func (e *entry) distance() int {
	const own, otherModel, aside, part, packaging = 0, 1, 2, 3, 4
	switch {
	case e.Of == evidence.OfPackage:
		return packaging
	case e.Of == evidence.OfPart:
		return part
	case e.Aside:
		return aside
	case e.OtherModel:
		return otherModel
	}
	return own
}

// merit ranks the entries of one kind. A label counts for more than a side, and a label that says no more than what is
// measured for more than one such as "Folded size".
func (e *entry) merit() int {
	merit := min(len(e.figures), 3)
	if e.labelled {
		merit += 3
	} else if e.titled {
		merit++
	}
	if e.statements[0].IsPlain() {
		merit += 2
	}
	if e.Kind == evidence.FactWeight && namesWeight(e.statements[0].Label) {
		merit++
	}
	return merit
}
