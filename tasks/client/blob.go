package client

import (
	"cmp"
	"context"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// Blob returns the stored bytes that ref names, checked against its digest. An image is stored as itself; a page's
// text or a receipt as the JSON {"text":"…"}. A blob has no scope, so a limited client finds none: it has EvidenceBlob.
func (c *Client) Blob(ctx context.Context, ref string) ([]byte, error) {
	if digest, err := document.ParseRef(ref); err == nil && c.limit != nil {
		return nil, evidence.Errorf(evidence.CodeNotFound, "no blob in this scope has the ref sha256:%s alone; ask for it with the id of evidence that names it", digest)
	}
	return c.state.Archive.Blob(ctx, ref)
}

// EvidenceBlob is Blob for one that the evidence, or else the checkpoint, under id names. Any other is CodeNotFound.
func (c *Client) EvidenceBlob(ctx context.Context, id, ref string) ([]byte, error) {
	if _, err := document.ParseRef(ref); err != nil {
		return nil, err
	}
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	d, _, err := c.Look(ctx, id)
	if err != nil {
		return nil, err
	}
	return cmp.Or(d, &Document{Evidence: &evidence.Evidence{ID: id}}).Blob(ctx, ref)
}

// Blob is [Client.EvidenceBlob].
func (d *Document) Blob(ctx context.Context, ref string) ([]byte, error) {
	digest, err := document.ParseRef(ref)
	if err != nil {
		return nil, err
	}
	if ref = "sha256:" + digest; !slices.Contains(d.BlobRefs(), ref) {
		return nil, evidence.Errorf(evidence.CodeNotFound, "%s names no blob with the ref %s", d.ID, ref)
	}
	return d.archive.Blob(ctx, ref)
}
