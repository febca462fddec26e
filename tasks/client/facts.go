package client

import (
	"context"

	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// Facts returns the labelled sizes, weights and the like of collected or final evidence, each of which passes Finalize
// as it stands, and says where they disagree. They are read from the saved pages by this build's rules, and not stored.
func (c *Client) Facts(ctx context.Context, id string) (*evidence.Facts, error) {
	doc, pages, err := distil(ctx, c, id, "", facts.Read)
	if err != nil {
		return nil, err
	}
	return facts.List(doc.Locale, pages), nil
}

// distil returns a document, and what extract makes of one of its pages, or with an empty pageID of each that was read.
func distil[T any](
	ctx context.Context, c *Client, id, pageID string, extract func(*evidence.Page, shape.Page) T,
) (*evidence.Evidence, []T, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	doc, err := c.Evidence(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	chosen := *doc
	if pageID != "" {
		page, err := pageWithText(doc, pageID)
		if err != nil {
			return nil, nil, err
		}
		chosen.Pages = []evidence.Page{*page}
	}
	results, err := archive.Distil(ctx, c.state.Archive, &chosen, nil, extract)
	return doc, results, err
}
