// Package fakeweb is a web for tests on one loopback HTTPS server: a search provider in Volc's format, pages and
// images. It keeps its own log, so that it can be the judge of what was sent.
package fakeweb

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/refleet/internal/testkit"
)

// Key is the only search key that the provider accepts. It echoes it in each reply's request id.
const Key = "fakeweb-key-7c1e9b54d2a8"

const searchPath = "/search"

// Web answers any query with made-up product pages, each with a size and a picture, unless a test says otherwise.
// A search is named by its query, and anything else by its path.
type Web struct {
	// Env is the settings that make Refleet use this web.
	Env testkit.Env

	server *httptest.Server
	closed chan struct{}
	// sites is how many Scatter has made.
	sites uint32

	mu              sync.Mutex
	handlers        map[string]http.HandlerFunc
	holds           map[string]*Hold
	searches, reads map[string]int
	observe         func(name string, isSearch bool)
	intercept       func(out http.ResponseWriter, query string) bool
}

// Start serves until the test ends.
func Start(tb testing.TB) *Web {
	tb.Helper()
	w := &Web{
		closed: make(chan struct{}), handlers: map[string]http.HandlerFunc{}, holds: map[string]*Hold{},
		searches: map[string]int{}, reads: map[string]int{},
	}
	w.server = httptest.NewUnstartedServer(http.HandlerFunc(w.serve))
	w.server.Config.ErrorLog = log.New(io.Discard, "", 0) // Killed workers break off handshakes.
	w.server.StartTLS()
	tb.Cleanup(func() {
		close(w.closed)
		w.server.CloseClientConnections()
		w.server.Close()
	})
	certFile := filepath.Join(tb.TempDir(), "fakeweb.pem")
	if err := os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: w.server.Certificate().Raw}), 0o600); err != nil {
		tb.Fatal(err)
	}
	w.Env = testkit.Env{
		"WEB_SEARCH_ENDPOINT": w.URL(searchPath), "WEB_SEARCH_API_KEY": Key, "WEB_SEARCH_QPS": "1000", "SSL_CERT_FILE": certFile,
		"REFLEET_ALLOW_NETWORKS": "127.0.0.1/32",
		// Real pages name real hosts. Nothing answers here, so no such name is ever looked up outside.
		"REFLEET_DNS_SERVERS": testkit.FreeAddr(tb),
	}
	return w
}

// URL returns the address of a path.
func (w *Web) URL(path string) string { return w.server.URL + path }

// Handle answers a query or a path with handler. A search's handler is called only with the right key.
func (w *Web) Handle(name string, handler http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.handlers[name] = handler
}

// File serves body at path, and returns its URL.
func (w *Web) File(path, mediaType string, body []byte) string {
	w.Handle(path, func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", mediaType)
		_, _ = out.Write(body)
	})
	return w.URL(path)
}

// Page serves HTML at path, and returns its URL.
func (w *Web) Page(path, html string) string {
	return w.File(path, "text/html; charset=utf-8", []byte(html))
}

// Observe has observe called as each request arrives, after it is logged and before it is answered.
func (w *Web) Observe(observe func(name string, isSearch bool)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.observe = observe
}

// Intercept offers each search to intercept first, which reports whether it has answered.
func (w *Web) Intercept(intercept func(out http.ResponseWriter, query string) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.intercept = intercept
}

// Busy answers with a status, and asks to be left alone for a time unless that is zero.
func Busy(out http.ResponseWriter, status int, retryAfter time.Duration) {
	if retryAfter > 0 {
		out.Header().Set("Retry-After", strconv.Itoa(int(retryAfter.Seconds())))
	}
	http.Error(out, "busy", status)
}

// Searches returns how often each query has arrived, whatever came of it.
func (w *Web) Searches() map[string]int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.searches)
}

// Reads returns how often each path has been asked for.
func (w *Web) Reads() map[string]int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.reads)
}

// Hold keeps the answers to one query or path waiting.
type Hold struct {
	// Arrived is closed when the first request is in the log.
	Arrived chan struct{}
	// Release lets the waiting answers go, and all later ones.
	Release func()

	arrive   func()
	released chan struct{}
}

// Hold starts to hold a query or a path.
func (w *Web) Hold(name string) *Hold {
	hold := &Hold{Arrived: make(chan struct{}), released: make(chan struct{})}
	hold.arrive, hold.Release = sync.OnceFunc(func() { close(hold.Arrived) }), sync.OnceFunc(func() { close(hold.released) })
	w.mu.Lock()
	defer w.mu.Unlock()
	w.holds[name] = hold
	return hold
}

func (w *Web) serve(out http.ResponseWriter, r *http.Request) {
	name, isSearch, counts := r.URL.Path, r.URL.Path == searchPath, w.reads
	var asked struct {
		Query string
		Count int
	}
	if isSearch {
		body, err := io.ReadAll(r.Body)
		if err != nil || json.Unmarshal(body, &asked) != nil {
			http.Error(out, "not a search", http.StatusBadRequest)
			return
		}
		name, counts, r.Body = asked.Query, w.searches, io.NopCloser(bytes.NewReader(body))
	}
	w.mu.Lock()
	counts[name]++
	hold, observe := w.holds[name], w.observe
	w.mu.Unlock()
	if observe != nil {
		observe(name, isSearch)
	}
	if hold != nil {
		hold.arrive()
		select {
		case <-hold.released:
		case <-r.Context().Done():
		case <-w.closed:
		}
	}
	w.mu.Lock()
	handler, intercept := w.handlers[name], w.intercept
	w.mu.Unlock()
	switch {
	case isSearch && r.Header.Get("Authorization") != "Bearer "+Key:
		Refusal(BadKey)(out, r)
	case isSearch && intercept != nil && intercept(out, name):
	case handler != nil:
		handler(out, r)
	case isSearch:
		Results(w.madeUpHits(asked.Query, asked.Count)...)(out, r)
	case strings.HasPrefix(name, productsPath):
		serveProduct(out, name)
	default:
		http.NotFound(out, r)
	}
}
