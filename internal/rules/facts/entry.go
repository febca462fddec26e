package facts

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// entry is a fact, with what is needed to rank it and to compare it with others.
type entry struct {
	evidence.Fact
	// statements are in the page's order. They are let go once the entry is settled.
	statements []*sheet.Statement
	figures    []figure
	// line is where the first statement's line begins.
	line                       int
	labelled, titled, declared bool

	model name
	// condition holds what its label says besides the quantity and the model, such as "folded". section is its
	// heading, if that may name another product.
	condition, section string
	// comparable is set if it is surely a figure of its model, and not one of a list of variants.
	comparable bool
}

var kinds = map[quantity.Kind]evidence.FactKind{
	quantity.Distance: evidence.FactSize, quantity.Weight: evidence.FactWeight, quantity.Volume: evidence.FactVolume,
	quantity.Power: evidence.FactPower, quantity.Other: evidence.FactOther,
}

// entries returns one for each size, and for each other measure that the page gives a name.
func (r *reader) entries(statements []*sheet.Statement) []*entry {
	var list []*entry
	taken := map[int]bool{}
	for i, st := range statements {
		if taken[st.Start] {
			continue
		}
		var previous *sheet.Statement
		if i > 0 {
			previous = statements[i-1]
		}
		if !r.isNamed(st, previous) {
			continue
		}
		e := r.entryOf(st, statements[i+1:])
		for _, side := range e.statements {
			taken[side.Start] = true
		}
		list = append(list, e)
	}
	return list
}

// isNamed reports whether a reader could tell what st measures without the sentence around it.
func (r *reader) isNamed(st, previous *sheet.Statement) bool {
	follows := previous != nil && previous.End <= st.Start && st.Start-previous.End <= len(" ; ") && !strings.Contains(r.text[previous.End:st.Start], "\n")
	switch st.Kind() {
	case quantity.Other:
		if q := &st.Quantities[0]; !q.HasKnownUnit() || q.Currency != "" || st.Aside || !strings.ContainsFunc(q.Unit, unicode.IsLetter) {
			return false
		}
		label, value := r.field(st)
		return label != "" && (previous == nil || previous.Start < value.Start) && opensValue(r.text[min(value.Start, st.Start):st.Start])
	case quantity.Distance:
		return st.IsChain() || st.Size.Axes != 0 || st.Label != ""
	}
	return st.Label != "" || st.IsLabelled() || st.InTitle() || follows && previous.IsChain()
}

// opensValue reports whether a figure after lead is what its field is about: "Up to 10 hours", and not "SKU VR4V1B".
func opensValue(lead string) bool {
	const longest = 12
	last, _ := utf8.DecodeLastRuneInString(lead)
	return len(lead) <= longest && (last >= utf8.RuneSelf || !unicode.IsLetter(last))
}

// entryOf returns the entry that begins with st. later holds the statements after it.
func (r *reader) entryOf(st *sheet.Statement, later []*sheet.Statement) *entry {
	owner := r.Sheet.Owner(st, r.named)
	isSide := func(other *sheet.Statement) bool {
		its := r.Sheet.Owner(other, r.named)
		return its.Of == owner.Of && (its.Subject == owner.Subject || its.Subject == "") && other.IsPlain() == st.IsPlain()
	}
	statements := []*sheet.Statement{st}
	switch {
	case st.Size == nil:
	case !st.IsChain():
		axes := sheet.Axes(0).With(st.Axis())
		for _, other := range st.Size.Statements {
			if axis := other.Axis(); other.Start > st.Start && len(statements) < 3 && !axes.Has(axis) && isSide(other) {
				statements, axes = append(statements, other), axes.With(axis)
			}
		}
	case len(later) > 0 && completes(st, later[0]) && isSide(later[0]):
		statements = append(statements, later[0])
	}
	return r.newEntry(statements, owner)
}

// completes reports whether next is the third side of "120 × 60 cm, height 75 cm".
func completes(chain, next *sheet.Statement) bool {
	const gap = 40
	axis := next.Axis()
	return chain.Quantities[0].Places == 2 && next.Size != nil && len(next.Size.Statements) == 1 && !next.IsChain() && next.Start-chain.End <= gap &&
		slices.Contains([]quantity.Axis{quantity.Height, quantity.Depth, quantity.Thickness}, axis) && !chain.Size.Axes.Has(axis) &&
		!slices.ContainsFunc(chain.Quantities, func(q quantity.Quantity) bool { return q.Measures(next.Quantities[0].Amount) })
}

func (r *reader) newEntry(statements []*sheet.Statement, owner sheet.Owner) *entry {
	st := statements[0]
	e := &entry{
		Fact: evidence.Fact{
			Kind: kinds[st.Kind()], Of: r.whose(st, owner), Subject: clip(owner.Subject, maxName), OtherModel: owner.Picked != "", Aside: st.Aside,
			Label: r.labelOf(st), Quote: evidence.Quote{PageID: r.id},
		},
		statements: statements, figures: figuresOf(statements), line: r.Sheet.Line(st.Start).Start,
		labelled: st.IsLabelled(), titled: st.InTitle(), declared: st.Declared,
	}
	if e.Subject == st.Label && st.Model() == (sheet.Model{}) && !st.IsChain() && !e.OtherModel { // An unknown label is no model.
		e.Subject = ""
	}
	// A cable's length, or a screen's diagonal, is no size.
	if e.Kind == evidence.FactSize && len(e.figures) == 1 && (e.Of == evidence.OfPart || !e.labelled) {
		e.Kind = evidence.FactOther
	}
	return e
}

// whose is stricter than the judge, which refuses only what is surely not the product's: the rows of a table that is
// headed "Part" are parts, and a box that is not the product is its package.
func (r *reader) whose(st *sheet.Statement, owner sheet.Owner) evidence.Of {
	if owner.Of == evidence.OfPart && quantity.ReadPhrase(owner.Part, "").Thing == quantity.Box {
		return evidence.OfPackage
	}
	if header := r.Sheet.HeaderOver(st.Start); owner.Of == evidence.OfProduct && owner.Subject != "" && owner.Subject == st.Row {
		corner, _, _ := strings.Cut(r.text[header.Start:header.End], "\t")
		if keyOf(strings.ToLower(corner)) == "parts" {
			return evidence.OfPart
		}
	}
	return owner.Of
}

// sidesOf returns an entry for each of e's statements.
func (r *reader) sidesOf(e *entry) []*entry {
	sides := make([]*entry, len(e.statements))
	for i, st := range e.statements {
		sides[i] = r.newEntry([]*sheet.Statement{st}, r.Sheet.Owner(st, r.named))
	}
	return sides
}

// repeats reports whether e says nothing that an earlier entry does not.
func (e *entry) repeats(earlier *entry) bool {
	if e.Kind != earlier.Kind || e.Of != earlier.Of || e.Subject != earlier.Subject || len(e.figures) > len(earlier.figures) {
		return false
	}
	// Two rows that give one figure are two facts, unless it is a size or they have one label.
	if e.Kind != evidence.FactSize && !e.declared && !e.titled && e.Label != "" && !strings.EqualFold(e.Label, earlier.Label) {
		return false
	}
	return within(e.figures, earlier.figures) && !heightsDiffer(e.figures, earlier.figures)
}
