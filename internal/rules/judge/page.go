package judge

import (
	"iter"
	"unicode/utf8"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// Page is a saved page against which claims can be put. It is not safe for concurrent use.
type Page struct {
	// Sheet has the page's quantities, as the claims are checked against them.
	Sheet *sheet.Sheet
	text  *passage.Page
}

// NewPage prepares a page for any number of claims.
func NewPage(saved shape.Page) *Page {
	return &Page{Sheet: sheet.New(saved), text: passage.NewPage(saved.Text)}
}

// ProveCandidate returns the place at which the page bears out a candidate's quote and size, or nil if Finalize would
// refuse them.
func (p *Page) ProveCandidate(candidate evidence.Candidate) *evidence.Proof {
	return p.prove(candidate.Quote.Text, newSizeClaim("", candidate))
}

// ProveSpec is ProveCandidate for a spec.
func (p *Page) ProveSpec(spec evidence.Spec) *evidence.Proof {
	return p.prove(spec.Quote.Text, newValueClaim("", spec))
}

func (p *Page) prove(quote string, claimed claim) *evidence.Proof {
	if best, found := p.best(quote, claimed); found && best.faults == 0 {
		return p.proof(best)
	}
	return nil
}

// HoldsCandidate reports whether Finalize passes a candidate whose quote is the text at span. It reads only the text
// around that, so its cost does not grow with the page.
func (p *Page) HoldsCandidate(span sheet.Span, candidate evidence.Candidate) bool {
	return p.holds(span, candidate.Quote.Text, newSizeClaim("", candidate))
}

// HoldsSpec is HoldsCandidate for a spec.
func (p *Page) HoldsSpec(span sheet.Span, spec evidence.Spec) bool {
	return p.holds(span, spec.Quote.Text, newValueClaim("", spec))
}

func (p *Page) holds(span sheet.Span, quote string, claimed claim) bool {
	place, found := p.text.PlaceNear(quote, span)
	return found && (!isShort(quote) || p.text.IsWholeLine(place)) && claimed.check(p, place).faults == 0
}

// Quote returns the text at span as a quote that Finalize finds, widened to whole words and numbers.
func (p *Page) Quote(span sheet.Span) string { return p.text.Quote(span) }

// places yields those of a quote. A short one counts only where it is a whole line.
func (p *Page) places(quote string) iter.Seq[sheet.Span] {
	return func(yield func(sheet.Span) bool) {
		short := isShort(quote)
		for place := range p.text.Places(quote) {
			if (!short || p.text.IsWholeLine(place)) && !yield(place) {
				return
			}
		}
	}
}

func isShort(quote string) bool {
	return utf8.RuneCountInString(passage.Normalise(quote)) < passage.MinQuote
}

// best returns the finding at the first place of a quote at which the claim has the fewest faults.
func (p *Page) best(quote string, claimed claim) (finding, bool) {
	return p.bestOf(p.places(quote), claimed)
}

func (p *Page) bestOf(places iter.Seq[sheet.Span], claimed claim) (best finding, found bool) {
	// The same setting gives the same answer, which makes short work of text that repeats itself.
	const remembered = 256
	seen := map[sheet.Setting]bool{}
	var last sheet.Setting
	for place := range places {
		setting := p.Sheet.SettingOf(place)
		// Comparing is quicker than hashing.
		if setting == last || seen[setting] {
			last = setting
			continue
		}
		if len(seen) == remembered {
			clear(seen)
		}
		seen[setting] = true
		if here := claimed.check(p, place); !found || here.faults < best.faults {
			if best, found = here, true; here.faults == 0 {
				break
			}
		}
	}
	return best, found
}

// figure is one number of a page.
type figure struct {
	*quantity.Quantity
	in *sheet.Statement
	// dimension is the one that it proves, and owner says whose it is. Both are set once it has been matched.
	dimension quantity.Axis
	owner     sheet.Owner
	// claimed is the number of a value that it was matched with.
	claimed *quantity.Quantity
}

// figures yields the numbers that a place holds or cuts.
func (p *Page) figures(place sheet.Span) iter.Seq[figure] {
	return func(yield func(figure) bool) {
		for st := range p.Sheet.Statements(place) {
			within := st.Within(place)
			for i := range within {
				if !yield(figure{Quantity: &within[i], in: st}) {
					return
				}
			}
		}
	}
}

// proof turns a finding's bytes into characters.
func (p *Page) proof(f finding) *evidence.Proof {
	placeOf := func(span sheet.Span) evidence.Place {
		return evidence.Place{Offset: p.text.Offset(span.Start), Length: utf8.RuneCountInString(p.text.Saved[span.Start:span.End])}
	}
	proof := &evidence.Proof{Place: placeOf(f.place), Figures: []evidence.Figure{}}
	for _, fig := range f.figures {
		at, st := fig.NumberAt, fig.in
		if fig.UnitAt.Start >= at.Start && fig.UnitAt.End <= fig.End {
			at = fig.Whole()
		}
		proven := evidence.Figure{
			Dimension: fig.dimension.String(), Place: placeOf(at), Reading: fig.String(), Of: fig.owner.Of, Subject: fig.owner.Subject,
			Label: p.Sheet.LabelOf(st, fig.Quantity), Row: st.Row, Column: st.Column, Declared: st.Declared,
		}
		if st.Cell != (sheet.Span{}) {
			proven.Cell = new(placeOf(st.Cell))
		}
		proof.Figures = append(proof.Figures, proven)
	}
	return proof
}
