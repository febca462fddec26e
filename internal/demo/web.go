// Package demo is the demo's web: a made-up study of a speaker, with its shops, reviews and search endpoint.
//
// It is served over HTTPS on loopback and read by the real search client and reader. Every name ends in .example,
// and no URL has a port, so the evidence is the same on each run.
package demo

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/web/search"
)

const (
	httpsPort         = 443
	readHeaderTimeout = 10 * time.Second
)

// Web is the demo's web, being served.
type Web struct {
	addr    netip.AddrPort
	hosts   []string
	roots   *x509.CertPool
	server  *http.Server
	stopped chan struct{}
}

// Start serves the demo's web on a free loopback port until Close.
func Start() (*Web, error) {
	handler, hosts := routes()
	certificate, err := selfSigned(hosts)
	if err != nil {
		return nil, fmt.Errorf("make the demo's certificate: %w", err)
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("serve the demo's web: %w", err)
	}
	w := &Web{
		addr:    listener.Addr().(*net.TCPAddr).AddrPort(),
		hosts:   hosts,
		roots:   x509.NewCertPool(),
		stopped: make(chan struct{}),
		server: &http.Server{
			Handler:           handler,
			ReadHeaderTimeout: readHeaderTimeout,
			// A reader that hangs up early is no news for the user's terminal.
			ErrorLog: log.New(io.Discard, "", 0),
		},
	}
	w.roots.AddCert(certificate.Leaf)
	go func() {
		defer close(w.stopped)
		_ = w.server.Serve(tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}))
	}()
	return w, nil
}

// Close stops the server and drops its connections.
func (w *Web) Close() {
	_ = w.server.Close()
	<-w.stopped
}

// Search returns the settings of a search client that asks the demo's endpoint.
func (w *Web) Search() search.Config {
	return search.Config{
		Provider: "volc",
		Endpoint: searchURL,
		Key:      searchKey,
		RootCAs:  w.roots,
		Dial:     func(ctx context.Context, _, _ string) (net.Conn, error) { return w.dial(ctx) },
	}
}

// Fetch returns the settings of a reader that can reach the demo's web and nothing else. Other names do not resolve.
func (w *Web) Fetch() fetch.Config {
	own := w.addr.Addr()
	return fetch.Config{
		Policy:   urlpolicy.Policy{Allow: []netip.Prefix{netip.PrefixFrom(own, own.BitLen())}},
		Resolver: resolver{hosts: w.hosts, addr: own},
		RootCAs:  w.roots,
		Dial: func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
			if addr != netip.AddrPortFrom(own, httpsPort) {
				return nil, fmt.Errorf("%s is not part of the demo's web", addr)
			}
			return w.dial(ctx)
		},
	}
}

func (w *Web) dial(ctx context.Context) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", w.addr.String())
}

// resolver knows the demo's names, and asks no one about others.
type resolver struct {
	hosts []string
	addr  netip.Addr
}

func (r resolver) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if !slices.Contains(r.hosts, host) {
		return nil, &net.DNSError{Err: "not part of the demo's web", Name: host, IsNotFound: true}
	}
	return []netip.Addr{r.addr}, nil
}
