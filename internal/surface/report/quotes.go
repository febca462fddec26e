package report

import (
	"context"
	"slices"
	"sync"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// quote is a final's quote in its page's saved text.
type quote struct {
	// Anchor is its id on the page.
	Anchor string
	// Card is that of the candidate or the spec that the quote is for.
	Card      *card
	Candidate *candidate
	Subject   string
	evidence.Quote
	// Proof is the one on record. For a final that has none it is today's, or nil if today's rules refuse the claim.
	Proof *evidence.Proof
	// Passage is nil if the store has lost the text. NamePassage is that of a candidate's second quote.
	Passage, NamePassage *excerpt
}

func quotesOf(ctx context.Context, doc *evidence.Evidence, pages *archive.Loader, cards []*card) ([]*quote, error) {
	var quotes []*quote
	for _, card := range cards {
		for _, named := range card.Candidates {
			quotes = append(quotes, &quote{Anchor: named.Anchor, Card: card, Candidate: named, Quote: named.Quote, Proof: named.Proof})
		}
		for _, spec := range evidence.OrZero(doc.Judged).SpecQuotes {
			if spec.ID == card.ID {
				quotes = append(quotes, &quote{Anchor: "quote-" + spec.ID, Card: card, Subject: spec.Subject, Quote: spec.Quote, Proof: spec.Proof})
			}
		}
	}
	for _, page := range doc.Pages {
		onPage := slices.DeleteFunc(slices.Clone(quotes), func(q *quote) bool { return q.PageID != page.ID })
		if len(onPage) == 0 {
			continue
		}
		if err := place(ctx, pages, &page, onPage); err != nil && !lost(err) {
			return nil, err
		}
	}
	return quotes, nil
}

// place gives one page's quotes their passages. Only that page's text is held meanwhile.
func place(ctx context.Context, pages *archive.Loader, page *evidence.Page, quotes []*quote) error {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	saved, err := pages.Page(ctx, page)
	if onlyShapeLost := lost(err) && saved.Text != ""; err != nil && !onlyShapeLost { // A quote is still in the bare text.
		return err
	}
	rules := sync.OnceValue(func() *judge.Page { return judge.NewPage(saved) })
	text := sync.OnceValue(func() *passage.Page { return passage.NewPage(saved.Text) })
	firstPlace := func(quote string) *excerpt {
		for at := range text().Places(quote) {
			return marking{Page: saved, quote: shape.Span{Start: at.Start, End: at.End}}.excerpt()
		}
		return nil
	}
	for _, q := range quotes {
		if q.Proof == nil {
			q.Proof = q.prove(rules())
		}
		if q.Proof != nil {
			q.Passage = markingOf(saved, q.Proof).excerpt()
		} else {
			q.Passage = firstPlace(q.Text)
		}
		if q.Candidate != nil && q.Candidate.NameQuote != nil {
			q.NamePassage = firstPlace(q.Candidate.NameQuote.Text)
		}
	}
	return nil
}

func (q *quote) prove(page *judge.Page) *evidence.Proof {
	if named := q.Candidate; named != nil {
		return page.ProveCandidate(evidence.Candidate{
			ItemID: named.ItemID, Name: named.Name, DimensionsMM: named.DimensionsMM, Quote: named.Quote, NameQuote: named.NameQuote,
		})
	}
	return page.ProveSpec(evidence.Spec{Title: q.Card.Title, Value: q.Card.Role, Subject: q.Subject, Quote: q.Quote})
}

// Readings returns the proof's figures in the page's order, those that stand under the same words together.
func (q *quote) Readings() (groups [][]evidence.Figure) {
	where := func(f evidence.Figure) [4]string { return [4]string{f.Label, f.Row, f.Column, f.Subject} }
	figures := slices.Clone(evidence.OrZero(q.Proof).Figures)
	slices.SortStableFunc(figures, func(a, b evidence.Figure) int { return a.Offset - b.Offset })
	for _, figure := range figures {
		if last := len(groups) - 1; last >= 0 && where(groups[last][0]) == where(figure) {
			groups[last] = append(groups[last], figure)
		} else {
			groups = append(groups, []evidence.Figure{figure})
		}
	}
	return groups
}
