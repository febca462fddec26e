package fetch

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Sites limits the requests that are open to each host.
type Sites interface {
	// Enter takes a place for one request, until leave. Its error ends the read, and is no result.
	Enter(ctx context.Context, host string) (leave func(), err error)
	// Refused hears that a host has asked for fewer requests, and for none during retryAfter, which may be zero.
	Refused(ctx context.Context, host string, retryAfter time.Duration)
}

// ErrNoPlace is what [Sites.Enter] returns to fail one request, as a time-out, and let its read go on.
var ErrNoPlace error = errTimeout

type sitesKey struct{}

// WithSites returns a context under which every request takes a place from sites.
func WithSites(ctx context.Context, sites Sites) context.Context {
	return context.WithValue(ctx, sitesKey{}, sites)
}

func enter(ctx context.Context, host string) (leave func(), err error) {
	if sites, limited := ctx.Value(sitesKey{}).(Sites); limited {
		return sites.Enter(ctx, host)
	}
	return func() {}, nil
}

// heed passes on a response that asks for fewer requests. A firewall's challenge may have the same status, and does not.
func heed(ctx context.Context, host string, resp *http.Response) {
	sites, limited := ctx.Value(sitesKey{}).(Sites)
	if !limited || isChallenge(resp.Header) {
		return
	}
	retryAfter := RetryAfter(resp.Header)
	if resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusServiceUnavailable && retryAfter > 0 {
		sites.Refused(ctx, host, retryAfter)
	}
}

// RetryAfter returns how long a response asks to be left alone, or zero. A date is read by the server's own clock.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}

// sendInPlace is send for a caller that reads the body itself. The place is held until that is closed.
func (r *Reader) sendInPlace(req *http.Request) (*http.Response, error) {
	leave, err := enter(req.Context(), req.URL.Hostname())
	if err != nil {
		return nil, err
	}
	resp, err := r.send(req)
	if err != nil {
		leave()
		return nil, err
	}
	heed(req.Context(), req.URL.Hostname(), resp)
	resp.Body = placedBody{resp.Body, sync.OnceFunc(leave)}
	return resp, nil
}

type placedBody struct {
	io.ReadCloser
	leave func()
}

func (b placedBody) Close() error {
	defer b.leave()
	return b.ReadCloser.Close()
}
