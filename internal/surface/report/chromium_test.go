package report_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

// tab is a page in a headless Chromium of its own.
type tab struct {
	t   *testing.T
	ctx context.Context
	// complaints has the console's messages, uncaught exceptions, and requests that leave the allowed origin.
	complaints testkit.Output
	excused    atomic.Pointer[string]
}

// openTab fails the test at its end if there are complaints.
func openTab(t *testing.T, origin string) *tab {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		testkit.Missing(t, "chromium on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(testkit.Deadline),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.IgnoreCertErrors, // The mock web signs its own.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := context.WithTimeout(context.Background(), 2*testkit.Deadline)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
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
