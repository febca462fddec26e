package fetch

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

const allowance = 7 * time.Second

// trickle sends a page of size bytes evenly over a time. It announces a length unless that is zero, and hangs if it owes more.
func trickle(size, announced int, over time.Duration) http.HandlerFunc {
	const gap = 300 * time.Millisecond
	return func(rw http.ResponseWriter, req *http.Request) {
		rw.Header().Set("Content-Type", "text/html")
		if announced > 0 {
			rw.Header().Set("Content-Length", strconv.Itoa(announced))
		}
		body := append([]byte(specPage), bytes.Repeat([]byte(" "), size-len(specPage))...)
		for piece := range slices.Chunk(body, size/int(over/gap)+1) {
			_, _ = rw.Write(piece)
			rw.(http.Flusher).Flush()
			select {
			case <-time.After(gap):
			case <-req.Context().Done():
				return
			}
		}
		if announced > size {
			<-req.Context().Done()
		}
	}
}

func (w *web) inRound(t *testing.T, url string, closing func() bool) (Page, time.Duration) {
	t.Helper()
	round := &Round{Allowance: allowance, Closing: func(context.Context) bool { return closing() }}
	page, err := w.Page(t.Context(), Request{URL: url, Round: round})
	require.NoError(t, err)
	return page, round.Spent()
}

func always() bool { return true }

func TestAStragglerIsCutOffAndALargeFileOnCourseIsNot(t *testing.T) {
	const kb, s = 1 << 10, time.Second
	onFakeClock(t, func(t *testing.T, w *web) {
		for name, c := range map[string]struct {
			serve http.HandlerFunc
			// cutAt is zero for a page that is read.
			cutAt time.Duration
		}{
			"silent":                {func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() }, allowance},
			"dripping":              {trickle(2*kb, 2*kb, 20*s), allowance},
			"dripping-without-end":  {trickle(600*kb, 0, 20*s), allowance},
			"large-and-too-slow":    {trickle(2000*kb, 2000*kb, 60*s), allowance},
			"large-and-stalled":     {trickle(900*kb, 1000*kb, 3*s), allowance},
			"large-and-stalls-late": {trickle(900*kb, 1000*kb, 9*s), 10*s + s/2},
			"large":                 {trickle(600*kb, 600*kb, 22*s), 0},
			"large-without-length":  {trickle(2000*kb, 0, 15*s), 0},
			"slow":                  {func(rw http.ResponseWriter, req *http.Request) { time.Sleep(6 * s); trickle(kb, kb, s/2)(rw, req) }, 0},
		} {
			w.mux.HandleFunc("/"+name, c.serve)
			page, spent := w.inRound(t, shop+"/"+name, always)
			if c.cutAt == 0 {
				assert.Equal(t, specText, page.Text, name)
				continue
			}
			assert.Equal(t, evidence.ReasonRoundBudget, page.Reason, name)
			assert.Equal(t, Slow, page.Contact.Trouble, name)
			assert.Equal(t, c.cutAt, spent, name)
		}
	})
}

func TestAStragglerIsWaitedForUntilItsJobIsClosing(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.serveSlowly("/slow", "text/html", 0, 20*time.Second)
		page, _ := w.inRound(t, shop+"/slow", func() bool { return false })
		assert.Equal(t, specText, page.Text)

		closes := time.Now().Add(12 * time.Second)
		page, spent := w.inRound(t, shop+"/slow", func() bool { return !time.Now().Before(closes) })
		assert.Equal(t, evidence.ReasonRoundBudget, page.Reason)
		assert.Equal(t, http.StatusOK, page.Contact.Status)
		assert.Equal(t, 12*time.Second, spent)
	})
}

func TestASilentRobotsFileIsAStragglerToo(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.config.ObeyRobots = true
		w.serveSlowly("/robots.txt", "text/plain", time.Hour, 0)
		page, spent := w.inRound(t, shop+"/spec", always)
		assert.Equal(t, evidence.ReasonRoundBudget, page.Reason)
		assert.Equal(t, allowance, spent)
	})
}

// crowdedSites gives each request its place after an hour.
type crowdedSites struct{ Sites }

func (crowdedSites) Enter(context.Context, string) (func(), error) {
	time.Sleep(time.Hour)
	return func() {}, nil
}

func TestOurOwnWaitingIsNoPartOfTheRound(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.serveSlowly("/slow", "text/html", 6*time.Second, 0)
		w.pageSlots = newSlots(1)
		taken := <-w.pageSlots
		time.AfterFunc(2*time.Hour, func() { w.pageSlots <- taken })
		round := &Round{Allowance: allowance, Closing: func(context.Context) bool { return true }}
		page, err := w.Page(WithSites(t.Context(), crowdedSites{}), Request{URL: shop + "/slow", Round: round})
		require.NoError(t, err)
		assert.Equal(t, specText, page.Text)
		assert.Equal(t, 6*time.Second, round.Spent())
	})
}

func TestARoundStandsStillUntilItsLastPauseEnds(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		round := &Round{Allowance: allowance, Closing: func(context.Context) bool { return true }}
		began := time.Now()
		cutOff := round.Time(t.Context(), func(ctx context.Context) {
			time.Sleep(time.Second + tick/2)
			time.AfterFunc(time.Minute, round.Pause())
			time.AfterFunc(time.Hour, round.Pause())
			<-ctx.Done()
		})
		assert.True(t, cutOff)
		assert.Equal(t, allowance, round.Spent())
		assert.Equal(t, time.Hour+allowance, time.Since(began))
	})
}
