package worker_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

const plainPage = "<title>Lamp</title><p>The lamp is 120 mm wide, and has a shade of linen."

// everyNameIsHere gives the one test server many sites: its certificate holds for any name under example.com.
type everyNameIsHere struct{}

func (everyNameIsHere) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
}

// crowd is a fleet whose jobs are links to many sites.
type crowd struct {
	*fleet.Fleet
	t    *testing.T
	host *client.Client
}

// newCrowd starts workers that read pages in so many slots, and allow each site two requests.
func newCrowd(t *testing.T, f *fleet.Fleet, workers, slots int) crowd {
	t.Helper()
	opened := f.Open(t)
	state, err := opened.OpenState()
	require.NoError(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(opened.Settings.Roots)
	for range workers {
		converter, err := picture.New(opened.Settings.Converter)
		require.NoError(t, err)
		reader := fetch.New(fetch.Config{Policy: urlpolicy.Policy{Allow: opened.Settings.Client.AllowNetworks}, Resolver: everyNameIsHere{}, RootCAs: roots})
		started, err := worker.Start(t.Context(), worker.Config{
			State: state, Reader: reader, Converter: converter, SiteConcurrency: 2, Patience: time.Minute,
			Slots: map[tasks.Queue]int{tasks.Page: slots, tasks.Image: slots, tasks.Assemble: slots},
		})
		require.NoError(t, err)
		t.Cleanup(func() {
			started.Stop()
			reader.Close()
			converter.Close()
		})
	}
	return crowd{Fleet: f, t: t, host: opened.Client}
}

// at returns a URL of the test server under a site's name.
func at(site, url string) string { return strings.Replace(url, "127.0.0.1", site+".example.com", 1) }

func (c crowd) submit(scope string, links ...string) *client.Ticket {
	c.t.Helper()
	request := fleet.Request("a lamp")
	request.Scope, request.Links, request.Plan.Queries = scope, links, []evidence.Query{}
	ticket, err := c.host.Submit(c.t.Context(), request)
	require.NoError(c.t, err)
	return ticket
}

// read requires that nothing of the jobs' pages and pictures is lost.
func (c crowd) read(tickets ...*client.Ticket) (images int) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), testkit.Deadline)
	defer cancel()
	for _, ticket := range tickets {
		doc, err := ticket.Wait(ctx)
		require.NoError(c.t, err)
		for _, page := range doc.Pages {
			assert.Nil(c.t, page.Reason, page.URL)
		}
		for _, image := range doc.Images {
			assert.Nil(c.t, image.Reason, image.URL)
		}
		images += len(doc.Images)
	}
	return images
}

func (c crowd) untilWaiting(ticket *client.Ticket, words string) {
	c.t.Helper()
	testkit.Until(c.t, "the job to wait for "+words, func() bool {
		job, err := c.host.Job(c.t.Context(), ticket.ID)
		return err == nil && job.WaitingFor == words
	})
}

func TestASiteNeverHasMoreThanItsLimitOfPagesPicturesAndRedirects(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		c := newCrowd(t, f, 2, 8)
		var mu sync.Mutex
		var open, most int
		c.Web.Observe(func(path string, _ bool) {
			if strings.HasPrefix(path, "/go/") {
				return
			}
			count := func(change int) {
				mu.Lock()
				defer mu.Unlock()
				open += change
				most = max(most, open)
			}
			count(1)
			time.Sleep(40 * time.Millisecond)
			count(-1)
		})
		var tickets []*client.Ticket
		for i := range 6 {
			product := func(kind string) string { return at("shop", c.Web.URL(fmt.Sprint("/products/", kind, i))) }
			short := fmt.Sprint("/go/", i)
			c.Web.Handle(short, http.RedirectHandler(product("moved"), http.StatusFound).ServeHTTP)
			tickets = append(tickets, c.submit("", product("plain"), at(fmt.Sprint("short", i%2), c.Web.URL(short))))
		}
		assert.Equal(t, 12, c.read(tickets...))
		assert.Equal(t, 2, most)
	})
}

