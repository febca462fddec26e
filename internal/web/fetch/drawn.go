package fetch

import (
	"context"
	"net/url"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/page"
	"example.com/refleet/tasks/evidence"
)

// ErrNoPlace is what [Sites.Enter] returns to fail one request, as a time-out, and let its read go on.
var ErrNoPlace error = errTimeout

// Drawn reads the markup that a browser drew at finalURL, as [Reader.Page] reads what a site serves. The error is only for
// the end of ctx.
func Drawn(ctx context.Context, askedURL, finalURL, contentType string, markup []byte) (Page, error) {
	if err := memory.Take(ctx, pageRoom(len(markup))); err != nil {
		return Page{}, err
	}
	asked, _ := url.Parse(askedURL)
	final, _ := url.Parse(finalURL)
	result := Page{FinalURL: finalURL, RawSHA256: digest(markup)}
	doc := page.Read(page.Source{Body: markup, ContentType: contentType, URL: final, Asked: asked})
	result.Reason = doc.Reason
	result.fill(doc)
	return result, nil
}

// TroubleOf says whether a browser's failure may pass. The plain read has just reached the page, so a name that does not
// resolve is no answer of the site's.
func TroubleOf(reason evidence.Reason, status int) Trouble {
	switch reason {
	case evidence.ReasonHTTPStatus:
		return statusTrouble(status)
	case evidence.ReasonDNS:
		return Down
	default:
		return troubleOf(failure(reason))
	}
}

// MayPass reports whether a request's failure is passing trouble.
func MayPass(err error) bool { return troubleOf(err) != 0 }

// Pause stops the round's clock until resume is called, for a wait that is not a site's doing.
func (r *Round) Pause() (resume func()) {
	add := func(pauses int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.pauses += pauses
	}
	add(1)
	return func() { add(-1) }
}

// Time runs a read that is made elsewhere on the round's clock. It reports whether that was cut off as a straggler.
func (r *Round) Time(ctx context.Context, read func(context.Context)) (cutOff bool) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer r.begin(ctx, cancel, 0).stop()
	read(ctx)
	return ReasonOf(context.Cause(ctx)) == evidence.ReasonRoundBudget
}
