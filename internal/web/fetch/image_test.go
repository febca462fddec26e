package fetch

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

const cdn = "https://cdn.example.com"

func (w *web) image(t *testing.T, url string) Download {
	t.Helper()
	download, err := w.Image(t.Context(), Request{URL: url}, shop+"/private/path?session=1")
	require.NoError(t, err)
	download.Cause, download.Contact = "", Contact{}
	return download
}

func TestContentTypeOnlySieves(t *testing.T) {
	t.Parallel()
	pixels := Download{Body: []byte("pixels")}
	notImage := Download{Reason: evidence.ReasonNotImage}
	for contentType, want := range map[string]Download{
		"image/jpeg": pixels, "Image/SVG+XML; charset=utf-8": pixels, "application/octet-stream": pixels,
		"binary/octet-stream": pixels, "": pixels, "text/html": notImage, "application/json": notImage,
	} {
		w := newWeb(t)
		w.serve("/", contentType, pixels.Body)
		assert.Equal(t, want, w.image(t, cdn), contentType)
	}
}

func TestARefusalIsTriedOnceWithoutReferer(t *testing.T) {
	t.Parallel()
	const origin = shop + "/"
	for takes, want := range map[string]struct {
		reason   evidence.Reason
		referers []string
	}{
		origin:    {"", []string{origin}},
		"":        {"", []string{origin, ""}},
		"neither": {evidence.ReasonHTTPStatus, []string{origin, ""}},
	} {
		w := newWeb(t)
		w.mux.HandleFunc("/", func(rw http.ResponseWriter, req *http.Request) {
			rw.Header().Set("Content-Type", "image/png")
			if req.Referer() != takes {
				rw.WriteHeader(http.StatusForbidden)
			}
			fmt.Fprint(rw, "pixels")
		})
		assert.Equal(t, want.reason, w.image(t, cdn).Reason, takes)
		assert.Equal(t, want.referers, w.sent("Referer"), takes)
	}
}

func TestImageReasons(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.serve("/empty", "image/png", nil)
	w.serve("/over", "image/png", make([]byte, maxBody+1))
	w.serve("/announced", "image/png", nil, "Content-Length", "1000000000")
	w.serve("/broken", "image/png", []byte("pix"), "Content-Length", "6")
	w.serveStatus("/wall", http.StatusServiceUnavailable, []byte("<title>Just a moment...</title>"))
	for path, want := range map[string]evidence.Reason{
		"/empty": evidence.ReasonNotImage, "/over": evidence.ReasonTooLarge, "/announced": evidence.ReasonTooLarge,
		"/broken": evidence.ReasonTransport, "/wall": evidence.ReasonChallenge, "/missing": evidence.ReasonHTTPStatus,
	} {
		assert.Equal(t, Download{Reason: want}, w.image(t, cdn+path), path)
	}
	assert.Equal(t, 7, w.requestCount(), "only the broken one is asked for twice")
}
