package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"example.com/refleet/internal/rules/urlpolicy"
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
	left  time.Duration
	round *Round

	// status is the last that the site gave, and answered the host that gave it.
	status   int
	answered string
	// reached says that the present request has a response or a new connection, and retryAfter what that response asked for.
	reached    atomic.Bool
	retryAfter time.Duration
}

func (r *Reader) newVisit(accept string, request Request, wants func(*http.Response) bool) *visit {
	return &visit{reader: r, wants: wants, round: cmp.Or(request.Round, &Round{}), header: http.Header{
		"User-Agent":      {UserAgent},
		"Accept":          {accept},
		"Accept-Language": {AcceptLanguage(request.Locale)},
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
		v.reached.Store(false)
		v.retryAfter = 0
		if err := v.askPermission(ctx); err != nil {
			return reply{}, err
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
	stint := v.round.begin(ctx, cancel, v.left)
	defer stint.stop()

	req := &http.Request{Method: http.MethodGet, URL: v.url, Header: v.header.Clone()}
	v.cookies.addTo(req.Header, v.url)
	resp, err := v.reader.send(req.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: v.connected})))
	if err != nil {
		return reply{}, outOfTime(ctx, err)
	}
	defer resp.Body.Close()
	v.note(resp)
	heed(ctx, v.url.Hostname(), resp)
	v.cookies.keep(v.url, resp.Header)
	found := reply{status: resp.StatusCode, header: resp.Header}
	if !isRedirect(found.status, found.header) && v.wants(resp) {
		found.body = &wireBody{codings: codingsOf(resp.Header)}
		stint.follow(found.body, resp.ContentLength)
		v.reader.download(ctx, cancel, resp, found.body)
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
