package client

import (
	"context"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// Links returns the most useful links of one of a document's pages, the best first: manuals, datasheets and pages of
// specifications, then others from the page's own content. Each can be given as one of a request's links. A snippet has none, and
// neither has a page that was saved before links were kept.
func (c *Client) Links(ctx context.Context, id, pageID string) (*evidence.Links, error) {
	d, err := c.Open(ctx, id)
	if err != nil {
		return nil, err
	}
	return d.Links(ctx, pageID)
}

// Links is [Client.Links].
func (d *Document) Links(ctx context.Context, pageID string) (*evidence.Links, error) {
	page, err := d.pageWithText(pageID)
	if err != nil {
		return nil, err
	}
	saved, err := archive.Pages(ctx, d.archive, []evidence.Page{*page})
	if err != nil {
		return nil, err
	}
	links := []evidence.Link{}
	for _, link := range saved[page.ID].Shape.Links {
		links = append(links, evidence.Link(link))
	}
	return &evidence.Links{Links: links}, nil
}
