package worker_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/trace"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var quickLimits = worker.Limits{
	Job: 20 * time.Second, FirstPause: 10 * time.Millisecond, LongestPause: 200 * time.Millisecond,
	Page: 1500 * time.Millisecond, Picture: 2 * time.Second, Least: time.Second,
	Network: 20 * time.Second, Opinions: 10 * time.Second,
}

// troubled is a fleet whose pages and images are read by workers with networks of their own.
type troubled struct {
	*fleet.Fleet
	*app.App
	t      *testing.T
	limits worker.Limits
}

func newTroubled(t *testing.T) *troubled { return newTraced(t, nil) }

func newTraced(t *testing.T, traces trace.TracerProvider) *troubled {
	t.Helper()
	t.Parallel()
	f := &troubled{Fleet: fleet.OnServers(t), t: t, limits: quickLimits}
	f.Traces = traces
	f.App = f.Open(t)
	_, err := f.App.StartWorker(t.Context(), map[tasks.Queue]int{tasks.Search: 4, tasks.Assemble: 4}, zerolog.Nop())
	require.NoError(t, err)
	return f
}

// reader is a worker whose resolver knows every name but those that begin with "gone", unless it is failing.
type reader struct {
	*worker.Worker
	failing atomic.Bool
}

func (r *reader) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if failing := r.failing.Load(); failing || strings.HasPrefix(host, "gone") {
		return nil, &net.DNSError{Name: host, Err: "no answer from 192.0.2.53", IsTemporary: failing, IsNotFound: !failing}
	}
	return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
}

func (f *troubled) startReader(trusting bool) *reader {
	f.t.Helper()
	r, roots := &reader{}, x509.NewCertPool()
	if trusting {
		pem, err := os.ReadFile(f.Env["SSL_CERT_FILE"])
		require.NoError(f.t, err)
		roots.AppendCertsFromPEM(pem)
	}
	state, err := f.Open(f.t).OpenState()
	require.NoError(f.t, err)
	converter, err := picture.New("")
	require.NoError(f.t, err)
	reading := fetch.New(fetch.Config{Policy: urlpolicy.Policy{Allow: f.Settings.Client.AllowNetworks}, Resolver: r, RootCAs: roots})
	r.Worker, err = worker.Start(f.t.Context(), worker.Config{
		State: state, Slots: map[tasks.Queue]int{tasks.Page: 16, tasks.Image: 16}, Reader: reading, Converter: converter,
		Patience: time.Minute, Limits: f.limits, Tracer: tracing.New(f.Traces),
	})
	require.NoError(f.t, err)
	f.t.Cleanup(func() { r.Stop(); reading.Close(); converter.Close() })
	return r
}

// at returns the address of a path on a named host. The web's certificate is good for those under example.com.
func (f *troubled) at(host, path string) string {
	return strings.Replace(f.Web.URL(path), "127.0.0.1", host, 1)
}

// products returns working pages, each with a picture and a host of its own.
func (f *troubled) products(name string, count int) (urls []string) {
	for i := range count {
		urls = append(urls, f.at(fmt.Sprintf("%s%d.example.com", name, i), fakeweb.ProductPath(name, i)))
	}
	return urls
}

func linking(urls ...string) evidence.Request {
	request := fleet.Request(urls[0])
	request.Links = urls
	return request
}

func (f *troubled) finding(urls ...string) evidence.Request {
	var hits []fakeweb.Hit
	for _, url := range urls {
		hits = append(hits, fakeweb.Hit{URL: url, Snippet: "A few words"})
	}
	f.Web.Handle("lamp", fakeweb.Results(hits...))
	request := fleet.Request("a lamp", "lamp")
	request.Plan.Queries[0].Count = len(urls)
	return request
}

func (f *troubled) collect(request evidence.Request) *evidence.Evidence {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), testkit.Deadline)
	defer cancel()
	doc, err := f.Client.Research(ctx, request)
	require.NoError(f.t, err)
	verification, err := f.Client.Verify(ctx, doc.ID)
	require.NoError(f.t, err)
	assert.Empty(f.t, verification.Differences)
	assert.Empty(f.t, verification.Notes)
	return doc
}

