package judge

import (
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// Claim is a candidate's size or a spec's value, to be put to pages other than its own, and at places other than its quote.
type Claim struct {
	quote string
	claim claim
	value *valueClaim
}

// CandidateClaim returns a candidate's.
func CandidateClaim(candidate evidence.Candidate) Claim {
	return Claim{quote: candidate.Quote.Text, claim: newSizeClaim("", candidate)}
}

// SpecClaim returns a spec's.
func SpecClaim(spec evidence.Spec) Claim {
	value := newValueClaim("", spec)
	return Claim{quote: spec.Quote.Text, claim: value, value: value}
}

// Grounds is how a claim fares at one place of a page.
type Grounds struct {
	Place sheet.Span
	// Proven says that Finalize would accept the claim there. Measured says so of its numbers, whatever becomes of its words.
	Proven, Measured bool
	Figures          []Ground
}

// Ground is a number of a page that was matched with one of a claim's.
type Ground struct {
	*quantity.Quantity
	In *sheet.Statement
	// Dimension is set for a candidate, and Claimed for a spec.
	Dimension quantity.Axis
	Claimed   *quantity.Quantity
}

// AtQuote returns the claim's best grounds among the places of its quote, if the page has any.
func (p *Page) AtQuote(c Claim) (Grounds, bool) {
	best, found := p.best(c.quote, c.claim)
	return groundsOf(best), found
}

// NearQuote returns the place of AtQuote, or else the passage that is most like the claim's quote.
func (p *Page) NearQuote(c Claim) sheet.Span {
	if best, found := p.best(c.quote, c.claim); found {
		return best.place
	}
	return p.text.Nearest(c.quote)
}

// At returns the claim's grounds had it quoted the text at place.
func (p *Page) At(c Claim, place sheet.Span) Grounds { return groundsOf(c.claim.check(p, place)) }

// Says reports whether the text at place has a spec's words, and has them of the model.
func (p *Page) Says(c Claim, place sheet.Span, model sheet.Model) bool {
	return c.value == nil || c.value.wording.check(p, place, model, c.value.name) == ""
}

func groundsOf(f finding) Grounds {
	grounds := Grounds{Place: f.place, Proven: f.faults == 0, Measured: f.faults == 0 || f.onlyWords}
	for _, fig := range f.figures {
		grounds.Figures = append(grounds.Figures, Ground{Quantity: fig.Quantity, In: fig.in, Dimension: fig.dimension, Claimed: fig.claimed})
	}
	return grounds
}
