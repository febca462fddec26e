package fetch

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// pipes is a listener in memory, on which a fake clock can run.
type pipes struct {
	conns  chan net.Conn
	closed sync.Once
}

func (p *pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p *pipes) Close() error   { p.closed.Do(func() { close(p.conns) }); return nil }
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

// onFakeClock runs a test with the real limits, on a web whose time passes only when everything waits.
func onFakeClock(t *testing.T, test func(*testing.T, *web)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		listener := &pipes{conns: make(chan net.Conn)}
		test(t, newWebOn(t, listener, func(context.Context) (net.Conn, error) {
			near, far := net.Pipe()
			listener.conns <- far
			return near, nil
		}))
	})
}

// serveSlowly sends its headers after one wait and its body after another.
func (w *web) serveSlowly(path, contentType string, headers, body time.Duration) {
	w.mux.HandleFunc(path, func(rw http.ResponseWriter, req *http.Request) {
		rw.Header().Set("Content-Type", contentType)
		for _, wait := range []time.Duration{headers, body} {
			select {
			case <-time.After(wait):
				rw.(http.Flusher).Flush()
			case <-req.Context().Done():
				return
			}
		}
		fmt.Fprint(rw, specPage)
	})
}

const moment = 10 * time.Millisecond

func TestHeadersHaveEightSeconds(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.serveSlowly("/in-time", "text/html", 8*time.Second-moment, 0)
		w.serveSlowly("/late", "text/html", 8*time.Second+moment, 0)
		assert.Equal(t, specText, w.page(t, shop+"/in-time").Text)
		start := time.Now()
		assert.Equal(t, Page{Reason: evidence.ReasonTimeout}, w.page(t, shop+"/late"))
		assert.Equal(t, 2*8*time.Second, time.Since(start))
	})
}

func TestASilentAddressYieldsToTheNext(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.answers["shop.example.com"], w.silent = [][]netip.Addr{addrs("11.0.0.2", "11.0.0.3")}, addrs("11.0.0.2")
		start := time.Now()
		assert.Equal(t, specText, w.page(t, shop+"/spec").Text)
		assert.Equal(t, 8*time.Second, time.Since(start))
	})
}

func TestAnAttemptHasTwentyFiveSeconds(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.serveSlowly("/in-time", "text/html", 0, 25*time.Second-moment)
		w.serveSlowly("/late", "text/html", 0, 25*time.Second+moment)
		w.mux.HandleFunc("/refresh", func(rw http.ResponseWriter, _ *http.Request) {
			time.Sleep(time.Second)
			fmt.Fprint(rw, `<html><meta http-equiv=refresh content="0;url=/in-time">`)
		})
		assert.Equal(t, specText, w.page(t, shop+"/in-time").Text)
		for _, path := range []string{"/late", "/refresh"} {
			start := time.Now()
			assert.Equal(t, evidence.ReasonTimeout, w.page(t, shop+path).Reason, path)
			assert.Equal(t, 2*25*time.Second, time.Since(start), path)
		}
	})
}

func TestAnImageHasFifteenSecondsInAll(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.serveSlowly("/in-time", "image/png", 0, 15*time.Second-moment)
		w.serveSlowly("/late", "image/png", 0, 15*time.Second+moment)
		w.serveSlowly("/silent", "image/png", time.Hour, 0)
		assert.Empty(t, w.image(t, shop+"/in-time").Reason)
		for _, path := range []string{"/late", "/silent"} {
			start := time.Now()
			assert.Equal(t, Download{Reason: evidence.ReasonTimeout}, w.image(t, shop+path))
			assert.Equal(t, 15*time.Second, time.Since(start), path)
		}
	})
}

func TestSlowServersHoldUpNoOtherRead(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.serveSlowly("/slow", "text/html", 0, 20*time.Second)
		var reads sync.WaitGroup
		defer reads.Wait()
		for range 4 * cap(w.pageSlots) {
			reads.Go(func() { assert.Equal(t, specText, w.page(t, shop+"/slow").Text) })
		}
		synctest.Wait()
		start := time.Now()
		assert.Equal(t, specText, w.page(t, shop+"/spec").Text)
		assert.Zero(t, time.Since(start))
	})
}

func TestWaitingForASlotIsNoTimeout(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.serve("/", "text/html", []byte(`<meta http-equiv=refresh content="0;url=/spec">`))
		w.pageSlots = newSlots(1)
		taken := <-w.pageSlots
		time.AfterFunc(time.Hour, func() { w.pageSlots <- taken })
		start := time.Now()
		assert.Equal(t, specText, w.page(t, shop).Text)
		assert.Equal(t, time.Hour, time.Since(start))
		assert.Equal(t, 2, w.requestCount())
	})
}

func TestABombIsCutOffWhileItArrives(t *testing.T) {
	bomb := compress(t, "gzip", make([]byte, maxBody+chunkSize))
	onFakeClock(t, func(t *testing.T, w *web) {
		w.mux.HandleFunc("/", func(rw http.ResponseWriter, req *http.Request) {
			rw.Header().Set("Content-Encoding", "gzip")
			stall(rw, req, bomb)
		})
		start := time.Now()
		page := w.page(t, shop)
		require.Equal(t, evidence.ReasonTooLarge, page.Reason)
		assert.Equal(t, document.Digest(make([]byte, maxBody)), page.PartialSHA256)
		assert.Equal(t, firstInspection, time.Since(start))
	})
}

func TestADeadHTTP2ConnectionIsGoneByTheSecondAttempt(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		listener := &pipes{conns: make(chan net.Conn)}
		var links []*losing
		w := newWebOn(t, listener, func(context.Context) (net.Conn, error) {
			near, far := net.Pipe()
			listener.conns <- far
			links = append(links, &losing{Conn: near})
			return links[len(links)-1], nil
		}, "h2")
		require.Equal(t, specText, w.page(t, shop+"/spec").Text)
		links[0].dead.Store(true)
		assert.Equal(t, specText, w.page(t, shop+"/spec").Text)
	})
}

// losing is a connection that, once dead, loses what is written to it.
type losing struct {
	net.Conn
	dead atomic.Bool
}

func (c *losing) Write(p []byte) (int, error) {
	if c.dead.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}
