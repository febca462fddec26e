package client

import (
	"context"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// Document is evidence, or a checkpoint from Look, that has been read once, for any number of reads of what it names. Its
// methods are the client's, without the id. It is safe for concurrent use. Do not keep it: it does not hear of a Forget.
type Document struct {
	*evidence.Evidence
	archive *archive.Archive
	// timeline is that of collected evidence. A final's record has none.
	timeline []evidence.Span
}

// Open returns the evidence under an id as a Document. Like Evidence, it needs only the store.
func (c *Client) Open(ctx context.Context, id string) (*Document, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	record, err := c.state.Archive.Record(ctx, id)
	if err != nil {
		return nil, err
	}
	doc, err := record.Parse(id)
	if err != nil {
		return nil, err
	}
	return &Document{Evidence: doc, archive: c.state.Archive, timeline: record.Timeline}, nil
}

// Text returns the saved text of one of a document's pages: what a quote is checked against.
func (c *Client) Text(ctx context.Context, id, pageID string) (string, error) {
	d, err := c.Open(ctx, id)
	if err != nil {
		return "", err
	}
	return d.PageText(ctx, pageID)
}

// PageText is [Client.Text].
func (d *Document) PageText(ctx context.Context, pageID string) (string, error) {
	page, err := d.pageWithText(pageID)
	if err != nil {
		return "", err
	}
	return d.archive.Text(ctx, *page.TextBlobRef)
}

func (d *Document) pageWithText(pageID string) (*evidence.Page, error) {
	page := d.Page(pageID)
	switch {
	case page == nil:
		return nil, evidence.Errorf(evidence.CodeNotFound, "%s has no page %q; it has %d, from p1", d.ID, document.Clip(pageID, 40), len(d.Pages))
	case page.TextBlobRef == nil:
		return nil, evidence.Errorf(evidence.CodeNotFound, "page %s of %s has no text: it could not be read (%s)", page.ID, d.ID, evidence.OrZero(page.Reason))
	}
	return page, nil
}
