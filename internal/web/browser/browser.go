// Package browser draws pages in a headless Chromium, and returns their markup once the text has settled.
//
// Chromium never touches the network. Each read has a context of its own, whose proxy is a [gateway] in this process.
// That ends the browser's TLS and makes each request through the plain reader, so the address guard, the roots, the
// proxy and robots.txt are the same for both.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/tasks/evidence"
)

// ContentType is that of every [Page]'s HTML, whatever its markup declares.
const ContentType = "text/html; charset=utf-8"

// limits bound one read.
type limits struct {
	// settle is when a page that is still changing is taken as it is, and total when one that does not answer is given up.
	settle, total time.Duration
	// traffic counts the bytes of bodies in both directions, as they are sent.
	traffic, requests int64
	// documents counts the page itself, with its redirects and reloads.
	documents int64
	// markup is in bytes.
	markup int
}

var defaultLimits = limits{settle: 15 * time.Second, total: 20 * time.Second, traffic: 32 << 20, requests: 500, documents: 10, markup: 8 << 20}

// Config sets up a Browser.
type Config struct {
	// Program is the path of Chromium or of its headless shell.
	Program string
	// NoSandbox turns Chromium's sandbox off. Without it, a browser that cannot have its sandbox does not start.
	NoSandbox bool
	// Network makes every request. It is a fetch.Reader.
	Network http.RoundTripper
	// Tabs is how many pages are drawn at once. Zero is two for each core.
	Tabs int
}

// Request says what to draw, and for whom.
type Request struct {
	URL    string
	Locale evidence.Locale
}

// Page is what came of drawing a page.
type Page struct {
	// Reason is empty when the page was drawn, and only then is there HTML.
	Reason evidence.Reason
	// Cause is what else is known of a failure, for the log.
	Cause string
	// Obstacle is set if a fault of this machine's network would explain the failure.
	Obstacle *fetch.Obstacle
	// FinalURL is where redirects and scripts led, and Status the last that a site gave for the page itself.
	FinalURL string
	Status   int
	// HTML is the document as it is shown: see snapshot.js.
	HTML []byte
	// Incomplete says that something the page asked for met passing trouble, or had not arrived in time.
	Incomplete bool
}

// Browser keeps one Chromium warm, and replaces it if it dies. It is safe for concurrent use.
type Browser struct {
	config Config
	limits limits
	tabs   *semaphore.Weighted

	mu      sync.Mutex
	running *process
	closed  bool
}

// New returns a Browser. It starts nothing until it is used.
func New(config Config) *Browser {
	config.Tabs = cmp.Or(config.Tabs, 2*runtime.GOMAXPROCS(0))
	return &Browser{config: config, limits: defaultLimits, tabs: semaphore.NewWeighted(int64(config.Tabs))}
}

// Start starts Chromium unless it is running, and returns its version. The error says what to do about it.
func (b *Browser) Start(ctx context.Context) (version string, err error) {
	running, err := b.process(ctx)
	if err != nil {
		return "", err
	}
	return running.version, nil
}

// Close ends Chromium and removes its files. Reads that are under way return an error.
func (b *Browser) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed = true; b.running != nil {
		b.running.stop()
	}
}

func (b *Browser) process(ctx context.Context) (running *process, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.closed:
		return nil, errors.New("the browser is closed")
	case b.running != nil && b.running.alive():
		return b.running, nil
	case b.running != nil:
		b.running.stop()
	}
	b.running, err = start(ctx, b.config)
	return b.running, err
}

// errLost says that Chromium died or hung, through the fault of any page or none.
var errLost = errors.New("the browser was lost")

// Render draws a page. A failed read is a result with a Reason. The error is only for the end of ctx or a fault on this
// side, such as a browser that does not start. Waiting for a tab does not count against the page's time. Each request
// is made under ctx, and so takes its place from the fetch.Sites there, whose error ends the read.
func (b *Browser) Render(ctx context.Context, request Request) (Page, error) {
	u, err := urlpolicy.Resolve(nil, request.URL)
	if err != nil {
		return Page{Reason: evidence.ReasonBlockedAddress, Cause: err.Error()}, nil
	}
	request.URL = u.String()
	page, err := b.attempt(ctx, request, 1)
	if errors.Is(err, errLost) {
		// Each page that was open is drawn again with the browser to itself, so the one at fault takes no other with it.
		page, err = b.attempt(ctx, request, b.config.Tabs)
	}
	if ctx.Err() != nil {
		return Page{}, ctx.Err()
	}
	if failed, ok := errors.AsType[*failure](err); ok {
		return Page{Reason: failed.reason, Cause: failed.cause, Obstacle: failed.obstacle, FinalURL: page.FinalURL, Status: page.Status}, nil
	} else if err != nil {
		return Page{}, err
	}
	return page, nil
}

func (b *Browser) attempt(ctx context.Context, request Request, tabs int) (Page, error) {
	if err := b.tabs.Acquire(ctx, int64(tabs)); err != nil {
		return Page{}, err
	}
	defer b.tabs.Release(int64(tabs))
	running, err := b.process(ctx)
	if err != nil {
		return Page{}, err
	}

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	way, err := openGateway(ctx, fail, running.identity, b.config.Network, request, b.limits)
	if err != nil {
		return Page{}, fmt.Errorf("opening the browser's gateway: %w", err)
	}
	defer way.close()
	page, err := running.draw(ctx, fail, way.url, request, b.limits)
	if err != nil && !running.alive() {
		err = fmt.Errorf("%w: %w", errLost, err)
	}
	return way.complete(page), err
}

// failure is an error that is the page's doing, and so a result.
type failure struct {
	reason   evidence.Reason
	cause    string
	obstacle *fetch.Obstacle
}

func (f *failure) Error() string { return string(f.reason) + ": " + f.cause }

func failed(reason evidence.Reason, format string, args ...any) error {
	return &failure{reason: reason, cause: fmt.Sprintf(format, args...)}
}
