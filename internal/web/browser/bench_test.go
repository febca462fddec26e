package browser

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

// serveShop serves four pages that scripts draw, each with a style sheet and six photos. Every answer takes 20 ms.
func (s *site) serveShop(b *testing.B) []string {
	const delay = 20 * time.Millisecond
	s.file("/photos/", "image/jpeg", delay, string(testkit.CorpusFile(b, "images", "photo-watch.jpg")))
	s.file("/shop.css", "text/css", delay, "img { width: 200px } td { padding: 4px } nav a { display: block }")
	s.file("/api/", "application/json", delay, `{"name": "Lumo", "rows": [`+strings.Repeat(`["Finish", "Brushed brass"], `, 60)+`["Height", "215 mm"]]}`)
	s.file("/app.js", "text/javascript", delay, `
		const get = (path) => fetch("/api/" + path).then(r => r.json())
		const markup = (item) => "<nav>" + "<a href=/lamps>Lamps</a>".repeat(80) + "</nav><h1>" + item.name + "</h1>" +
			[1, 2, 3, 4, 5, 6].map(n => "<img src=/photos/" + n + ">").join("") +
			"<table>" + item.rows.map(row => "<tr><td>" + row.join("<td>")).join("") + "</table>"
		const draw = (item) => app.innerHTML = markup(item)`)
	var urls []string
	for i, script := range []string{
		`get("item").then(draw)`,
		`get("session").then(() => get("config")).then(() => get("item")).then(draw)`,
		`setTimeout(() => get("item").then(draw), 100)`,
		`get("item").then(item => { app.innerHTML = "<x-item></x-item>"; app.firstChild.attachShadow({mode: "open"}).innerHTML = markup(item); app.append(item.rows.at(-1)[1]) })`,
	} {
		urls = append(urls, s.file(fmt.Sprint("/item", i), ContentType, delay,
			`<!doctype html><title>Shop</title><link rel=stylesheet href=/shop.css><div id=app></div><script src=/app.js></script><script>`+script+`</script>`))
	}
	return urls
}

// BenchmarkRender draws pages in a warm browser. If REFLEET_PLAYWRIGHT names a folder in which playwright-core is
// installed, Playwright then loads the same pages in the same program.
func BenchmarkRender(b *testing.B) {
	for _, tabs := range []int{1, 4} {
		b.Run(fmt.Sprint("tabs=", tabs), func(b *testing.B) {
			s := newSite(b)
			urls := s.serveShop(b)
			s.render(b, urls[0])
			b.ResetTimer()
			var next atomic.Int64
			var running sync.WaitGroup
			for range tabs {
				running.Go(func() {
					for n := int(next.Add(1)); n <= b.N; n = int(next.Add(1)) {
						assert.Contains(b, s.text(b, urls[(n-1)%len(urls)]), "Height\t215 mm")
					}
				})
			}
			running.Wait()
			b.StopTimer()
			s.Close()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pages/s")
			if os.Getenv("REFLEET_PLAYWRIGHT") == "" || b.N == 1 {
				return
			}

			rules := "MAP shop.example.com " + s.server.Listener.Addr().String() + ", MAP * ~NOTFOUND"
			node := exec.Command("node", append([]string{"testdata/playwright.mjs", s.config.Program, rules, fmt.Sprint(tabs), fmt.Sprint(b.N)}, urls...)...)
			node.Stderr = os.Stderr
			printed, err := node.Output()
			require.NoError(b, err)
			seconds, err := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
			require.NoError(b, err)
			b.ReportMetric(float64(b.N)/seconds, "playwright-pages/s")
			b.ReportMetric(seconds/b.Elapsed().Seconds(), "times")
		})
	}
}
