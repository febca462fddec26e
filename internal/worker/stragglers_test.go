package worker_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/tasks/evidence"
)

func (f *troubled) silent(path string) string {
	f.Web.Hold(path)
	return f.Web.URL(path)
}

// late answers only after a straggler would have been cut off.
func (f *troubled) late(path string) string {
	f.Web.Handle(path, func(out http.ResponseWriter, _ *http.Request) {
		time.Sleep(f.limits.Picture + time.Second)
		fmt.Fprint(out, "<html><p>"+fakeweb.Size)
	})
	return f.Web.URL(path)
}

func TestAJobGoesOnWithoutItsStragglers(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	f.startReader(true)
	request := f.finding(
		f.silent("/silent"),
		f.Web.Page("/dead", showing(f.silent("/1.png"), f.silent("/2.png"), f.silent("/3.png"), f.silent("/4.png"))),
		f.Web.Page("/spare", showing(f.silent("/5.png"), f.Web.File("/6.png", "image/png", fakeweb.Picture()))),
	)
	doc := f.collect(request)
	assert.Equal(t, []string{"round_budget!", "read", "read", "round_budget!", "read"}, results(doc))
	assert.Equal(t, evidence.SearchSnippet, doc.Pages[0].TextSource)
	assert.Zero(t, f.Web.Reads()["/3.png"], "the candidates share one round")
}

func TestALinkIsNoStraggler(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	request := f.finding(f.products("shop", 2)...)
	request.Links = []string{f.late("/link")}
	assert.Equal(t, slices.Repeat([]string{"read"}, 5), results(f.collect(request)))
}

func TestNoResultIsAStragglerUntilHalfAreRead(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	request := f.finding(f.late("/late"), f.Web.URL("/missing"), f.Web.Page("/quick", "<p>"+fakeweb.Size))
	assert.Equal(t, []string{"read", "http_status 404", "read"}, results(f.collect(request)))
}

func TestAResultThatAsksForTimeGetsItAndOneThatOnlyFailsDoesNot(t *testing.T) {
	f := newTroubled(t)
	f.limits.FirstPause, f.limits.LongestPause = time.Second, time.Minute
	f.startReader(true)
	request := f.finding(append(f.products("shop", 2),
		f.failAtFirst("/throttled", 1, http.StatusTooManyRequests, "3"), f.failAtFirst("/overloaded", 3, http.StatusServiceUnavailable, ""))...)
	assert.Equal(t, []string{"read", "read", "read", "http_status 503!", "read", "read"}, results(f.collect(request)))
}
