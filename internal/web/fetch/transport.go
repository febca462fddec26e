package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	maxIdleConnections = 256
	maxIdlePerAddress  = 16
	idleConnectionLife = 30 * time.Second
)

// route is a host's name with one of its checked addresses.
type route struct {
	host string
	addr netip.AddrPort
}

type routeKey struct{}

// newTransport speaks HTTP/1.1, where a stalled response can hold up no other, and through no proxy.
func newTransport(connect func(context.Context, route) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialTLSContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return connect(ctx, ctx.Value(routeKey{}).(route))
		},
		DisableCompression:     true,
		MaxIdleConns:           maxIdleConnections,
		MaxIdleConnsPerHost:    maxIdlePerAddress,
		IdleConnTimeout:        idleConnectionLife,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}

// get asks each checked address of u's host in turn, until one answers. The response lives as long as ctx.
func (r *Reader) get(ctx context.Context, u *url.URL, header http.Header) (*http.Response, error) {
	port, err := strconv.ParseUint(cmp.Or(u.Port(), "443"), 10, 16)
	if err != nil {
		return nil, fmt.Errorf("the URL was not checked: %w", err)
	}
	addrs, err := r.checkedAddresses(ctx, u.Hostname())
	for _, addr := range addrs {
		var resp *http.Response
		resp, err = r.getFrom(ctx, route{u.Hostname(), netip.AddrPortFrom(addr, uint16(port))}, u, header)
		if err == nil || ctx.Err() != nil {
			return resp, err
		}
	}
	return nil, err
}

func (r *Reader) getFrom(ctx context.Context, via route, u *url.URL, header http.Header) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, routeKey{}, via))
	clock := startCountdown(headerTime, cancel)

	// The transport pools connections by the URL's host. With the address in that, it can only reuse a connection
	// that was made for this name to this address.
	pooled := *u
	pooled.Host = hex.EncodeToString(via.addr.Addr().AsSlice()) + "." + strings.Map(colonToDash, u.Host)
	req := &http.Request{Method: http.MethodGet, URL: &pooled, Host: u.Host, Header: header}
	resp, err := r.transport.RoundTrip(req.WithContext(ctx))
	clock.stop()
	if err == nil && ctx.Err() != nil {
		_ = resp.Body.Close()
		err = ctx.Err()
	}
	if err != nil {
		return nil, networkFailure(ctx, err)
	}
	return resp, nil
}

func colonToDash(r rune) rune {
	if r == ':' || r == '[' || r == ']' {
		return '-'
	}
	return r
}

// connect outlives the request that began it, so that a later one can use the connection. Hence its own limit.
func (r *Reader) connect(ctx context.Context, via route) (net.Conn, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer startCountdown(headerTime, cancel).stop()

	raw, err := r.config.Dial(ctx, via.addr)
	if err != nil {
		return nil, networkFailure(ctx, err)
	}
	conn := tls.Client(raw, &tls.Config{
		ServerName:    via.host,
		RootCAs:       r.config.RootCAs,
		NextProtos:    []string{"http/1.1"},
		Renegotiation: tls.RenegotiateOnceAsClient,
	})
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = raw.Close()
		if ctx.Err() != nil || isBrokenConnection(err) {
			return nil, networkFailure(ctx, err)
		}
		return nil, errTLS
	}
	return conn, nil
}

func dialTCP(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", addr.String())
}

// isBrokenConnection tells the socket's errors from TLS alerts, which come as a [net.OpError] too.
func isBrokenConnection(err error) bool {
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		return opErr.Op == "read" || opErr.Op == "write"
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.ErrClosedPipe)
}

// networkFailure names what went wrong in a network call under ctx. That this machine has run out of sockets or memory
// is no failure of the page, and stays an error.
func networkFailure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if f, ok := errors.AsType[failure](err); ok {
		return f
	}
	for _, exhausted := range []error{syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS, syscall.ENOMEM} {
		if errors.Is(err, exhausted) {
			return err
		}
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return errTimeout
	}
	return errTransport
}
