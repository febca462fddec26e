package fetch

import (
	"context"
	"net/url"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/document"
)

// Drawn reads the markup that a browser drew at finalURL, as [Reader.Page] reads what a site serves. The error is only for
// the end of ctx.
func Drawn(ctx context.Context, askedURL, finalURL, contentType string, markup []byte) (Page, error) {
	if err := memory.Take(ctx, pageRoom(len(markup))); err != nil {
		return Page{}, err
	}
	asked, _ := url.Parse(askedURL)
	final, _ := url.Parse(finalURL)
	result := Page{FinalURL: finalURL, RawSHA256: document.Digest(markup)}
	doc := page.Read(page.Source{Body: markup, ContentType: contentType, URL: final, Asked: asked})
	result.Reason = doc.Reason
	result.fill(doc)
	return result, nil
}
