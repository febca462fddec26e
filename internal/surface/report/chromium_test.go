package report_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

// tab is a page in a headless Chromium, with a window and cookies of its own.
type tab struct {
	t   *testing.T
	ctx context.Context
	// complaints has the console's messages, uncaught exceptions, and requests that leave the allowed origin.
	complaints testkit.Output
	excused    atomic.Pointer[string]
}

// stopChromium is set once a test has started the browser that all of them share.
var stopChromium = func() {}

var chromium = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.WSURLReadTimeout(testkit.Deadline),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.IgnoreCertErrors, // The mock web signs its own.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	stopChromium = stop
	return ctx, chromedp.Do(ctx)
})

// openTab fails the test at its end if there are complaints.
func openTab(t *testing.T, origin string) *tab {
	t.Helper()
	testkit.Slow(t)
	if _, err := exec.LookPath("chromium"); err != nil {
		testkit.Missing(t, "chromium on the PATH")
	}
	browser, err := chromium()
	require.NoError(t, err)
	ctx, stop := context.WithTimeout(browser, 2*testkit.Deadline)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(stop)
	b := &tab{t: t, ctx: ctx}
	complain := func(text string) {
		if excused := b.excused.Load(); excused == nil || !strings.Contains(text, *excused) {
			_, _ = b.complaints.Write([]byte(text + "\n"))
		}
	}
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *log.EventEntryAdded:
			complain(event.Entry.Text + " " + event.Entry.URL)
		case *runtime.EventExceptionThrown:
			complain(event.ExceptionDetails.Text)
		case *page.EventJavascriptDialogOpening:
			complain("a script opened a dialog")
		case *network.EventRequestWillBeSent:
			if url := event.Request.URL; !strings.HasPrefix(url, origin+"/") && !strings.HasPrefix(url, "data:") && !strings.HasPrefix(url, "file:") {
				complain("a request for " + url)
			}
		}
	}))
	t.Cleanup(func() { assert.Empty(t, b.complaints.String()) })
	b.emulate(1280, "light", "en")
	return b
}

// excuse passes over the complaints that mention something that the test is about to cause.
func (b *tab) excuse(mention string) { b.excused.Store(&mention) }

func (b *tab) emulate(width int64, scheme, language string) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 800)))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(b.t, err)
	_, err = chromedp.Call(b.ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: language})
	require.NoError(b.t, err)
}

// load does something that leads to another page, and waits for that.
func (b *tab) load(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, steps...)
	require.NoError(b.t, err)
	require.EqualValues(b.t, 200, response.Status, response.URL)
}

func (b *tab) visit(url string) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, chromedp.Navigate(url)))
}

// press uses a link or a button with the keyboard.
func (b *tab) press(selector string) {
	b.t.Helper()
	evaluate[chromedp.Void](b, "document.querySelector(`"+selector+"`).focus()")
	b.load(chromedp.KeyEvent("\r"))
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	require.NoError(b.t, err, expression)
	return value
}

// texts returns the text of each element that selector matches.
func (b *tab) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, "[...document.querySelectorAll(`"+selector+"`)].map(e => e.textContent)")
}

// awaitText waits until the elements that selector matches have just these texts.
func (b *tab) awaitText(selector string, want ...string) {
	b.t.Helper()
	testkit.Until(b.t, selector+" to say "+strings.Join(want, ", "), func() bool { return assert.ObjectsAreEqual(want, b.texts(selector)) })
}

// says returns what a reader sees in the first element that selector matches, on one line.
func (b *tab) says(selector string) string {
	b.t.Helper()
	return strings.Join(strings.Fields(evaluate[string](b, "document.querySelector(`"+selector+"`)?.innerText ?? ``")), " ")
}

// awaitWords waits until that has the words in it.
func (b *tab) awaitWords(selector, words string) {
	b.t.Helper()
	testkit.Until(b.t, selector+" to say "+words, func() bool { return strings.Contains(b.says(selector), words) })
}

func (b *tab) style(selector, property string) string {
	b.t.Helper()
	return evaluate[string](b, "getComputedStyle(document.querySelector(`"+selector+"`))."+property)
}

func (b *tab) withoutScripts() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	require.NoError(b.t, err)
}

// refresh has the page ask for itself now.
func (b *tab) refresh() {
	evaluate[chromedp.Void](b, `document.dispatchEvent(new Event("visibilitychange"))`)
}

// point is a place in the window.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func (b *tab) middleOf(selector string) point {
	b.t.Helper()
	return evaluate[point](b, "(r => ({x: r.x + r.width / 2, y: r.y + r.height / 2}))(document.querySelector(`"+selector+"`).getBoundingClientRect())")
}

func (b *tab) moveTo(at point) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X, at.Y)))
}

// click hits whatever is at a place. nth is 2 for the second half of a double click.
func (b *tab) click(at point, nth int) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(nth))))
}

// declinePasswords presses Cancel whenever the browser asks for one.
func (b *tab) declinePasswords() {
	b.t.Helper()
	require.NoError(b.t, chromedp.Listen(b.ctx, func(event any) {
		go func() { // A listener may not wait for the browser.
			switch event := event.(type) {
			case *fetch.EventRequestPaused:
				_, _ = chromedp.Call(b.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
			case *fetch.EventAuthRequired:
				_, _ = chromedp.Call(b.ctx, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{
					RequestID: event.RequestID, AuthChallengeResponse: &fetch.AuthChallengeResponse{Response: "CancelAuth"},
				})
			}
		}()
	}))
	_, err := chromedp.Call(b.ctx, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)})
	require.NoError(b.t, err)
}
