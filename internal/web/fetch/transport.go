package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"strings"
	"time"

	"example.com/refleet/internal/rules/urlpolicy"
)

const (
	maxIdleConnections = 256
	maxIdlePerAddress  = 16
	idleConnectionLife = 30 * time.Second
)

// route is a host's name with one of its checked addresses.
type route struct {
	host      string
	addr      netip.AddrPort
	onlyHTTP1 bool
}

type routeKey struct{}

// newTransport speaks HTTP/2 to a server that offers it, and heeds no proxy variable.
func newTransport(connect func(context.Context, route) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialTLSContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return connect(ctx, ctx.Value(routeKey{}).(route))
		},
		ForceAttemptHTTP2: true,
		// All reads of a site share an HTTP/2 connection, so one that has died must be gone before they try again.
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: headerTime / 2, PingTimeout: headerTime/2 - tick},
		DisableCompression:     true,
		MaxIdleConns:           maxIdleConnections,
		MaxIdleConnsPerHost:    maxIdlePerAddress,
		IdleConnTimeout:        idleConnectionLife,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}

// RoundTrip makes one request for a client that follows redirects and keeps cookies itself, such as a browser. The
// guard, the proxy, robots.txt and the limit on headers apply as to any read, and a firewall's challenge is a failure.
// A body must come with GetBody. [ReasonOf] tells the web's failures from faults on this side.
func (r *Reader) RoundTrip(req *http.Request) (*http.Response, error) {
	checked := req.WithContext(req.Context())
	var err error
	if checked.URL, err = urlpolicy.Resolve(nil, req.URL.String()); err != nil {
		return nil, errBlocked.because(err)
	}
	if err := r.permit(req.Context(), checked.URL); err != nil {
		return nil, err
	}
	resp, err := r.sendInPlace(checked)
	if err == nil && isChallenge(resp.Header) {
		_ = resp.Body.Close()
		return nil, errChallenge
	}
	return resp, err
}

// send asks each checked address of the request's host in turn, until one answers. The response lives as long as the
// request's context.
func (r *Reader) send(req *http.Request) (*http.Response, error) {
	host := req.URL.Hostname()
	return tryAddresses(req.Context(), r, host, cmp.Or(req.URL.Port(), "443"), func(addr netip.AddrPort) (*http.Response, error) {
		return r.sendTo(route{host: host, addr: addr}, req)
	})
}

// sendTo asks once more in HTTP/1.1 if HTTP/2 breaks. Some servers offer it and do not speak it, or not for every path.
func (r *Reader) sendTo(via route, req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	defer startCountdown(headerTime, cancel).stop()

	overHTTP2 := false
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if conn, ok := info.Conn.(*tls.Conn); ok { // the download of an issuer is traced too
			overHTTP2 = conn.ConnectionState().NegotiatedProtocol == "h2"
		}
	}}
	resp, err := r.exchange(httptrace.WithClientTrace(ctx, trace), via, req)
	if !overHTTP2 || !errors.Is(err, errTransport) {
		return resp, err
	}
	via.onlyHTTP1 = true
	if resp, oldErr := r.exchange(ctx, via, req); oldErr == nil {
		if resp.StatusCode != http.StatusUpgradeRequired && resp.StatusCode != http.StatusHTTPVersionNotSupported {
			return resp, nil
		}
		_ = resp.Body.Close()
	}
	return nil, networkFailure(ctx, err)
}

func (r *Reader) exchange(ctx context.Context, via route, req *http.Request) (resp *http.Response, err error) {
	// The transport pools connections by the URL's host. With the route in that, it can only reuse a connection that
	// was made for this name to this address.
	pooled := *req.URL
	pooled.Host = hex.EncodeToString(via.addr.Addr().AsSlice()) + "." + strings.Map(colonToDash, req.URL.Host)
	if via.onlyHTTP1 {
		pooled.Host = "http1." + pooled.Host
	}
	routed := req.WithContext(context.WithValue(ctx, routeKey{}, via))
	routed.URL, routed.Host = &pooled, req.URL.Host
	if req.GetBody != nil {
		if routed.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	resp, err = r.transport.RoundTrip(routed)
	if err == nil && ctx.Err() != nil {
		_ = resp.Body.Close()
		err = ctx.Err()
	}
	if err != nil {
		return nil, networkFailure(ctx, err)
	}
	resp.Request = req
	return resp, nil
}

func colonToDash(r rune) rune {
	if r == ':' || r == '[' || r == ']' {
		return '-'
	}
	return r
}

func dialTCP(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", addr.String())
}
