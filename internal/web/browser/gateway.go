package browser

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/tasks/evidence"
)

const (
	// maxUpload is the most bytes of one request's body.
	maxUpload = 1 << 20
	// perHost is how many requests of one read are open to a host at once.
	perHost = 6
)

// wanted are the values of Sec-Fetch-Dest that can lead to text. Pictures, fonts, media, frames and service workers cannot.
var wanted = []string{"document", "script", "style", "empty", "json", "worker", "sharedworker", "xslt"}

// gateway is one read's proxy, and the browser's only way to the network. It is gone when the read is.
type gateway struct {
	url     string
	server  *http.Server
	network http.RoundTripper
	request Request
	limits  limits
	// fail ends the read.
	fail context.CancelCauseFunc

	traffic, requests, documents atomic.Int64
	incomplete                   atomic.Bool

	// serving is read-locked by each request, so that close can wait for them all.
	serving sync.RWMutex

	mu    sync.Mutex
	hosts map[string]chan struct{}
	// finalURL and status are of the last answer for the page itself.
	finalURL string
	status   int
}

var silent = log.New(io.Discard, "", 0)

func openGateway(ctx context.Context, fail context.CancelCauseFunc, self *identity, network http.RoundTripper, request Request, limits limits) (*gateway, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	g := &gateway{
		url: "http://" + listener.Addr().String(), network: network, request: request, limits: limits, fail: fail,
		hosts: map[string]chan struct{}{},
	}
	g.server = &http.Server{Handler: g, ErrorLog: silent, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = g.server.Serve(tunnels{listener, self.tls}) }()
	return g, nil
}

// close returns when every request has ended.
func (g *gateway) close() {
	g.fail(nil)
	_ = g.server.Close()
	g.serving.Lock()
	defer g.serving.Unlock()
}

// complete adds what only the gateway saw.
func (g *gateway) complete(page Page) Page {
	g.mu.Lock()
	defer g.mu.Unlock()
	if page.FinalURL == "" {
		page.FinalURL = g.finalURL
	}
	page.Status, page.Incomplete = g.status, page.Incomplete || g.incomplete.Load()
	return page
}

// isWanted goes by headers that no script can set. A beacon's answer, like a prefetch's, is never seen by the page.
func isWanted(header http.Header) bool {
	destination := header.Get("Sec-Fetch-Dest")
	isBlind := destination == "empty" && header.Get("Sec-Fetch-Mode") == "no-cors" || header.Get("Sec-Purpose") != ""
	return slices.Contains(wanted, destination) && !isBlind && header.Get("Upgrade") == ""
}

func isDocument(req *http.Request) bool { return req.Header.Get("Sec-Fetch-Dest") == "document" }

func (g *gateway) ServeHTTP(out http.ResponseWriter, req *http.Request) {
	g.serving.RLock()
	defer g.serving.RUnlock()
	if !isWanted(req.Header) {
		out.WriteHeader(http.StatusNoContent)
		return
	}
	switch {
	case g.requests.Add(1) > g.limits.requests:
		g.fail(failed(evidence.ReasonTooLarge, "it made more than %d requests", g.limits.requests))
	case isDocument(req) && g.documents.Add(1) > g.limits.documents:
		g.fail(failed(evidence.ReasonRedirect, "it led through more than %d pages", g.limits.documents))
	}
	body, err := io.ReadAll(&metered{http.MaxBytesReader(out, req.Body, maxUpload), g, nil})
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	leave, err := g.admit(req)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer leave()

	out.Header()["Content-Type"] = nil // or net/http would guess one, with a charset
	(&httputil.ReverseProxy{
		Transport: g.network, ErrorLog: silent,
		Rewrite: func(r *httputil.ProxyRequest) { g.address(r, body) },
		ModifyResponse: func(resp *http.Response) error {
			resp.Body = &metered{resp.Body, g, req}
			return g.inspect(resp)
		},
		ErrorHandler: func(out http.ResponseWriter, _ *http.Request, err error) {
			if errors.Is(err, errNotAPage) {
				out.WriteHeader(http.StatusNoContent) // the browser stays where it is
				return
			}
			g.lost(req, err)
			panic(http.ErrAbortHandler) // a script sees a broken connection, and not an answer that the site never gave
		},
	}).ServeHTTP(out, req)
}

// admit waits for one of the read's places at the host.
func (g *gateway) admit(req *http.Request) (leave func(), err error) {
	host := urlpolicy.Site("https://" + req.Host)
	g.mu.Lock()
	if g.hosts[host] == nil {
		g.hosts[host] = make(chan struct{}, perHost)
	}
	places := g.hosts[host]
	g.mu.Unlock()
	select {
	case places <- struct{}{}:
	case <-req.Context().Done():
		return nil, req.Context().Err()
	}
	if err := req.Context().Err(); err != nil {
		<-places
		return nil, err
	}
	return func() { <-places }, nil
}

func (g *gateway) address(r *httputil.ProxyRequest, body []byte) {
	r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = "https", r.In.Host, r.In.URL.RawQuery
	r.Out.Header.Set("User-Agent", fetch.UserAgent)
	r.Out.Header.Set("Accept-Language", fetch.AcceptLanguage(g.request.Locale))
	r.Out.Body, r.Out.ContentLength, r.Out.TransferEncoding = nil, int64(len(body)), nil
	if len(body) > 0 {
		r.Out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		r.Out.Body, _ = r.Out.GetBody()
	}
}
