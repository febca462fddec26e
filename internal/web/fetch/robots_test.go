package fetch

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

const noPrivate = "User-agent: refleet\nDisallow: /private"

func TestRobotsAreIgnoredUnlessAsked(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.serve("/robots.txt", "text/plain", []byte("User-agent: *\nDisallow: /"))
	assert.Equal(t, specText, w.page(t, shop+"/spec").Text)
	assert.Equal(t, []string{"/spec"}, w.paths())
}

func TestRobotsApplyToEveryHopAndAreAskedForOnce(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.config.ObeyRobots = true
	w.serve("/robots.txt", "text/plain", compress(t, "gzip", []byte(noPrivate)), "Content-Encoding", "gzip")
	w.redirect("/moved", "/private")
	var reads sync.WaitGroup
	for range 8 {
		reads.Go(func() { assert.Equal(t, Page{Reason: evidence.ReasonRobots}, w.page(t, shop+"/private")) })
	}
	reads.Wait()
	assert.Equal(t, evidence.ReasonRobots, w.page(t, shop+"/moved").Reason)
	assert.Equal(t, evidence.ReasonRobots, w.image(t, shop+"/private.png").Reason)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, shop+"/private.js", nil)
	require.NoError(t, err)
	_, err = w.RoundTrip(req) //nolint:bodyclose // There is none.
	assert.Equal(t, evidence.ReasonRobots, ReasonOf(err))
	assert.Equal(t, specText, w.page(t, shop+":8443/spec").Text)
	assert.Equal(t, []string{"/robots.txt", "/moved", "/robots.txt", "/spec"}, w.paths(), "another port is another origin")
}

func TestWhatEachAnswerForRobotsMeans(t *testing.T) {
	t.Parallel()
	moved := func(times int) http.HandlerFunc {
		return func(rw http.ResponseWriter, req *http.Request) {
			if hop, _ := strconv.Atoi(req.URL.RawQuery); hop < times {
				http.Redirect(rw, req, fmt.Sprint(cdn, "/robots.txt?", hop+1), http.StatusMovedPermanently)
				return
			}
			fmt.Fprint(rw, "User-agent: *\nDisallow: /")
		}
	}
	status := func(code int) http.HandlerFunc {
		return func(rw http.ResponseWriter, _ *http.Request) { http.Error(rw, "User-agent: *\nDisallow: /", code) }
	}
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   evidence.Reason
	}{
		"404": {status(404), ""}, "403": {status(403), ""}, "429": {status(429), ""}, "500": {status(500), evidence.ReasonRobots},
		"five redirects": {moved(5), evidence.ReasonRobots}, "six redirects": {moved(6), ""},
		"cut off": {func(rw http.ResponseWriter, _ *http.Request) { rw.Header().Set("Content-Length", "9") }, evidence.ReasonTransport},
		"endless": {func(rw http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(rw, "User-agent: *\nDisallow: /\n%s", make([]byte, maxBody))
		}, evidence.ReasonRobots},
	} {
		w := newWeb(t)
		w.config.ObeyRobots = true
		w.mux.Handle("/robots.txt", c.answer)
		assert.Equal(t, c.want, w.page(t, shop+"/spec").Reason, name)
		assert.Equal(t, c.want == "", w.paths()[w.requestCount()-1] == "/spec", name)
	}
}

func TestRulesLastADayAndOutlastAnOutage(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.config.ObeyRobots = true
		var status, asked atomic.Int32
		w.mux.HandleFunc("/robots.txt", func(rw http.ResponseWriter, _ *http.Request) {
			asked.Add(1)
			http.Error(rw, noPrivate, int(status.Load()))
		})
		w.serve("/private", "text/html", []byte(specPage))
		for i, step := range []struct {
			after         time.Duration
			status, asked int32
			open, private evidence.Reason
		}{
			{0, 503, 1, evidence.ReasonRobots, evidence.ReasonRobots},
			{robotsPause, 200, 2, "", evidence.ReasonRobots},
			{24*time.Hour - moment, 404, 2, "", evidence.ReasonRobots},
			{moment, 503, 3, "", evidence.ReasonRobots},
			{robotsPause, 404, 4, "", ""},
		} {
			time.Sleep(step.after)
			status.Store(step.status)
			assert.Equal(t, step.open, w.page(t, shop+"/spec").Reason, i)
			assert.Equal(t, step.private, w.page(t, shop+"/private").Reason, i)
			assert.Equal(t, step.asked, asked.Load(), i)
		}
	})
}

func TestAMemoKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	m := newMemo[int](10 << 10)
	for i := range 100 {
		got, err := m.get(t.Context(), strconv.Itoa(i), func(int) (kept[int], error) { return kept[int]{i, 1 << 10, time.Hour}, nil })
		require.NoError(t, err)
		assert.Equal(t, i, got)
	}
	assert.Len(t, m.entries, 7)
}
