package browser

import (
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	reading "example.com/refleet/internal/read/page"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/web/fetch"
)

// The test server's certificate is for example.com and its subdomains.
const shop = "https://shop.example.com"

var publicAddr = netip.MustParseAddr("11.0.0.1")

// site is a made-up web with a browser in front of it. Every name has publicAddr, which leads to its loopback server.
type site struct {
	*Browser
	mux    *http.ServeMux
	server *httptest.Server
	web    fetch.Config

	mu       sync.Mutex
	requests []*http.Request
}

func newSite(tb testing.TB, change ...func(*fetch.Config)) *site {
	program := testkit.Browser(tb)
	s := &site{mux: http.NewServeMux()}
	s.server = httptest.NewUnstartedServer(http.HandlerFunc(func(out http.ResponseWriter, req *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, req)
		s.mu.Unlock()
		s.mux.ServeHTTP(out, req)
	}))
	s.server.EnableHTTP2, s.server.Config.ErrorLog = true, silent
	s.server.StartTLS()
	s.web = fetch.Config{Resolver: s, RootCAs: x509.NewCertPool(), Dial: func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
		if !addr.Addr().IsLoopback() { // One that is, the guard should have refused: a test's listener will tell.
			addr = netip.MustParseAddrPort(s.server.Listener.Addr().String())
		}
		return new(net.Dialer).DialContext(ctx, "tcp", addr.String())
	}}
	s.web.RootCAs.AddCert(s.server.Certificate())
	for _, apply := range change {
		apply(&s.web)
	}
	reader := fetch.New(s.web)
	s.Browser = New(Config{Program: program, NoSandbox: os.Geteuid() == 0, Network: reader, Tabs: 4})
	// Tests assert what happens, and never how fast.
	s.limits.settle, s.limits.total = testkit.Deadline/2, testkit.Deadline
	tb.Cleanup(func() {
		s.Close()
		reader.Close()
		s.server.CloseClientConnections()
		s.server.Close()
	})
	s.file("/spec.json", "application/json", 0, `{"size": "118 × 215 mm"}`)
	s.page("/lamp", `<h1>Lumo</h1><p id=out></p><script>`+fetchSize+`</script>`)
	return s
}

// fetchSize writes the size into the element "out". lampText is what /lamp then says.
const (
	fetchSize = `fetch("/spec.json").then(r => r.json()).then(spec => out.textContent = spec.size)`
	lampText  = "Lumo\n118 × 215 mm"
)

func (s *site) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if host == "servfail.example.com" {
		return nil, &net.DNSError{Err: "server misbehaving", Name: host, IsTemporary: true}
	}
	if host == "inside.example.com" {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	return []netip.Addr{publicAddr}, nil
}

func (s *site) file(path, contentType string, delay time.Duration, body string) string {
	s.mux.HandleFunc(path, func(out http.ResponseWriter, req *http.Request) {
		select {
		case <-time.After(delay):
		case <-req.Context().Done():
		}
		out.Header().Set("Content-Type", contentType)
		out.Header().Set("Access-Control-Allow-Origin", "*")
		_, _ = io.WriteString(out, body)
	})
	return shop + path
}

func (s *site) page(path, html string) string {
	return s.file(path, ContentType, 0, "<!doctype html>"+html)
}

func (s *site) render(tb testing.TB, address string) Page {
	tb.Helper()
	page, err := s.Render(tb.Context(), Request{URL: address})
	require.NoError(tb, err)
	return page
}

// read returns what the reader makes of a page that was drawn.
func read(tb testing.TB, page Page) reading.Document {
	tb.Helper()
	require.Empty(tb, page.Reason, page.Cause)
	at, err := url.Parse(page.FinalURL)
	require.NoError(tb, err)
	return reading.Read(reading.Source{Body: page.HTML, ContentType: ContentType, URL: at})
}

func (s *site) text(tb testing.TB, address string) string {
	tb.Helper()
	return read(tb, s.render(tb, address)).Text
}

// asked returns the requests so far whose path is this one, or all if it is empty.
func (s *site) asked(path string) []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(req *http.Request) bool { return path != "" && req.URL.Path != path })
}

// each runs cases side by side on one browser.
func each[C any](t *testing.T, cases map[string]C, run func(t *testing.T, path string, c C)) {
	var running sync.WaitGroup
	defer running.Wait()
	n := 0
	for name, c := range cases {
		n++
		path := fmt.Sprint("/case", n)
		running.Go(func() { t.Run(name, func(t *testing.T) { run(t, path, c) }) })
	}
}
