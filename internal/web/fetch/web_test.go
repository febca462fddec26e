package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// The test server's certificate is for example.com and its subdomains.
const (
	shop     = "https://shop.example.com"
	specPage = "<title>Pro</title><p>118 × 215 mm"
	specText = "Pro\n118 × 215 mm"
)

var publicAddr = netip.MustParseAddr("11.0.0.1")

// web is a made-up web. Its names have made-up addresses, and every connection goes to its own loopback server.
type web struct {
	*Reader
	mux    *http.ServeMux
	server *httptest.Server

	mu sync.Mutex
	// answers holds a name's addresses for each lookup in turn; the last stay. Other names have publicAddr.
	answers map[string][][]netip.Addr
	// refusing addresses take no connection, and silent ones take it and say nothing.
	refusing, silent []netip.Addr
	lookups          []string
	dials            []netip.AddrPort
	requests         []*http.Request
}

// newWeb speaks HTTP/1.1, unless other protocols are named.
func newWeb(tb testing.TB, protocols ...string) *web {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	return newWebOn(tb, listener, func(ctx context.Context) (net.Conn, error) {
		return dialTCP(ctx, netip.MustParseAddrPort(listener.Addr().String()))
	}, protocols...)
}

func newWebOn(tb testing.TB, listener net.Listener, dial func(context.Context) (net.Conn, error), protocols ...string) *web {
	w := &web{mux: http.NewServeMux(), answers: map[string][][]netip.Addr{}}
	server := &httptest.Server{Listener: listener, Config: &http.Server{ErrorLog: log.New(io.Discard, "", 0)}}
	w.server, server.Config.Handler, server.TLS = server, w, &tls.Config{NextProtos: protocols}
	server.StartTLS()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	w.Reader = New(Config{Resolver: w, RootCAs: roots, Dial: func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
		w.mu.Lock()
		w.dials = append(w.dials, addr)
		w.mu.Unlock()
		switch {
		case slices.Contains(w.refusing, addr.Addr()):
			return nil, syscall.ECONNREFUSED
		case slices.Contains(w.silent, addr.Addr()):
			conn, _ := net.Pipe()
			return conn, nil
		}
		return dial(ctx)
	}})
	tb.Cleanup(func() {
		w.Close()
		server.CloseClientConnections()
		server.Close()
	})
	w.serve("/spec", "text/html; charset=utf-8", []byte(specPage))
	return w
}

func (w *web) ServeHTTP(rw http.ResponseWriter, req *http.Request) {
	w.mu.Lock()
	w.requests = append(w.requests, req)
	w.mu.Unlock()
	w.mux.ServeHTTP(rw, req)
}

func (w *web) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lookups = append(w.lookups, host)
	answers, ok := w.answers[host]
	switch {
	case !ok:
		return []netip.Addr{publicAddr}, nil
	case len(answers) == 0:
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	case len(answers) > 1:
		w.answers[host] = answers[1:]
	}
	return answers[0], nil
}

func addrs(list ...string) []netip.Addr {
	var parsed []netip.Addr
	for _, addr := range list {
		parsed = append(parsed, netip.MustParseAddr(addr))
	}
	return parsed
}

// serve answers at path with a body, and with more headers given as names and values in turn.
func (w *web) serve(path, contentType string, body []byte, headers ...string) {
	w.serveStatus(path, http.StatusOK, body, append(headers, "Content-Type", contentType)...)
}

func (w *web) serveStatus(path string, status int, body []byte, headers ...string) {
	w.mux.HandleFunc(path, func(rw http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			rw.Header().Add(pair[0], pair[1])
		}
		rw.WriteHeader(status)
		_, _ = rw.Write(body)
	})
}

func (w *web) redirect(path, location string) {
	w.serveStatus(path, http.StatusFound, nil, "Location", location)
}

// stall sends the beginning of a body, and then nothing until the reader hangs up.
func stall(rw http.ResponseWriter, req *http.Request, beginning []byte) {
	_, _ = rw.Write(beginning)
	rw.(http.Flusher).Flush()
	<-req.Context().Done()
}

func (w *web) page(t *testing.T, url string) Page {
	t.Helper()
	page, err := w.Page(t.Context(), Request{URL: url})
	require.NoError(t, err)
	page.Cause, page.Contact = "", Contact{}
	return page
}

// sent returns one header of every request so far.
func (w *web) sent(header string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var values []string
	for _, req := range w.requests {
		values = append(values, req.Header.Get(header))
	}
	return values
}

func (w *web) paths() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var paths []string
	for _, req := range w.requests {
		paths = append(paths, req.URL.Path)
	}
	return paths
}

func (w *web) requestCount() int { return len(w.sent("")) }

func (w *web) dialled() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var list []string
	for _, addr := range w.dials {
		list = append(list, addr.String())
	}
	return list
}
