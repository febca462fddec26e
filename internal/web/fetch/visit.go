package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

// visit is one read of a page or an image, through its redirects and retries. Its cookies end with it.
type visit struct {
	reader *Reader
	header http.Header
	// wants says whether a response's body is worth downloading.
	wants   func(*http.Response) bool
	cookies cookies
	// forRobots marks the read of a robots.txt, which needs no permission.
	forRobots bool

	// asked is where the visit began, and url where it is.
	asked, url *url.URL
	redirects  int
	// left is the time that the visit may still spend on the network.
	left time.Duration
}

func (r *Reader) newVisit(accept string, locale evidence.Locale, wants func(*http.Response) bool) *visit {
	return &visit{reader: r, wants: wants, header: http.Header{
		"User-Agent":      {UserAgent},
		"Accept":          {accept},
		"Accept-Language": {AcceptLanguage(locale)},
		"Accept-Encoding": {"gzip, deflate, br"},
	}}
}

// reply is a response. Its body must be released.
type reply struct {
	status int
	header http.Header
	// body is nil if it was not wanted.
	body *wireBody
}

func isSuccess(status int) bool { return status >= 200 && status < 300 }

// begin points the visit at its first URL. One that is not public HTTPS by its spelling is refused like a private address.
func (v *visit) begin(rawURL string) error {
	u, err := urlpolicy.Resolve(nil, rawURL)
	if err != nil || len(rawURL) > maxURL {
		return errBlocked
	}
	v.asked, v.url, v.redirects = u, u, 0
	return nil
}

func (v *visit) redirect(location string) error {
	u, err := urlpolicy.Resolve(v.url, location)
	if err != nil || location == "" || v.redirects == maxRedirects || len(u.String()) > maxURL {
		return errRedirect
	}
	v.url = u
	v.redirects++
	return nil
}

// load follows redirects from the visit's URL, and downloads what it finds there.
func (v *visit) load(ctx context.Context) (reply, error) {
	for {
		if !v.forRobots {
			if err := v.reader.permit(ctx, v.url); err != nil {
				return reply{}, err
			}
		}
		found, err := v.ask(ctx)
		if err != nil || !isRedirect(found.status, found.header) {
			return found, err
		}
		if err := v.redirect(found.header.Get("Location")); err != nil {
			return reply{}, err
		}
	}
}

// ask makes one request, on the visit's time. Waiting for a place at the site takes none of that.
func (v *visit) ask(ctx context.Context) (reply, error) {
	if v.left <= 0 {
		return reply{}, errTimeout
	}
	leave, err := enter(ctx, v.url.Hostname())
	if err != nil {
		return reply{}, err
	}
	defer leave()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	clock := startCountdown(v.left, cancel)
	defer func() { v.left = clock.stop() }()

	req := &http.Request{Method: http.MethodGet, URL: v.url, Header: v.header.Clone()}
	v.cookies.addTo(req.Header, v.url)
	resp, err := v.reader.send(req.WithContext(ctx))
	if err != nil {
		if errors.Is(context.Cause(ctx), errTimeout) {
			err = errTimeout
		}
		return reply{}, err
	}
	defer resp.Body.Close()
	heed(ctx, v.url.Hostname(), resp)
	v.cookies.keep(v.url, resp.Header)
	found := reply{status: resp.StatusCode, header: resp.Header}
	if !isRedirect(found.status, found.header) && v.wants(resp) {
		found.body = v.reader.download(ctx, cancel, resp)
	}
	return found, nil
}

func isRedirect(status int, header http.Header) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return !isChallenge(header)
	}
	return false
}
