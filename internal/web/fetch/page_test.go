package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// specShape has only the title.
var specShape = shape.Shape{Headings: []shape.Heading{{Span: shape.Span{End: len("Pro")}}}}

func TestAPageIsRead(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	body := []byte(specPage + `<img src="photo.jpg">`)
	w.redirect("/old", "http://www.example.com/new/音 箱?a=b c#top")
	w.serve("www.example.com/new/", "text/html; charset=utf-8", body)
	assert.Equal(t, Page{
		FinalURL: "https://www.example.com/new/%E9%9F%B3%20%E7%AE%B1?a=b%20c", Title: "Pro", Text: specText, Shape: specShape,
		RawSHA256: document.Digest(body), ImageCandidates: []string{"https://www.example.com/new/photo.jpg"},
	}, w.page(t, "http://shop.example.com/old"))

	assert.Equal(t, []string{"11.0.0.1:443", "11.0.0.1:443"}, w.dialled(), "each name has its own connection")
	assert.Equal(t, "www.example.com", w.requests[1].TLS.ServerName)
	assert.Contains(t, w.sent("User-Agent")[0], "Refleet")
	assert.Contains(t, w.sent("Accept")[0], "text/html")
	assert.NotEmpty(t, w.sent("Accept-Language")[0])
}

func TestARedirectToTheHomePageIsNotThePage(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.redirect("/gone", "/en/")
	w.serve("/en/", "text/html", []byte(specPage))
	assert.Equal(t, evidence.ReasonNotFound, w.page(t, shop+"/gone").Reason)
	assert.Equal(t, specText, w.page(t, shop+"/en/").Text)
}

func TestConnectionsAreReusedAndNamesResolvedAgain(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.redirect("/", "/spec")
	for range 3 {
		assert.Equal(t, specText, w.page(t, shop).Text)
	}
	assert.Len(t, w.dialled(), 1)
	assert.Len(t, w.lookups, 6)
}

func TestRedirectLimit(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.redirect("/1", "/spec")
	for i, status := range []int{301, 303, 307, 308} {
		w.serveStatus(fmt.Sprint("/", i+2), status, []byte("Moved"), "Location", fmt.Sprint("/", i+1))
	}
	w.redirect("/6", "/5")
	w.serve("/refresh-5", "text/html", []byte(`<meta http-equiv=refresh content="0;url=/4">`))
	w.serve("/refresh-6", "text/html", []byte(`<meta http-equiv=refresh content="0;url=/5">`))
	for _, path := range []string{"/5", "/refresh-5"} {
		assert.Equal(t, shop+"/spec", w.page(t, shop+path).FinalURL, path)
	}
	for _, path := range []string{"/6", "/refresh-6"} {
		assert.Equal(t, Page{Reason: evidence.ReasonRedirect}, w.page(t, shop+path), path)
	}
}

func TestCookiesLastForOneRead(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.mux.HandleFunc("/gate", func(rw http.ResponseWriter, req *http.Request) {
		if _, err := req.Cookie("seen"); err != nil {
			rw.Header().Set("Set-Cookie", "seen=1; Secure")
			http.Redirect(rw, req, "/gate", http.StatusFound)
			return
		}
		http.Redirect(rw, req, "https://other.example.com/spec", http.StatusFound)
	})
	for range 2 {
		assert.Equal(t, specText, w.page(t, shop+"/gate").Text)
	}
	assert.Equal(t, []string{"", "seen=1", "", "", "seen=1", ""}, w.sent("Cookie"))
}

