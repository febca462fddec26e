package worker_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/web/browser"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const (
	shell     = `<!doctype html><title>Harbour Lamp</title><div id="app"></div><script src="/app.js"></script>`
	lampSpecs = `<h1>Harbour Lamp</h1><table><tr><th>Width<td>120 mm<tr><th>Height<td>310 mm<tr><th>Depth<td>140 mm</table><img src="/lamp.png">`
)

func TestSpecificationsThatArriveByFetchAreQuotedAndVerified(t *testing.T) {
	t.Parallel()
	program := testkit.Browser(t)
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		// One place at the site must do for the page and all that it asks for.
		f.Env = f.Env.With(testkit.Env{"REFLEET_BROWSER": program, "REFLEET_BROWSER_SANDBOX": "off", "REFLEET_SITE_CONCURRENCY": "1"})
		f.Web.File("/app.js", "text/javascript", []byte(`fetch("/specs").then(r => r.text()).then(specs => app.innerHTML = specs)`))
		f.Web.File("/specs", "text/plain", []byte(lampSpecs))
		f.Web.File("/lamp.png", "image/png", fakeweb.Picture())
		static := fakeweb.ProductPath("static", 1)
		process, _ := f.Work(t)
		c, ctx := process.Client, t.Context()

		doc, err := c.Research(ctx, linking(f.Web.Page("/lamp", shell), f.Web.URL(static)))
		require.NoError(t, err)
		assert.Equal(t, []string{"read", "read", "read", "read"}, results(doc), "the drawn page has its picture too")
		assert.Equal(t, []string{"rendered", ""}, marks(doc))
		assert.Empty(t, doc.Unknowns)
		assert.Equal(t, 1, f.Web.Reads()[static])

		final, err := c.Finalize(ctx, evidence.Judgement{EvidenceID: doc.ID, Specs: []evidence.Spec{
			{Title: "Height", Value: "310 mm", Quote: evidence.Quote{PageID: "p1", Text: "Height 310 mm"}},
		}})
		require.NoError(t, err)
		for _, id := range []string{doc.ID, final.ID} {
			verification, err := c.Verify(ctx, id)
			require.NoError(t, err)
			assert.Empty(t, verification.Differences)
			assert.Empty(t, verification.Notes)
		}
	})
}

func marks(doc *evidence.Evidence) (all []string) {
	for _, page := range doc.Pages {
		var its []string
		if page.Rendered {
			its = append(its, "rendered")
		}
		if page.Scripted {
			its = append(its, "scripted")
		}
		all = append(all, strings.Join(its, " "))
	}
	return all
}

// standIn is a browser that draws what a test says.
type standIn func(ctx context.Context, url string) (browser.Page, error)

func (standIn) Start(context.Context) (string, error) { return "stand-in", nil }

func (draw standIn) Render(ctx context.Context, request browser.Request) (browser.Page, error) {
	return draw(ctx, request.URL)
}

func drawnAs(url, markup string) browser.Page {
	return browser.Page{FinalURL: url, Status: http.StatusOK, HTML: []byte(markup)}
}

func (f *troubled) startRenderer(draw standIn) *worker.Worker {
	f.t.Helper()
	state, err := f.Open(f.t).OpenState()
	require.NoError(f.t, err)
	reading := fetch.New(fetch.Config{})
	started, err := worker.Start(f.t.Context(), worker.Config{
		State: state, Slots: map[tasks.Queue]int{tasks.Render: 8}, Reader: reading, Browser: draw, Patience: time.Minute, Limits: f.limits,
		Tracer: tracing.New(f.Traces),
	})
	require.NoError(f.t, err)
	f.t.Cleanup(func() { started.Stop(); reading.Close() })
	return started
}

func TestWhatComesOfEachDrawing(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	var mended atomic.Bool
	f.startRenderer(func(_ context.Context, url string) (browser.Page, error) {
		page := drawnAs(url, "<p>"+fakeweb.Size)
		switch url[strings.LastIndex(url, "/"):] {
		case "/blank":
			page.HTML = []byte("<p>")
		case "/endless":
			page = browser.Page{Reason: evidence.ReasonTooLarge}
		case "/overloaded":
			page = browser.Page{Reason: evidence.ReasonHTTPStatus, Status: http.StatusBadGateway}
		case "/broken":
			return browser.Page{}, errors.New("the browser did not start")
		case "/partial":
			page.Incomplete = true
		case "/mended":
			page.Incomplete = !mended.Swap(true)
		}
		return page, nil
	})
	var links []string
	for _, path := range []string{"/blank", "/endless", "/overloaded", "/broken", "/partial"} {
		links = append(links, f.Web.Page(path, shell))
	}
	doc := f.collect(linking(links...))
	assert.Equal(t, []string{"no_text 200", "no_text 200", "no_text 200!", "no_text 200!", "read"}, results(doc))
	assert.Equal(t, []string{"", "scripted", "scripted", "scripted", "rendered scripted"}, marks(doc))
	require.Len(t, doc.Unknowns, 1)
	assert.Contains(t, doc.Unknowns[0], "p2、p3、p4、p5")

	assert.Equal(t, []string{"rendered"}, marks(f.collect(linking(f.Web.Page("/mended", shell)))))
}

