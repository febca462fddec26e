package search

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"sync/atomic"
	"time"

	"example.com/refleet/internal/web/fetch"
)

const (
	// maxReplyBytes bounds a reply's body, after decompression.
	maxReplyBytes  = 8 << 20
	maxHeaderBytes = 64 << 10

	// connectTimeout bounds the dial, and again the TLS handshake.
	connectTimeout = 10 * time.Second

	// A search that is written to a connection just as the server drops it cannot be told from one that was billed.
	// Servers keep idle connections for several seconds at least, so one that is idle for maxIdleTime is given up
	// well before that, while a burst of searches still shares its handshakes.
	maxIdleTime  = time.Second
	maxIdleConns = 512

	userAgent = "Refleet/1"
)

var (
	errReplyTooLarge = fmt.Errorf("the reply is larger than %d MB", maxReplyBytes>>20)
	errNotPrivate    = errors.New(endpointVariable + " leads outside the private network, where credentials need https")
)

type dialFunc = func(ctx context.Context, network, addr string) (net.Conn, error)

func newTransport(config Config, s settings) *http.Transport {
	transport := &http.Transport{
		DialContext:            config.Dial,
		TLSClientConfig:        &tls.Config{RootCAs: config.RootCAs, ClientSessionCache: tls.NewLRUClientSessionCache(1)},
		TLSHandshakeTimeout:    connectTimeout,
		IdleConnTimeout:        maxIdleTime,
		MaxIdleConnsPerHost:    maxIdleConns,
		MaxResponseHeaderBytes: maxHeaderBytes,
		Protocols:              new(http.Protocols),
	}
	// HTTP/2 has resends of its own, and one broken connection would put every search that shares it in doubt.
	transport.Protocols.SetHTTP1(true)

	if config.Dial == nil {
		transport.DialContext = (&net.Dialer{Timeout: connectTimeout}).DialContext
		// A proxy only tunnels https. It would read a plain request, key and all.
		if s.endpoint.Scheme == "https" {
			transport.Proxy = http.ProxyFromEnvironment
		}
	}
	if s.credentialsInClear() {
		transport.DialContext = privateOnly(transport.DialContext)
	}
	return transport
}

// privateOnly drops a connection, before anything is written to it, unless its peer is on loopback or a private network.
func privateOnly(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		if peer, err := netip.ParseAddrPort(conn.RemoteAddr().String()); err != nil || !localAddr(peer.Addr()) {
			conn.Close()
			return nil, errNotPrivate
		}
		return conn, nil
	}
}

// exchange is how far one request got.
type exchange struct {
	// connected is set once net/http holds a connection for the request. From then on it may have been sent.
	connected  bool
	status     int
	retryAfter time.Duration
	body       []byte
	// err is why the body did not arrive whole.
	err error
}

// post sends the request once. net/http resends only a request whose body it can rewind, and this one has no GetBody.
// Redirects are followed by http.Client, which is not used.
func (c *Client) post(ctx context.Context, sent payload, pace func()) exchange {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { // For HTTP/1 it runs within RoundTrip, before the first byte is written.
			if connected.Store(true); pace != nil {
				pace()
			}
		},
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(sent.body))
	if err != nil {
		return exchange{err: err}
	}
	request.GetBody = nil
	request.Header.Set("Content-Type", sent.mediaType)
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", userAgent)
	if token := c.basicToken(); token != "" {
		request.Header.Set("Authorization", "Basic "+token)
	}
	c.provider.setHeaders(request.Header, c.key)

	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return exchange{connected: connected.Load(), err: err}
	}
	defer response.Body.Close()

	got := exchange{connected: true, status: response.StatusCode, retryAfter: fetch.RetryAfter(response.Header)}
	got.body, got.err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if len(got.body) > maxReplyBytes {
		got.err = errReplyTooLarge
	}
	return got
}