// results gives each page's reason, and then each image's, with "!" if it is transient and its status if it has one.
func results(doc *evidence.Evidence) (all []string) {
	add := func(reason *evidence.Reason, transient bool, status int) {
		result := "read"
		if reason != nil {
			result = strings.TrimSuffix(fmt.Sprint(*reason, " ", status), " 0")
		}
		if transient {
			result += "!"
		}
		all = append(all, result)
	}
	for _, page := range doc.Pages {
		add(page.Reason, page.Transient, page.HTTPStatus)
	}
	for _, image := range doc.Images {
		add(image.Reason, image.Transient, image.HTTPStatus)
	}
	return all
}

// failAtFirst answers so many requests with a status, or by hanging up if that is zero, and the rest with a picture or a page.
func (f *troubled) failAtFirst(path string, times int32, status int, retryAfter string) string {
	var asked atomic.Int32
	f.Web.Handle(path, func(out http.ResponseWriter, _ *http.Request) {
		switch {
		case asked.Add(1) > times && strings.HasSuffix(path, ".png"):
			_, _ = out.Write(fakeweb.Picture())
		case asked.Load() > times:
			fmt.Fprint(out, "<html><p>"+fakeweb.Size)
		case status == 0:
			panic(http.ErrAbortHandler)
		default:
			out.Header().Set("Retry-After", retryAfter)
			out.WriteHeader(status)
		}
	})
	return f.at(strings.Trim(path, "/.png")+".example.com", path)
}

func showing(pictures ...string) string {
	return fmt.Sprintf(`<p>%s<img src="%s">`, fakeweb.Size, strings.Join(pictures, `"><img src="`))
}

func TestPassingTroubleIsTriedAgain(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	began, best := time.Now(), f.failAtFirst("/best.png", 2, http.StatusServiceUnavailable, "")
	doc := f.collect(linking(
		f.failAtFirst("/throttled", 1, http.StatusTooManyRequests, "2"), f.failAtFirst("/overloaded", 5, http.StatusBadGateway, ""),
		f.failAtFirst("/reset", 5, 0, ""), f.Web.Page("/shown", showing(best, f.Web.File("/worse.png", "image/png", fakeweb.Picture()))),
	))
	assert.Equal(t, []string{"read", "read", "read", "read", "read"}, results(doc))
	assert.False(t, doc.Degraded())
	assert.Equal(t, best, doc.Images[0].URL)
	assert.Equal(t, []int{http.StatusOK, http.StatusOK}, []int{doc.Pages[0].HTTPStatus, doc.Images[0].HTTPStatus})
	assert.WithinRange(t, doc.Pages[0].ReadAt.Time, began.Add(2*time.Second), time.Now())
	assert.Equal(t, 2, f.Web.Reads()["/throttled"])
}

func TestTroubleThatLastsMakesAJobDegradedAndAnAnswerDoesNot(t *testing.T) {
	const always = 1000
	f := newTroubled(t)
	f.limits.Job = 3 * time.Second
	f.startReader(true)
	answered := f.collect(linking(f.at("shop.example.com", "/missing"), f.at("gone.example.com", "/"), f.at("other.example", "/")))
	assert.Equal(t, []string{"http_status 404", "dns", "tls"}, results(answered))
	assert.Equal(t, 1, f.Web.Reads()["/missing"])

	doc := f.collect(linking(
		f.failAtFirst("/overloaded", always, http.StatusServiceUnavailable, ""), f.failAtFirst("/tomorrow", always, http.StatusTooManyRequests, "86400"),
		f.failAtFirst("/throttled", always, http.StatusTooManyRequests, "2"), "https://"+testkit.FreeAddr(t),
		f.Web.Page("/shown", showing(f.failAtFirst("/broke.png", always, http.StatusInternalServerError, ""), f.Web.URL("/missing.png"))),
	))
	assert.Equal(t, []string{"http_status 503!", "http_status 429!", "http_status 429!", "transport!", "read", "http_status 404!"}, results(doc))
	reads := f.Web.Reads()
	assert.Equal(t, []int{7, 1, 2}, []int{reads["/overloaded"], reads["/tomorrow"], reads["/throttled"]})
	assert.Len(t, doc.Losses().Pages, 4)

	closed := f.collect(linking(f.at("tomorrow.example.com", "/other")))
	assert.Equal(t, []string{"http_status 429!"}, results(closed))
	assert.Zero(t, f.Web.Reads()["/other"])

	list, err := f.Client.List(t.Context(), evidence.JobFilter{Degraded: true})
	require.NoError(t, err)
	require.Len(t, list.Jobs, 2)
	assert.Equal(t, []string{closed.ID, doc.ID}, []string{list.Jobs[0].ID, list.Jobs[1].ID})
}