func TestASiteThatNeverAnswersHoldsUpNoOtherEvenThroughRedirects(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, fleet.OnServers(t), 1, 3)
	pit, page := c.Web.Hold("/pit"), c.Web.Page("/pit", plainPage)
	var stuck []*client.Ticket
	for i := range 4 {
		short, target := fmt.Sprint("/go/", i), fmt.Sprint(at("pit", page), "?n=", i)
		c.Web.Handle(short, http.RedirectHandler(target+"&moved", http.StatusFound).ServeHTTP)
		stuck = append(stuck, c.submit("", target, at("short", c.Web.URL(short))))
	}
	c.untilWaiting(stuck[3], "the site pit.example.com, which is busy")

	c.read(c.submit("", at("shop", c.Web.Page("/lamp", plainPage))))
	assert.Equal(t, 2, c.Web.Reads()["/pit"])
	pit.Release()
	c.read(stuck...)
}

func TestASitesRetryAfterHoldsBackAnotherJobsPage(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, fleet.OnServers(t), 1, 3)
	c.Web.Handle("/busy", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Retry-After", "50")
		out.WriteHeader(http.StatusTooManyRequests)
	})
	refused := c.submit("a", at("shop", c.Web.URL("/busy")))
	testkit.Until(t, "the refusal to be heard", func() bool {
		job, err := c.host.Job(t.Context(), refused.ID)
		return err == nil && (job.Wait.Reason == evidence.WaitSite || !job.State.Active())
	})
	c.untilWaiting(c.submit("b", at("shop", c.Web.Page("/lamp", plainPage))), "the site shop.example.com, which is busy")
	assert.Equal(t, map[string]int{"/busy": 1}, c.Web.Reads())
}

func TestAJobOfAnotherScopePassesABacklogAtTheSearchRate(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	f.Env = f.Env.With(testkit.Env{"WEB_SEARCH_QPS": "2"})
	opened, _ := f.Work(t)
	c := crowd{Fleet: f, t: t, host: opened.Client}
	submit := func(scope string, i int) *client.Ticket {
		request := fleet.Request("a lamp", fmt.Sprint(scope, i))
		request.Scope = scope
		ticket, err := c.host.Submit(t.Context(), request)
		require.NoError(t, err)
		return ticket
	}
	var last *client.Ticket
	for i := range 80 {
		last = submit("batch", i)
	}
	c.untilWaiting(last, "its turn at the search rate")

	var mu sync.Mutex
	var sent []string
	other := submit("other", 0)
	c.Web.Observe(func(name string, isSearch bool) {
		mu.Lock()
		defer mu.Unlock()
		if isSearch {
			sent = append(sent, name)
		}
	})
	c.read(other)
	mu.Lock()
	defer mu.Unlock()
	assert.LessOrEqual(t, slices.Index(sent, "other0"), 3, "searches that went before it: %v", sent)
}

func TestSlowPicturesHoldNoSlotAndThoseWithoutASeatWaitInRedis(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the converter is a shell script")
	}
	// Not parallel: its conversions take all of this process's turns.
	dir := t.TempDir()
	result, gate, program := filepath.Join(dir, "result.png"), filepath.Join(dir, "gate"), filepath.Join(dir, "convert")
	require.NoError(t, os.WriteFile(result, fakeweb.Picture(), 0o600))
	script := fmt.Sprintf("#!/bin/sh\nuntil [ -e %q ]; do sleep 0.1; done\ncat %q\n", gate, result)
	require.NoError(t, os.WriteFile(program, []byte(script), 0o700))
	f := fleet.OnServers(t)
	f.Env = f.Env.With(testkit.Env{"ABELIEN_REFERENCE_IMAGE_CONVERTER": program})
	c := newCrowd(t, f, 1, 1)
	var tickets []*client.Ticket
	for i := range 20 {
		tickets = append(tickets, c.submit("", c.Web.URL(fmt.Sprint("/products/", i))))
	}
	c.untilWaiting(tickets[19], "its turn among PDFs and slow pictures")

	// This picture is refused before any conversion, but only once it has had the stage's one slot.
	c.Web.File("/none.png", "text/plain", []byte("no picture"))
	quick := c.submit("", c.Web.Page("/lamp", `<meta property="og:image" content="/none.png">`+plainPage))
	testkit.Until(t, "the quick job to end", func() bool {
		job, err := c.host.Job(t.Context(), quick.ID)
		return err == nil && job.State == evidence.JobCollected && job.Progress.Images.Done == 1
	})
	require.NoError(t, os.WriteFile(gate, nil, 0o600))
	assert.Equal(t, 20, c.read(tickets...))
	for path, times := range c.Web.Reads() {
		assert.LessOrEqual(t, times, 2, path)
	}
}
