package client

import (
	"context"
	"fmt"
	"unicode/utf8"

	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// Find returns up to 10 passages of a page's saved text around any of the words, in any letter case or width. With an
// empty pageID it searches all the pages. Those with more of the words come first, but a page's own product comes before
// its package and other products. Each can be pasted as a quote.
func (c *Client) Find(ctx context.Context, id, pageID, words string) ([]evidence.Passage, error) {
	d, err := c.Open(ctx, id)
	if err != nil {
		return nil, err
	}
	return d.Find(ctx, pageID, words)
}

// Find is [Client.Find].
func (d *Document) Find(ctx context.Context, pageID, words string) ([]evidence.Passage, error) {
	refuse := func(format string, args ...any) error {
		return evidence.Invalid(evidence.Failure{Field: "find", Message: fmt.Sprintf(format, args...)})
	}
	if utf8.RuneCountInString(words) > passage.MaxQuote {
		return nil, refuse("must have at most %d characters", passage.MaxQuote)
	}
	wanted := passage.Words(words)
	if len(wanted) == 0 || len(wanted) > passage.MaxWords {
		return nil, refuse("must have from 1 to %d different words", passage.MaxWords)
	}
	chosen := *d.Evidence
	if pageID != "" {
		page, err := d.pageWithText(pageID)
		if err != nil {
			return nil, err
		}
		chosen.Pages = []evidence.Page{*page}
	}
	found, err := archive.Distil(ctx, d.archive, &chosen, nil, func(page *evidence.Page, saved shape.Page) []facts.Found {
		return facts.Find(page, saved, wanted)
	})
	if err != nil {
		return nil, err
	}
	return facts.Best(found), nil
}
