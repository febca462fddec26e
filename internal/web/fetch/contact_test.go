package fetch

import (
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

const shopHost = "shop.example.com"

func (w *web) contacts(t *testing.T, url string) []Contact {
	t.Helper()
	page, err := w.Page(t.Context(), Request{URL: url})
	require.NoError(t, err)
	download, err := w.Image(t.Context(), Request{URL: url}, "")
	require.NoError(t, err)
	return []Contact{page.Contact, download.Contact}
}

func TestAStatusIsAnAnswerOrPassingTrouble(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	for i, c := range []struct {
		headers []string
		want    Contact
	}{
		{nil, Contact{Status: 404}},
		{[]string{"Retry-After", "5"}, Contact{Status: 403}},
		{nil, Contact{Status: 501}},
		{nil, Contact{Status: 500, Trouble: Flaky}},
		{nil, Contact{Status: 522, Trouble: Flaky}},
		{nil, Contact{Status: 502, Trouble: Overloaded}},
		{[]string{"Retry-After", "soon"}, Contact{Status: 503, Trouble: Overloaded}},
		{[]string{"Retry-After", "7"}, Contact{Status: 503, Trouble: Throttled, RetryAfter: 7 * time.Second}},
		{nil, Contact{Status: 429, Trouble: Throttled}},
		{[]string{"Retry-After", "7", "Cf-Mitigated", "challenge"}, Contact{Status: 429}},
	} {
		path := "/" + strconv.Itoa(i)
		w.serveStatus(path, c.want.Status, nil, c.headers...)
		w.redirect("/to"+path, path)
		c.want.Answered = shopHost
		assert.Equal(t, []Contact{c.want, c.want}, w.contacts(t, shop+"/to"+path), c.headers)
	}
}

type failingResolver struct{ err *net.DNSError }

func (r failingResolver) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return nil, r.err
}

func TestAFailureShortOfTheHostNamesItsObstacle(t *testing.T) {
	t.Parallel()
	dialling := func(err error) func(*Config) {
		return func(c *Config) { c.Dial = func(context.Context, netip.AddrPort) (net.Conn, error) { return nil, err } }
	}
	resolving := func(err *net.DNSError) func(*Config) { return func(c *Config) { c.Resolver = failingResolver{err} } }
	for name, c := range map[string]struct {
		breakIt func(*Config)
		trouble Trouble
		part    Part
		telling bool
	}{
		"no such name": {resolving(&net.DNSError{IsNotFound: true}), 0, PartResolver, false},
		"SERVFAIL":     {resolving(&net.DNSError{IsTemporary: true}), Flaky, PartResolver, true},
		"no resolver":  {resolving(&net.DNSError{IsTimeout: true}), Down, PartResolver, true},
		"refused":      {dialling(syscall.ECONNREFUSED), Down, PartRoute, false},
		"no route":     {dialling(syscall.ENETUNREACH), Down, PartRoute, true},
		"wrong roots":  {func(c *Config) { c.RootCAs = x509.NewCertPool() }, 0, PartRoots, true},
	} {
		w := newWeb(t)
		require.NoError(t, w.Probe(t.Context(), shopHost))
		c.breakIt(&w.config)
		want := Contact{Trouble: c.trouble, Obstacle: &Obstacle{Host: shopHost, Part: c.part, Telling: c.telling}}
		assert.Equal(t, []Contact{want, want}, w.contacts(t, shop+"/spec"), name)
		assert.Equal(t, want.Obstacle, ObstacleOf(shopHost, w.Probe(t.Context(), shopHost)), name)
		assert.Zero(t, w.requestCount(), "a probe sends no request")
	}
	assert.Equal(t, &Obstacle{Part: PartProxy, Telling: true, Own: true}, ObstacleOf("", fmt.Errorf("%w: down", ErrProxy)))
}

func TestASiteThatHangsUpHasBeenReached(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	assert.Equal(t, []Contact{{Trouble: Flaky}, {Trouble: Flaky}}, w.contacts(t, shop))
}

func TestAnUnreachableRobotsFileMayPassAndItsWordDoesNot(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]Trouble{http.StatusOK: 0, http.StatusServiceUnavailable: Overloaded} {
		w := newWeb(t)
		w.config.ObeyRobots = true
		w.serveStatus("/robots.txt", status, []byte("User-agent: *\nDisallow: /"))
		page, err := w.Page(t.Context(), Request{URL: shop + "/spec"})
		require.NoError(t, err)
		assert.Equal(t, evidence.ReasonRobots, page.Reason)
		assert.Equal(t, Contact{Trouble: want}, page.Contact)
	}
}
