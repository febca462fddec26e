package browser

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/tasks/evidence"
)

func TestRequests(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(config *fetch.Config) { config.ObeyRobots = true })
	s.file("/robots.txt", "text/plain", 0, "User-agent: Refleet\nDisallow: /closed")
	s.mux.HandleFunc("/status/{code}", func(out http.ResponseWriter, req *http.Request) {
		var code int
		_, _ = fmt.Sscan(req.PathValue("code"), &code)
		out.Header().Set("Content-Type", "text/html")
		out.Header().Set("X-Amzn-Waf-Action", req.URL.RawQuery)
		out.WriteHeader(code)
		fmt.Fprint(out, `<script src=/solve.js></script>`)
	})

	t.Run("redirects and scripts lead to the final URL", func(t *testing.T) {
		s.mux.Handle("/old", http.RedirectHandler("http://www.example.com/scripted", http.StatusMovedPermanently))
		s.page("/scripted", `<script>setTimeout(() => location.replace("/lamp#specs"), 200)</script>`)
		page := s.render(t, "http://shop.example.com/old")
		assert.Equal(t, lampText, read(t, page).Text)
		assert.Equal(t, "https://www.example.com/lamp", page.FinalURL)
		assert.Equal(t, http.StatusOK, page.Status)
	})

	t.Run("a failure has the plain reader's reason", func(t *testing.T) {
		for address, want := range map[string]Page{
			shop + "/status/404":                                   {Reason: evidence.ReasonHTTPStatus, Status: 404, FinalURL: shop + "/status/404"},
			shop + "/status/202?challenge":                         {Reason: evidence.ReasonChallenge},
			"https://another.example/lamp":                         {Reason: evidence.ReasonTLS, Obstacle: &fetch.Obstacle{Host: "another.example", Part: fetch.PartRoots}},
			shop + "/closed":                                       {Reason: evidence.ReasonRobots},
			s.file("/sheet", "application/pdf", 0, "%PDF-"):        {Reason: evidence.ReasonUnsupportedType},
			s.page("/again", "<script>location.reload()</script>"): {Reason: evidence.ReasonRedirect, Status: 200, FinalURL: shop + "/again"},
		} {
			page := s.render(t, address)
			want.Cause = page.Cause
			assert.Equal(t, want, page, address)
		}
		assert.Empty(t, s.asked("/solve.js"), "a wall's script is never run")
	})

	t.Run("only what can bring text is fetched", func(t *testing.T) {
		assert.Equal(t, lampText, s.text(t, s.page("/heavy", `<link rel=icon href=/no><style>@font-face { font-family: f; src: url(/no) }
			body { font-family: f; background: url(/no) }</style><h1>Lumo</h1><p id=out></p><img src=/no><video src=/no autoplay></video>
			<iframe src=/no></iframe><script src=/closed.js></script><script>navigator.sendBeacon("/no"); `+fetchSize+`</script>`)))
		assert.Empty(t, s.asked("/no"))
		assert.Empty(t, s.asked("/closed.js"))
	})

	t.Run("the browser says what it is, in the locale's language", func(t *testing.T) {
		address := s.page("/who", `<p>215 mm <script>document.write(navigator.webdriver, " ", navigator.language, " ", navigator.userAgent)</script>`)
		for i, locale := range []evidence.Locale{evidence.English, evidence.Chinese} {
			page, err := s.Render(t.Context(), Request{URL: address, Locale: locale})
			require.NoError(t, err)
			assert.Equal(t, "215 mm true "+fetch.AcceptLanguage(locale)[:5]+" "+fetch.UserAgent, read(t, page).Text)
			assert.Equal(t, fetch.UserAgent, s.asked("/who")[i].UserAgent())
			assert.Equal(t, fetch.AcceptLanguage(locale), s.asked("/who")[i].Header.Get("Accept-Language"))
		}
	})

	t.Run("nothing is kept from one read to the next", func(t *testing.T) {
		address := s.page("/visits", `<p id=out>215 mm </p><script>out.append("cookie:", document.cookie, " stored:", localStorage.length)
			document.cookie = "seen=1; max-age=600"; localStorage.seen = 1; fetch("/cookie")</script>`)
		for i := range 2 {
			assert.Equal(t, "215 mm cookie: stored:0", s.text(t, address))
			assert.Equal(t, "seen=1", s.asked("/cookie")[i].Header.Get("Cookie"))
		}
	})

	t.Run("passing trouble with a part marks the page", func(t *testing.T) {
		for code, want := range map[int]bool{404: false, 429: true, 503: true} {
			page := s.render(t, s.page(fmt.Sprint("/part", code), fmt.Sprintf(`<p>215 mm<script>fetch("/status/%d")</script>`, code)))
			assert.Equal(t, want, page.Incomplete, code)
		}
		assert.True(t, s.render(t, s.page("/unresolved", `<p>215 mm<script>fetch("https://servfail.example.com/")</script>`)).Incomplete)
	})

	t.Run("a failure that may be this machine's says so", func(t *testing.T) {
		page, err := s.Render(t.Context(), Request{URL: "https://servfail.example.com/"})
		require.NoError(t, err)
		require.NotNil(t, page.Obstacle)
		assert.Equal(t, fetch.PartResolver, page.Obstacle.Part)
	})

	t.Run("each request is admitted, a few to a host at once", func(t *testing.T) {
		var mu sync.Mutex
		open, most, ended := 0, 0, map[string]int{}
		s.file("/part", "text/plain", quiet, "x")
		address := s.page("/parts", `<p>215 mm<script>for (let i = 0; i < 20; i++) fetch("https://api.example.com/part?" + i).then(r => r.text())</script>`)
		for _, host := range []string{shop, "https://api.example.com"} { // Each one's robots.txt takes a place too, until it is cached.
			s.render(t, host+"/part")
		}
		_, err := s.Render(fetch.WithSites(t.Context(), places(func(host string) (func(), error) {
			mu.Lock()
			defer mu.Unlock()
			if host == "api.example.com" {
				open++
				most = max(most, open)
			}
			return func() {
				mu.Lock()
				defer mu.Unlock()
				if ended[host]++; host == "api.example.com" {
					open--
				}
			}, nil
		})), Request{URL: address})
		require.NoError(t, err)
		assert.Equal(t, map[string]int{"shop.example.com": 1, "api.example.com": 20}, ended)
		assert.LessOrEqual(t, most, perHost)

		notNow := errors.New("not now")
		_, err = s.Render(fetch.WithSites(t.Context(), places(func(string) (func(), error) { return nil, notNow })), Request{URL: address})
		assert.ErrorIs(t, err, notNow)
	})

	t.Run("traffic, requests and markup are limited", func(t *testing.T) {
		s.limits.traffic, s.limits.requests, s.limits.markup = 1<<20, 5, 10_000
		s.file("/third", "text/plain", 0, strings.Repeat("x", 1<<20/3))
		type limited struct {
			script string
			want   evidence.Reason
		}
		each(t, map[string]limited{
			"two thirds":    {`for (const i of "12") fetch("/third?" + i).then(r => r.text())`, ""},
			"three thirds":  {`for (const i of "123") fetch("/third?" + i).then(r => r.text())`, evidence.ReasonTooLarge},
			"five requests": {`for (const i of "1234") fetch("/spec.json?" + i)`, ""},
			"six requests":  {`for (const i of "12345") fetch("/spec.json?" + i)`, evidence.ReasonTooLarge},
			"some markup":   {`document.body.append("尺".repeat(3000))`, ""},
			"more bytes":    {`document.body.append("尺".repeat(3400))`, evidence.ReasonTooLarge},
			"far more":      {`document.body.append("x".repeat(1e5))`, evidence.ReasonTooLarge},
		}, func(t *testing.T, path string, c limited) {
			assert.Equal(t, c.want, s.render(t, s.page(path, "<p>215 mm<script>"+c.script+"</script>")).Reason)
		})
	})
}

func TestOnlyTheReadersRootsAreTrusted(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(config *fetch.Config) { config.RootCAs = x509.NewCertPool() })
	assert.Equal(t, evidence.ReasonTLS, s.render(t, shop+"/lamp").Reason)
	assert.Empty(t, s.asked(""))
}

func TestAProxyThatIsDownIsNoFailureOfThePage(t *testing.T) {
	t.Parallel()
	proxy, err := fetch.ParseProxy(testkit.FreeAddr(t))
	require.NoError(t, err)
	s := newSite(t, func(config *fetch.Config) { config.Proxy = proxy })
	_, err = s.Render(t.Context(), Request{URL: shop + "/lamp"})
	require.ErrorIs(t, err, fetch.ErrProxy)
	assert.Empty(t, s.asked(""))
}

// places is a fetch.Sites that hears of no refusal.
type places func(host string) (leave func(), err error)

func (p places) Enter(_ context.Context, host string) (func(), error) { return p(host) }
func (places) Refused(context.Context, string, time.Duration)         {}
