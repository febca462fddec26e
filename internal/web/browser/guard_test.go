package browser

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

// waysOut are scripts that each reach for the address TARGET. add appends an element.
var waysOut = map[string]string{
	"fetch":             `fetch("https://TARGET/").catch(() => {})`,
	"beacon":            `navigator.sendBeacon("https://TARGET/", "x")`,
	"image":             `new Image().src = "https://TARGET/"`,
	"frame":             `add("iframe", {src: "https://TARGET/"})`,
	"link prefetch":     `add("link", {rel: "prefetch", href: "https://TARGET/"})`,
	"dedicated worker":  `new Worker("/reach.js?TARGET")`,
	"WebSocket":         `new WebSocket("wss://TARGET/")`,
	"shared worker":     `window.shared = new SharedWorker("/reach.js?TARGET")`,
	"service worker":    `navigator.serviceWorker.register("/reach.js?TARGET").catch(() => {})`,
	"pop-up":            `open("https://TARGET/")`,
	"speculation rules": `add("script", {type: "speculationrules", text: JSON.stringify({prefetch: [{urls: ["https://TARGET/"]}]})})`,
	"WebRTC":            `call({urls: "stun:TARGET"})`,
	"WebTransport":      `new WebTransport("https://TARGET/").ready.catch(() => {})`,

	"TURN over TCP": `call({urls: "turn:TARGET?transport=tcp", username: "u", credential: "c"})`,
	"by name":       `fetch("https://TARGET/".replace("127.0.0.1", "inside.example.com")).catch(() => {})`,
	"script":        `add("script", {src: "https://TARGET/"})`,
	"event stream":  `new EventSource("https://TARGET/")`,
	"redirect":      `fetch("/onward?TARGET").catch(() => {})`,
	"plain HTTP":    `fetch("http://TARGET/").catch(() => {})`,
	"preconnect":    `add("link", {rel: "preconnect", href: "https://TARGET/"})`,
}

// tripwire notes any connection or packet at one loopback port.
type tripwire struct {
	addr    string
	tripped atomic.Bool
}

func newTripwire(t *testing.T) *tripwire {
	for {
		packets, err := net.ListenPacket("udp", "127.0.0.1:0")
		require.NoError(t, err)
		t.Cleanup(func() { _ = packets.Close() })
		w := &tripwire{addr: packets.LocalAddr().String()}
		listener, err := net.Listen("tcp", w.addr)
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = listener.Close() })
		go func() {
			if _, _, err := packets.ReadFrom(make([]byte, 1)); err == nil {
				w.tripped.Store(true)
			}
		}()
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				w.tripped.Store(true)
				_ = conn.Close()
			}
		}()
		return w
	}
}

// serveWaysOut serves a page that tries every way, each at a tripwire of its own, and gives them two seconds.
func (s *site) serveWaysOut(t *testing.T, path string) map[string]*tripwire {
	wires := map[string]*tripwire{}
	html := `<p id=out>Tried</p><script>
		const add = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties)), calls = []
		function call(server) {
			const peer = new RTCPeerConnection({iceServers: [server]})
			calls.push(peer.createDataChannel("x"), peer)
			peer.setLocalDescription()
		}</script>`
	for way, script := range waysOut {
		wires[way] = newTripwire(t)
		html += "<script>" + strings.ReplaceAll(script, "TARGET", wires[way].addr) + `; out.append("+")</script>`
	}
	s.page(path, html+`<script>setTimeout(() => {}, 2000)</script>`)
	return wires
}

func TestNoWayLeadsPastTheGuard(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.file("/reach.js", "text/javascript", 0, `fetch("https://" + location.search.slice(1)).catch(() => {})`)
	s.mux.HandleFunc("/onward", func(out http.ResponseWriter, req *http.Request) {
		http.Redirect(out, req, "https://"+req.URL.RawQuery, http.StatusFound)
	})

	// The same page in a browser without the guard shows that each way is one, and that its tripwire works.
	open := s.serveWaysOut(t, "/open")
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(s.config.Program), chromedp.DisableGPU, chromedp.IgnoreCertErrors, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-features", "WebRtcHideLocalIpsWithMdns,MediaRouter"),
		chromedp.Flag("host-resolver-rules", "MAP inside.example.com 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer stop()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(s.server.URL+"/open")))
	for way, wire := range open {
		if way != "preconnect" && way != "speculation rules" { // Chromium heeds these hints only when it sees fit.
			testkit.Until(t, way+" without the guard", wire.tripped.Load)
		}
	}
	closeTab()

	guarded := s.serveWaysOut(t, "/guarded")
	assert.Equal(t, "Tried"+strings.Repeat("+", len(waysOut)), s.text(t, shop+"/guarded"))
	for way, wire := range guarded {
		assert.False(t, wire.tripped.Load(), way)
	}
}

func TestAPageCannotLeadTheBrowserToAPrivateAddressOrAFile(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	wire := newTripwire(t)
	_, port, _ := net.SplitHostPort(wire.addr)
	secret := t.TempDir() + "/secret.html"
	require.NoError(t, os.WriteFile(secret, []byte("<p>hunter2"), 0o600))

	for i, address := range []string{"https://" + wire.addr, "http://" + wire.addr, "https://inside.example.com:" + port} {
		assert.EqualValues(t, "blocked_address", s.render(t, address).Reason, address)
		assert.EqualValues(t, "blocked_address", s.render(t, s.page(fmt.Sprint("/", i), `<script>location = "`+address+`"</script>`)).Reason, address)
	}
	assert.False(t, wire.tripped.Load())

	for _, address := range []string{"file://" + secret, "chrome://version", "view-source:" + shop, "data:text/html,x"} {
		assert.EqualValues(t, "blocked_address", s.render(t, address).Reason, address)
	}
	assert.Equal(t, "Here refused", s.text(t, s.page("/files", `<p id=out>Here</p><script>
		fetch("file://`+secret+`").then(r => r.text(), () => " refused").then(text => { out.append(text); location = "file://`+secret+`" })</script>`)))
}
