package facts

import (
	"slices"

	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks/evidence"
)

// claim is a figure that a final rests on.
type claim struct {
	pageID string
	proof  *evidence.Proof
	// name is the one that the judgement gives the product, or "".
	name string
}

func claimsOf(final *evidence.Evidence) []claim {
	var claims []claim
	for _, candidate := range evidence.OrZero(final.Identity).Candidates {
		claims = append(claims, claim{candidate.Quote.PageID, candidate.Proof, candidate.Name})
	}
	for _, spec := range final.SpecQuotes {
		claims = append(claims, claim{spec.Quote.PageID, spec.Proof, spec.Subject})
	}
	return slices.DeleteFunc(claims, func(c claim) bool { return c.proof == nil || len(c.proof.Figures) == 0 })
}

// MayBeDisputed reports whether a final claims any figure. One that does not needs no page read.
func MayBeDisputed(final *evidence.Evidence) bool { return len(claimsOf(final)) > 0 }

// ReadAgainst returns what NoteDisputes needs of one page: its figures, and those that the final's claims rest on.
// It proves no quotes, and so is quicker than Read.
func ReadAgainst(final *evidence.Evidence, page *evidence.Page, saved shape.Page) *Page {
	r := newReader(page, saved)
	p := r.read(func(e *entry) bool {
		if e.Kind != evidence.FactOther && e.Of == evidence.OfProduct {
			r.word(e)
		}
		return true
	})
	for _, c := range claimsOf(final) {
		if c.pageID == page.ID {
			p.claims = append(p.claims, r.claimed(c, p.facts)...)
		}
	}
	return p
}

// claimed returns an entry for each measure of a claim, with only the figures that are claimed.
func (r *reader) claimed(c claim, listed []*entry) []*entry {
	var numbers []sheet.Span
	var statements []*sheet.Statement
	for _, proven := range c.proof.Figures {
		start := byteOffset(r.text, proven.Offset)
		numbers = append(numbers, sheet.Span{Start: start, End: start + 1})
		for st := range r.Sheet.Statements(numbers[len(numbers)-1]) {
			if !slices.ContainsFunc(statements, func(other *sheet.Statement) bool { return other.Start == st.Start }) {
				statements = append(statements, st)
			}
		}
	}
	slices.SortFunc(statements, func(a, b *sheet.Statement) int { return a.Start - b.Start })
	var entries []*entry
	for len(statements) > 0 {
		n := 1
		for n < len(statements) && statements[0].Size != nil && statements[n].Size != nil && !statements[n].IsChain() {
			n++
		}
		e := r.newEntry(statements[:n], r.Sheet.Owner(statements[0], sheet.NameOf(c.name)))
		r.word(e)
		e.figures = claimedFigures(e, numbers)
		r.settle(e)
		// A figure that the page lists as one of several variants is disputed by none.
		e.comparable = e.comparable && !slices.ContainsFunc(listed, func(twin *entry) bool {
			return !twin.comparable && twin.Of == e.Of && !twin.Aside && twin.line == e.line && twin.isLike(e) && !twin.differs(e)
		})
		entries, statements = append(entries, e), statements[n:]
	}
	return entries
}

// claimedFigures returns those of e's figures that have one of the numbers.
func claimedFigures(e *entry, numbers []sheet.Span) (figures []figure) {
	first := 0
	for _, st := range e.statements {
		var places []int
		for _, q := range st.Quantities {
			if slices.ContainsFunc(numbers, q.NumberAt.Overlaps) && !slices.Contains(places, q.Place) {
				places, figures = append(places, q.Place), append(figures, e.figures[first+q.Place])
			}
		}
		first += st.Quantities[0].Places
	}
	return figures
}

func byteOffset(text string, characters int) int {
	for at := range text {
		if characters--; characters < 0 {
			return at
		}
	}
	return len(text)
}

// NoteDisputes adds a sentence to a final's unknowns for each of its claims that its own pages contradict. pages are
// all that were read, in order, from ReadAgainst.
func NoteDisputes(final *evidence.Evidence, pages []*Page) {
	all := comparables(pages)
	for _, page := range pages {
		for _, e := range page.claims {
			rivals := e.rivals(all)
			if len(rivals) == 0 {
				continue
			}
			if note := wording.For(final.Locale).Disputed(e.model.shown, e.Fact, factsOf(rivals)); !slices.Contains(final.Unknowns, note) {
				final.Unknowns = append(final.Unknowns, note)
			}
		}
	}
}
