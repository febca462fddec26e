package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"time"

	"golang.org/x/net/publicsuffix"

	"example.com/refleet/internal/rules/urlpolicy"
)

// userAgent has the form in which sites expect a well-behaved robot to name itself.
const userAgent = "Mozilla/5.0 (compatible; Refleet/1.0; product research)"

// visit is one read of a page or an image, through its redirects and retries. Its cookies end with it.
type visit struct {
	reader *Reader
	header http.Header
	// wants says whether a response's body is worth downloading.
	wants   func(*http.Response) bool
	cookies *cookiejar.Jar

	url       *url.URL
	redirects int
	// left is the time that the visit may still spend on the network.
	left time.Duration
}

func (r *Reader) newVisit(accept string, wants func(*http.Response) bool) *visit {
	return &visit{reader: r, wants: wants, header: http.Header{
		"User-Agent":      {userAgent},
		"Accept":          {accept},
		"Accept-Language": {"zh-CN,zh;q=0.9,en;q=0.8,*;q=0.5"},
		"Accept-Encoding": {"gzip, deflate, br"},
	}}
}

// reply is a response that is not a redirect. Its body must be released.
type reply struct {
	status int
	header http.Header
	// body is nil if it was not wanted.
	body *wireBody
}

func isSuccess(status int) bool { return status >= 200 && status < 300 }

// isChallenge reads the headers by which firewalls own up to a challenge.
func isChallenge(header http.Header) bool {
	action := header.Get("X-Amzn-Waf-Action")
	return header.Get("Cf-Mitigated") == "challenge" || header.Get("X-Vercel-Mitigated") == "challenge" ||
		action == "challenge" || action == "captcha"
}

// begin points the visit at its first URL. One that is not public HTTPS by its spelling is refused like a private address.
func (v *visit) begin(rawURL string) error {
	u, err := urlpolicy.Resolve(nil, rawURL)
	if err != nil || len(rawURL) > maxURL {
		return errBlocked
	}
	v.url, v.redirects = u, 0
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
	if v.left <= 0 {
		return reply{}, errTimeout
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	clock := startCountdown(v.left, cancel)
	defer func() { v.left = clock.stop() }()

	for {
		resp, err := v.reader.get(ctx, v.url, v.headerWithCookies())
		if err != nil {
			if errors.Is(context.Cause(ctx), errTimeout) {
				err = errTimeout
			}
			return reply{}, err
		}
		v.keepCookies(resp)
		if !isRedirect(resp) {
			found := reply{status: resp.StatusCode, header: resp.Header}
			if v.wants(resp) {
				found.body = v.reader.download(ctx, cancel, resp)
			}
			_ = resp.Body.Close()
			return found, nil
		}
		_ = resp.Body.Close()
		if err := v.redirect(resp.Header.Get("Location")); err != nil {
			return reply{}, err
		}
	}
}

func isRedirect(resp *http.Response) bool {
	switch resp.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return !isChallenge(resp.Header)
	}
	return false
}

func (v *visit) keepCookies(resp *http.Response) {
	if len(resp.Header["Set-Cookie"]) == 0 {
		return
	}
	if v.cookies == nil {
		v.cookies, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	}
	v.cookies.SetCookies(v.url, resp.Cookies())
}

func (v *visit) headerWithCookies() http.Header {
	req := http.Request{Header: v.header.Clone()}
	if v.cookies != nil {
		for _, cookie := range v.cookies.Cookies(v.url) {
			req.AddCookie(cookie)
		}
	}
	return req.Header
}