func TestReasons(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	wall := []byte("<title>Just a moment...</title><img src=/a.jpg>Checking your browser")
	shell := []byte("<noscript>Please enable JavaScript.</noscript>")
	w.answers["gone.example.com"] = nil
	w.answers["down.example.com"], w.refusing = [][]netip.Addr{addrs("11.0.0.2")}, addrs("11.0.0.2")
	w.serveStatus("/500", 500, []byte(specPage))
	w.serveStatus("/304", 304, nil)
	w.serveStatus("/404-shell", 404, shell, "Content-Type", "text/html")
	w.serveStatus("/403-shell", 403, shell, "Content-Type", "text/html")
	w.serveStatus("/200-wall", 200, wall)
	w.serveStatus("/404-wall", 404, wall)
	w.serveStatus("/503-wall", 503, wall)
	w.serveStatus("/202-header", 202, nil, "X-Amzn-Waf-Action", "challenge")
	w.serveStatus("/403-header", 403, []byte("{}"), "Cf-Mitigated", "challenge")
	w.serveStatus("/nowhere", 302, nil)
	w.redirect("/app", "shopapp://item/1")
	w.redirect("/long", "/"+strings.Repeat("a", maxURL))
	w.serve("/shell", "text/html", []byte("<script>draw()</script>"))
	w.serve("/gbk", "text/html", []byte("<p>\xb3\xdf\xb4\xe7"))
	w.serve("/headers", "text/html", []byte(specPage), "X-Long", strings.Repeat("a", maxHeaderBytes))
	w.mux.HandleFunc("/video", func(rw http.ResponseWriter, req *http.Request) {
		rw.Header().Set("Content-Type", "video/mp4")
		stall(rw, req, []byte("never downloaded"))
	})
	for reason, urls := range map[evidence.Reason][]string{
		evidence.ReasonDNS:             {"https://gone.example.com/"},
		evidence.ReasonTransport:       {"https://down.example.com/", shop + "/headers"},
		evidence.ReasonTLS:             {"https://another.example/spec"},
		evidence.ReasonHTTPStatus:      {shop + "/missing", shop + "/500", shop + "/304", shop + "/404-shell"},
		evidence.ReasonChallenge:       {shop + "/200-wall", shop + "/404-wall", shop + "/503-wall", shop + "/403-shell", shop + "/202-header", shop + "/403-header"},
		evidence.ReasonRedirect:        {shop + "/nowhere", shop + "/app", shop + "/long"},
		evidence.ReasonNoText:          {shop + "/shell"},
		evidence.ReasonUnknownEncoding: {shop + "/gbk"},
		evidence.ReasonUnsupportedType: {shop + "/video"},
	} {
		for _, url := range urls {
			page := w.page(t, url)
			assert.Equal(t, Page{Reason: reason, FinalURL: page.FinalURL, RawSHA256: page.RawSHA256, Scripted: url == shop+"/shell"}, page, url)
		}
	}
	w.serve("/", "text/html", []byte(specPage), "X-Long", strings.Repeat("a", maxHeaderBytes-1024))
	assert.Empty(t, w.page(t, shop+"/"+strings.Repeat("a", maxURL-len(shop)-1)).Reason, "the longest URL and long headers")
}

func TestOnlyABrokenConnectionIsTriedOnceMore(t *testing.T) {
	t.Parallel()
	for breaks, want := range map[int32]evidence.Reason{1: "", 2: evidence.ReasonTransport} {
		w := newWeb(t)
		var served atomic.Int32
		w.mux.HandleFunc("/", func(rw http.ResponseWriter, _ *http.Request) {
			if served.Add(1) <= breaks {
				rw.Header().Set("Content-Length", "1000")
			}
			fmt.Fprint(rw, specPage)
		})
		page := w.page(t, shop)
		assert.Equal(t, want, page.Reason)
		assert.Equal(t, want == "", page.RawSHA256 != "", "half a body has no digest")
		assert.Equal(t, 2, w.requestCount())
	}
	w := newWeb(t)
	w.serveStatus("/", http.StatusServiceUnavailable, nil)
	assert.Equal(t, Page{Reason: evidence.ReasonHTTPStatus, FinalURL: shop + "/"}, w.page(t, shop))
	assert.Equal(t, 1, w.requestCount())
}

func TestAShutdownIsNoFailureOfThePage(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	ctx, cancel := context.WithCancel(t.Context())
	w.mux.HandleFunc("/", func(rw http.ResponseWriter, req *http.Request) {
		cancel()
		stall(rw, req, []byte(specPage))
	})
	page, err := w.Page(ctx, Request{URL: shop})
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, page)
	download, err := w.Image(ctx, Request{URL: shop}, shop)
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, download)
}

func TestRunningOutOfSocketsIsNoFailureOfThePage(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.config.Dial = func(context.Context, netip.AddrPort) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Err: os.NewSyscallError("socket", syscall.EMFILE)}
	}
	_, err := w.Page(t.Context(), Request{URL: shop})
	assert.True(t, errors.Is(err, syscall.EMFILE), err)
}
