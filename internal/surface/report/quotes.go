package report

import (
	"context"
	"errors"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

const (
	// A passage has up to this many characters, and this many lines, on either side of its quote.
	contextLength = 110
	contextLines  = 2
	// maxOccurrences is how many places are tried for one that cuts no number.
	maxOccurrences = 100
)

// quote is a final's quote in its page's saved text.
type quote struct {
	// Anchor is its id on the page.
	Anchor string
	// Card is that of the candidate or the spec that the quote is for.
	Card      *card
	Candidate *candidate
	evidence.Quote
	// Passage is nil if the store has lost the text.
	Passage *marked
}

// marked is a stretch of saved text around a quote, which is as the page has it and not as the agent typed it.
type marked struct{ Before, Quote, After string }

func quotesOf(ctx context.Context, c *client.Client, doc *evidence.Evidence, cards []*card) ([]quote, error) {
	var quotes []quote
	for _, card := range cards {
		for _, candidate := range card.Candidates {
			quotes = append(quotes, quote{Anchor: candidate.Anchor, Card: card, Candidate: candidate, Quote: candidate.Quote})
		}
		for _, spec := range evidence.OrZero(doc.Judged).SpecQuotes {
			if spec.ID == card.ID {
				quotes = append(quotes, quote{Anchor: "quote-" + spec.ID, Card: card, Quote: spec.Quote})
			}
		}
	}
	// One page's text is held at a time.
	for _, page := range doc.Pages {
		onPage := func(q quote) bool { return q.PageID == page.ID }
		if !slices.ContainsFunc(quotes, onPage) {
			continue
		}
		text, err := c.Text(ctx, doc.ID, page.ID)
		if lost(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		saved := passage.NewPage(text)
		for i, q := range quotes {
			if onPage(q) {
				quotes[i].Passage = mark(saved, q.Text)
			}
		}
	}
	return quotes, nil
}

// lost tells something that the store no longer has, which a page says and goes on, from an outage, which fails it.
func lost(err error) bool {
	return evidence.CodeOf(err) == evidence.CodeNotFound || errors.Is(err, archive.ErrAltered) || errors.Is(err, store.ErrDamaged)
}

// mark finds a quote as finalizing does. Of several places it takes the first whose numbers are whole, since a place
// that cuts one proves nothing about it.
func mark(page *passage.Page, text string) *marked {
	var places []quantity.Span
	for place := range page.Places(text) {
		if places = append(places, place); len(places) == maxOccurrences {
			break
		}
	}
	if len(places) == 0 {
		return nil
	}
	at := places[max(0, slices.IndexFunc(places, func(place quantity.Span) bool {
		return !slices.ContainsFunc(page.Quantities(place), func(q quantity.Quantity) bool { return !place.Holds(q.Whole()) })
	}))]
	around := page.Surroundings(at)
	before := []rune(page.Saved[around.Start:at.Start])
	slices.Reverse(before)
	before = lead(before)
	slices.Reverse(before)
	return &marked{
		Before: string(before), After: string(lead([]rune(page.Saved[at.End:around.End]))),
		// White space that normalising folded away can make the page's spelling of a quote any length.
		Quote: document.Shorten(page.Saved[at.Start:at.End], 4*passage.MaxQuote),
	}
}

// lead returns the start of the text that leads away from a quote: whole lines if they fit, or else whole words.
func lead(text []rune) []rune {
	lines, lineEnd, wordEnd := 0, 0, 0
	for i, r := range text {
		switch {
		case i == contextLength && lines > 1:
			return text[:lineEnd]
		case i == contextLength && wordEnd > contextLength*3/4:
			return append(text[:wordEnd], '…')
		case i == contextLength:
			return append(text[:i], '…')
		case r == '\n' && lines == contextLines:
			return text[:i]
		case r == '\n':
			lines, lineEnd, wordEnd = lines+1, i, i
		case r == ' ':
			wordEnd = i
		}
	}
	return text
}
