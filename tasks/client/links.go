package client

import (
	"context"

	"example.com/refleet/tasks/evidence"
)

// Links returns the most useful links of one of a document's pages, the best first: manuals, datasheets and pages of
// specifications, then others from the page's own content. Each can be given as one of a request's links. A snippet has none, and
// neither has a page that was saved before links were kept.
func (c *Client) Links(ctx context.Context, id, pageID string) (*evidence.Links, error) {
	saved, err := c.savedPage(ctx, id, pageID)
	if err != nil {
		return nil, err
	}
	links := make([]evidence.Link, len(saved.Shape.Links))
	for i, link := range saved.Shape.Links {
		links[i] = evidence.Link(link)
	}
	return &evidence.Links{Links: links}, nil
}
