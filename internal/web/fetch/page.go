package fetch

import (
	"context"
	"errors"
	"net/http"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

const acceptPage = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.9,*/*;q=0.8"

// Page is what came of reading a page.
type Page struct {
	// Reason is empty when the page was read, and only then is there Text.
	Reason evidence.Reason
	// Cause is what else is known of a failure, for the log. It may name private addresses.
	Cause string
	// FinalURL is where the redirects led, if a server answered there.
	FinalURL string
	Title    string
	Text     string
	Shape    shape.Shape
	// Scripted says that scripts draw the page: see [page.Document].
	Scripted bool
	// RawSHA256 is the digest of the whole body, decompressed. A body that was too large has PartialSHA256 instead.
	RawSHA256       string
	PartialSHA256   string
	ImageCandidates []string
	Contact         Contact
}

// Page reads a page. A failed read is a result with a Reason. The error is only for the end of ctx or a fault
// on this side, and must never be recorded as the page's failure.
func (r *Reader) Page(ctx context.Context, request Request) (Page, error) {
	v := r.newVisit(acceptPage, request, wantsPage)
	v.header.Set("Upgrade-Insecure-Requests", "1")
	result, err := v.attemptPage(ctx, request.URL)
	if worthRetrying(err) {
		result, err = v.attemptPage(ctx, request.URL)
	}
	if errors.Is(err, errSlowPDF) {
		err = marked{error: errTimeout.because(err)}
	}
	result.Cause, result.Contact = causeOf(err), v.contact(err)
	if result.Reason, err = settle(ctx, err); err != nil {
		return Page{}, err
	}
	return result, nil
}

func wantsPage(resp *http.Response) bool {
	return page.MayBeReadable(mediaTypeOf(resp.Header)) && !isChallenge(resp.Header)
}

func (v *visit) attemptPage(ctx context.Context, url string) (Page, error) {
	v.left = attemptTime
	err := v.begin(url)
	for err == nil {
		result, refresh, readErr := v.loadPage(ctx)
		if refresh == "" {
			return result, readErr
		}
		err = v.redirect(refresh)
	}
	return Page{}, err
}

// loadPage reads the page at the visit's URL. If that only points at another, it returns where.
func (v *visit) loadPage(ctx context.Context) (result Page, refresh string, err error) {
	found, err := v.load(ctx)
	if err != nil {
		return result, "", err
	}
	defer found.body.release()
	result.FinalURL = v.url.String()
	switch {
	case isChallenge(found.header), !isSuccess(found.status):
		return result, "", v.refusal(ctx, found)
	case found.body == nil:
		return result, "", errType
	}

	var doc page.Document
	isPDF := false
	err = v.reader.pageSlots.withRoom(ctx, found.body, pageRoom, func(data []byte, err error) error {
		if errors.Is(err, errTooLarge) {
			result.PartialSHA256 = document.Digest(data)
		}
		if err != nil {
			return err
		}
		result.RawSHA256 = document.Digest(data)
		if isPDF = page.IsPDF(contentType(found.header), data); !isPDF {
			doc = v.extract(found, data).WithRefresh(found.header.Get("Refresh"), v.url)
		}
		return nil
	})
	if isPDF {
		memory.Keep(ctx, 0) // It may wait long for its turn.
		doc, err = v.reader.readPDF(ctx, found.body)
	}
	result.fill(doc)
	if doc.Reason != "" {
		err = failure(doc.Reason)
	}
	return result, doc.Refresh, err
}

func (p *Page) fill(doc page.Document) {
	p.Title, p.Text, p.ImageCandidates, p.Shape, p.Scripted = doc.Title, doc.Text, doc.ImageCandidates, doc.Shape, doc.Scripted
}

func (v *visit) extract(found reply, data []byte) page.Document {
	return page.Read(page.Source{Body: data, ContentType: contentType(found.header), URL: v.url, Asked: v.asked})
}

// refusal says whether an error status is a wall, or just that. An application's page for what it does not have may
// well ask for JavaScript, and is no wall.
func (v *visit) refusal(ctx context.Context, found reply) error {
	if isChallenge(found.header) {
		return errChallenge
	}
	if found.body == nil {
		return statusFailure(found.status)
	}
	isMissing := found.status == http.StatusNotFound || found.status == http.StatusGone
	return v.reader.pageSlots.withBody(ctx, found.body, func(data []byte, _ error) error {
		if doc := v.extract(found, data); doc.Reason == evidence.ReasonChallenge && (!doc.ScriptNotice || !isMissing) {
			return errChallenge
		}
		return statusFailure(found.status)
	})
}
