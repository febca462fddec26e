package client

import (
	"context"

	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// Facts returns the labelled sizes, weights and the like of collected or final evidence, each of which passes Finalize
// as it stands, and says where they disagree. They are read from the saved pages by this build's rules, and not stored.
func (c *Client) Facts(ctx context.Context, id string) (*evidence.Facts, error) {
	d, err := c.Open(ctx, id)
	if err != nil {
		return nil, err
	}
	return d.Facts(ctx)
}

// Facts is [Client.Facts].
func (d *Document) Facts(ctx context.Context) (*evidence.Facts, error) {
	pages, err := archive.Distil(ctx, d.archive, d.Evidence, nil, facts.Read)
	if err != nil {
		return nil, err
	}
	return facts.List(d.Locale, pages), nil
}
