package fetch

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// behind returns a reader of w's web that must go through the proxy at url.
func (w *web) behind(t *testing.T, url string) *web {
	config := w.config
	var err error
	config.Proxy, err = ParseProxy(url)
	require.NoError(t, err)
	proxied := &web{Reader: New(config)}
	t.Cleanup(proxied.Close)
	return proxied
}

func TestTheProxyIsAskedForCheckedAddressesOnly(t *testing.T) {
	t.Parallel()
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		w := newWeb(t)
		w.answers["shop.example.com"] = [][]netip.Addr{addrs("10.0.0.1", "2600::1")}
		w.answers["inside.example.com"] = [][]netip.Addr{addrs("10.0.0.1")}
		asked := make(chan string, 10)
		proxy := start(http.HandlerFunc(func(rw http.ResponseWriter, req *http.Request) {
			asked <- req.Method + " " + req.RequestURI + " " + req.Header.Get("Proxy-Authorization")
			site, err := net.Dial("tcp", w.server.Listener.Addr().String())
			if !assert.NoError(t, err) {
				return
			}
			defer site.Close()
			client, _, _ := rw.(http.Hijacker).Hijack()
			defer client.Close()
			_, _ = io.WriteString(client, "HTTP/1.0 200 Connection established\r\n\r\n")
			go func() { _, _ = io.Copy(client, site) }()
			_, _ = io.Copy(site, client)
		}))
		t.Cleanup(proxy.Close)
		proxied := w.behind(t, strings.Replace(proxy.URL, "//", "//me:p%40ss@", 1))

		assert.Equal(t, specText, proxied.page(t, shop+"/spec").Text)
		assert.Equal(t, evidence.ReasonBlockedAddress, proxied.page(t, "https://inside.example.com/spec").Reason)
		require.Len(t, asked, 1)
		assert.Equal(t, "CONNECT [2600::1]:443 Basic bWU6cEBzcw==", <-asked)
		assert.Equal(t, evidence.ReasonTLS, proxied.page(t, "https://another.example/spec").Reason)
		assert.Equal(t, []string{""}, w.sent("Proxy-Authorization"))
		assert.Empty(t, w.dialled())
	}
}

func TestAProxysFaultIsNeverThePagesAndNothingGoesDirect(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	for status, want := range map[int]evidence.Reason{
		0: "", http.StatusProxyAuthRequired: "", http.StatusMethodNotAllowed: "",
		http.StatusForbidden: evidence.ReasonBlockedAddress, http.StatusBadGateway: evidence.ReasonTransport,
		http.StatusGatewayTimeout: evidence.ReasonTimeout,
	} {
		address := testkit.FreeAddr(t)
		if status != 0 {
			proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) { rw.WriteHeader(status) }))
			t.Cleanup(proxy.Close)
			address = proxy.Listener.Addr().String()
		}
		page, err := w.behind(t, "me:secret@"+address).Page(t.Context(), Request{URL: shop + "/spec"})
		assert.Equal(t, want, page.Reason, status)
		if want == "" {
			require.ErrorIs(t, err, ErrProxy, status)
			assert.NotContains(t, err.Error(), "secret")
		}
	}
	assert.Empty(t, w.dialled())
}

func TestAProxyIsReadAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"proxy.example:3128": "proxy.example:3128", "HTTP://proxy.example/": "proxy.example:80", "https://me@[::1]": "[::1]:443",
	} {
		proxy, err := ParseProxy(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, proxy.String())
	}
	for _, text := range []string{"socks5://me:secret@proxy:1080", "http://me:secret@", "http://me:1/secret@proxy", "me:secret@proxy:0", "me:secret"} {
		_, err := ParseProxy(text)
		require.Error(t, err, text)
		assert.NotContains(t, err.Error(), "secret")
	}
}