func TestARenderWorkersOwnTroubleCostsNoPage(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	var tries atomic.Int32
	f.startRenderer(func(_ context.Context, url string) (browser.Page, error) {
		if tries.Add(1) == 1 {
			return browser.Page{}, syscall.EMFILE
		}
		return drawnAs(url, "<p>"+fakeweb.Size), nil
	})
	assert.Equal(t, []string{"rendered"}, marks(f.collect(linking(f.Web.Page("/lamp", shell)))))
}

func TestFollowUpsAndRechecksDrawToo(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	var drawn atomic.Int32
	f.startRenderer(func(_ context.Context, url string) (browser.Page, error) {
		if count := drawn.Add(1); count == 1 || count > 3 {
			return browser.Page{}, errors.New("the browser did not start")
		}
		return drawnAs(url, "<p>"+fakeweb.Size), nil
	})
	first := f.collect(linking(f.Web.Page("/lamp", shell)))
	require.True(t, first.Degraded())

	doc := f.collect(evidence.Request{Plan: evidence.Plan{Extends: first.ID}})
	assert.Equal(t, []string{"rendered"}, marks(doc))
	assert.Empty(t, doc.Unknowns)
	final, err := f.Client.Finalize(t.Context(), evidence.Judgement{EvidenceID: doc.ID, Specs: []evidence.Spec{
		{Title: "Size", Value: "150 mm", Quote: evidence.Quote{PageID: "p1", Text: fakeweb.Size}},
	}})
	require.NoError(t, err)
	again, err := f.Client.Recheck(t.Context(), final.ID)
	require.NoError(t, err)
	assert.Equal(t, evidence.ClaimHolds, again.Claims[0].Status)

	// The browser is broken again. The page's menus are no proof that its size has gone.
	f.Web.Page("/lamp", shell+`<nav><a href="/">Home</a> <a href="/lamps">Lamps</a> <a href="/help">Help</a></nav>`)
	again, err = f.Client.Recheck(t.Context(), final.ID)
	require.NoError(t, err)
	assert.Equal(t, evidence.ClaimUnreadable, again.Claims[0].Status)
	assert.EqualValues(t, evidence.ReasonNotDrawn, again.Claims[0].Reason)
}

func TestAResultThatIsSlowToDrawIsAStraggler(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	f.startRenderer(func(ctx context.Context, _ string) (browser.Page, error) {
		<-ctx.Done()
		return browser.Page{}, ctx.Err()
	})
	doc := f.collect(f.finding(f.Web.Page("/slow", shell), f.Web.Page("/static", "<p>"+fakeweb.Size)))
	assert.Equal(t, []string{"no_text 200!", "read"}, results(doc))
	assert.Equal(t, evidence.SearchSnippet, doc.Pages[0].TextSource)
}

func TestNoJobWaitsForABrowser(t *testing.T) {
	t.Parallel()
	never := func(ctx context.Context, _ string) (browser.Page, error) {
		<-ctx.Done()
		return browser.Page{}, ctx.Err()
	}
	inspect := func(f *troubled) *asynq.Inspector {
		inspector := asynq.NewInspector(asynq.RedisClientOpt{Addr: f.Redis.Addr})
		f.t.Cleanup(func() { _ = inspector.Close() })
		return inspector
	}
	// Each prepares the fleet, and returns what happens once the page is in the render queue, if it is to get there.
	for name, prepare := range map[string]func(*troubled) func(){
		"there is none": func(*troubled) func() { return nil },
		"its queue is paused": func(f *troubled) func() { //nolint:unparam // The other cases do return something.
			f.startRenderer(never)
			require.NoError(f.t, inspect(f).PauseQueue(string(tasks.Render)))
			return nil
		},
		"the last one leaves": func(f *troubled) func() { return f.startRenderer(never).Stop },
		"the last one has died": func(f *troubled) func() {
			state, err := f.OpenState()
			require.NoError(f.t, err)
			_, err = state.Live.NewHeart().Beat(f.t.Context(), live.Worker{ID: "dead", Queues: []tasks.Queue{tasks.Render}})
			require.NoError(f.t, err)
			return func() {}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newTroubled(t)
			f.startReader(true)
			meanwhile, request := prepare(f), linking(f.Web.Page("/lamp", shell))
			queued := func() int {
				info, err := inspect(f).GetQueueInfo(string(tasks.Render))
				require.NoError(t, err)
				return info.Size
			}
			if meanwhile != nil {
				_, err := f.Client.Submit(t.Context(), request)
				require.NoError(t, err)
				testkit.Until(t, "a render task", func() bool { return queued() > 0 })
				meanwhile()
			}
			doc := f.collect(request)
			assert.Equal(t, []string{"no_text 200"}, results(doc))
			assert.Equal(t, []string{"scripted"}, marks(doc))
			assert.Contains(t, strings.Join(doc.Unknowns, " "), "JavaScript")
			assert.Equal(t, 1, f.Web.Reads()["/lamp"])
			testkit.Until(t, "an empty render queue", func() bool { return queued() == 0 })
		})
	}
}

func TestOnlyAFleetStartsItsBrowserBeforeAPageNeedsIt(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Env["REFLEET_BROWSER"] = "false"
		_, err := f.Open(t).StartWorker(t.Context(), worker.DefaultSlots(), zerolog.Nop())
		if f.Redis == nil {
			assert.NoError(t, err)
			return
		}
		assert.Equal(t, evidence.CodeConfig, evidence.CodeOf(err))
		assert.ErrorContains(t, err, "REFLEET_BROWSER")
	})
}
