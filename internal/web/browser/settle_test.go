package browser

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/assert"
)

func TestTextIsWaitedForHoweverItArrives(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const draw = `out.textContent = "118 × 215 mm"`
	s.file("/slow.json", "application/json", patience+time.Second, `"118 × 215 mm"`)
	s.file("/module.js", "text/javascript; charset=utf-8", 300*time.Millisecond, draw)
	s.file("/worker.js", "text/javascript", 0, `setTimeout(() => postMessage(0), 400)`)
	s.mux.HandleFunc("POST /graphql", func(out http.ResponseWriter, req *http.Request) {
		fmt.Fprint(out, req.FormValue("width"), req.URL.RawQuery)
	})
	each(t, map[string]string{
		"at once":        draw,
		"by fetch":       fetchSize,
		"from elsewhere": `fetch("https://api.example.com/spec.json").then(r => r.json()).then(spec => out.textContent = spec.size)`,
		"slowly":         `fetch("/slow.json").then(r => r.json()).then(size => out.textContent = size)`,
		"by a POST": `const x = new XMLHttpRequest; x.onload = () => out.textContent = x.responseText.replace(";%", " × ") + " mm"
			x.open("POST", "/graphql?;%215"); x.send(new URLSearchParams({width: 118}))`,
		"by a module":         `import("/module.js")`,
		"after timers":        `setTimeout(() => setTimeout(() => {` + fetchSize + `}, 500), 500)`,
		"by an interval":      `let n = 0; const id = setInterval(() => { if (++n == 3) { clearInterval(id); ` + draw + ` } }, 200)`,
		"by a worker":         `new Worker("/worker.js").onmessage = () => ` + draw,
		"with the next frame": `requestAnimationFrame(() => requestAnimationFrame(() => ` + draw + `))`,
		"on scrolling":        `out.style.marginTop = "5000px"; new IntersectionObserver(seen => seen[0].isIntersecting && ` + fetchSize + `).observe(out)`,
		"after dialogs":       `alert(1); confirm(2); prompt(3); ` + draw,
		"after long work":     `const c = new MessageChannel, end = Date.now() + 600; c.port1.onmessage = () => Date.now() < end ? c.port2.postMessage(0) : ` + draw + `; c.port2.postMessage(0)`,
		"beside polling":      `setInterval(() => fetch("/spec.json?" + Date.now()), 250); ` + fetchSize,
	}, func(t *testing.T, path, script string) {
		// With a size of its own the page is no shell, so only what it waits for can hold the read.
		page := s.render(t, s.page(path, `<p>Cable 150 cm<h1>Lumo</h1><p id=out></p><script>`+script+`</script>`))
		assert.Equal(t, "Cable 150 cm\n"+lampText, read(t, page).Text)
		assert.False(t, page.Incomplete)
	})

	// Nothing tells of an animation that is running, but a page that is still a shell is given more time.
	assert.Equal(t, lampText, s.text(t, s.page("/shell", `<h1>Lumo</h1><p id=out></p><script>out.animate([], 700).onfinish = () => `+draw+`</script>`)))
}

func TestWhenAPageHasSettled(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	start := time.Now()
	for name, c := range map[string]struct {
		at   func(since time.Duration) (glance, traffic)
		want time.Duration
		as   rest
	}{
		"nothing happens": {func(time.Duration) (glance, traffic) { return glance{}, traffic{} }, quiet, still},
		"it loads for long": {func(since time.Duration) (glance, traffic) {
			return glance{Loading: since < 5000*ms}, traffic{}
		}, 5000*ms + quiet, still},
		"a clock ticks": {func(since time.Duration) (glance, traffic) {
			return glance{Busy: true, Text: uint32(since / ms)}, traffic{}
		}, patience + 10*ms, spent},
		"a carousel turns": {func(since time.Duration) (glance, traffic) {
			return glance{Busy: true, Words: uint32(since / time.Second % 3)}, traffic{}
		}, 2000*ms + patience + 10*ms, spent},
		"an answer takes 6 s": {func(since time.Duration) (glance, traffic) {
			if answered := start.Add(6000 * ms); since >= 6000*ms {
				return glance{}, traffic{stirred: answered, advanced: answered}
			}
			return glance{}, traffic{stirred: start, waitingSince: start}
		}, 6000*ms + quiet, still},
		"it polls without a pause": {func(since time.Duration) (glance, traffic) {
			began := start.Add(since.Truncate(2 * time.Second))
			return glance{}, traffic{stirred: began, waitingSince: began}
		}, 4000 * ms, spent},
	} {
		var progress settling
		since, state := -10*ms, moving
		for state == moving && since < time.Minute {
			since += 10 * ms
			page, requests := c.at(since)
			state = progress.judge(start.Add(since), page, requests)
		}
		assert.Equal(t, c.want, since, name)
		assert.Equal(t, c.as, state, name)
	}
}

func TestARequestThatNeverEndsIsGivenUpAndNoted(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		began, watched := time.Now(), newActivity(nil)
		watched.note(&network.EventRequestWillBeSent{RequestID: "1", LoaderID: "1", Type: network.ResourceTypeFetch, Request: &network.Request{}})
		time.Sleep(requestPatience - time.Millisecond)
		assert.Equal(t, traffic{stirred: began, waitingSince: began}, watched.now())
		time.Sleep(time.Millisecond)
		assert.Equal(t, traffic{stirred: began, overdue: true}, watched.now())
	})
}
