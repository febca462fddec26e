package report

import (
	"context"
	"slices"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// factList is what the pages state in figures, by today's rules.
type factList struct {
	Count         int
	Pages         []pageFacts
	Disagreements []evidence.Disagreement
	// Lost says that there is no list, because the store has lost a page.
	Lost bool
}

type pageFacts struct {
	Card  *card
	Facts []listedFact
	// Partial says that the page may have more figures.
	Partial bool
}

type listedFact struct {
	evidence.Fact
	Disputed bool
}

// factsOf lists the facts in the order of the cards. It returns nil if there are none.
func factsOf(ctx context.Context, doc *client.Document, cards []*card) (list *factList, err error) {
	facts, err := doc.Facts(ctx)
	switch {
	case lost(err):
		return &factList{Lost: true}, nil
	case err != nil || len(facts.Facts) == 0:
		return list, err
	}
	byPage := map[string][]listedFact{}
	for _, fact := range facts.Facts {
		disputed := slices.ContainsFunc(facts.Disagreements, func(d evidence.Disagreement) bool { return slices.Contains(d.Facts, fact) })
		byPage[fact.Quote.PageID] = append(byPage[fact.Quote.PageID], listedFact{fact, disputed})
	}
	list = &factList{Count: len(facts.Facts), Disagreements: facts.Disagreements}
	for _, card := range cards {
		if own := byPage[card.ID]; own != nil {
			list.Pages = append(list.Pages, pageFacts{Card: card, Facts: own, Partial: slices.Contains(facts.PartialPages, card.ID)})
		}
	}
	return list, nil
}
