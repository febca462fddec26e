package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/tasks/evidence"
)

//go:embed watch.js
var watchScript string

// The window is a desktop's, since shops leave more out on a phone.
const windowWidth, windowHeight = 1280, 800

// tab is one read's page, in a context that shares no cookie, cache, storage or process with another.
type tab struct {
	*chromedp.Target
	activity *activity
}

// draw loads a page in a new context whose proxy is at gateway. fail must end ctx.
func (p *process) draw(ctx context.Context, fail context.CancelCauseFunc, gateway string, request Request, limits limits) (Page, error) {
	watched := newActivity(fail)
	session, closeTab, err := p.openTab(gateway, request.Locale, watched)
	if err != nil {
		// No page has been loaded yet, so the browser itself is unsound.
		p.stop()
		return Page{}, fmt.Errorf("opening a tab: %w", err)
	}
	defer closeTab()
	defer time.AfterFunc(limits.total, func() {
		fail(failed(evidence.ReasonTimeout, "it did not come to rest within %v", limits.total))
	}).Stop()

	drawn, err := tab{session, watched}.load(ctx, request.URL, limits)
	if ctx.Err() != nil {
		return Page{}, context.Cause(ctx)
	} else if err != nil && !p.alive() {
		return Page{}, failed(evidence.ReasonTooLarge, "the browser crashed while it was open")
	}
	return drawn, err
}

// openTab runs to its end whatever becomes of the read, so that no context is left half made.
func (p *process) openTab(gateway string, locale evidence.Locale, watched *activity) (session *chromedp.Target, closeTab func(), err error) {
	defer time.AfterFunc(browserTime, p.stop).Stop()
	own, err := cdp.Call(p.ctx, p, target.CreateBrowserContext, target.CreateBrowserContextParams{ProxyServer: gateway, ProxyBypassList: noBypass})
	if err != nil {
		return nil, nil, err
	}
	_, err = cdp.Call(p.ctx, p, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: own.BrowserContextID,
	})
	if err != nil {
		return nil, nil, err
	}
	made, err := cdp.Call(p.ctx, p, target.CreateTarget, target.CreateTargetParams{
		URL: "about:blank", BrowserContextID: own.BrowserContextID, NewWindow: new(true), Width: windowWidth, Height: windowHeight,
	})
	if err != nil {
		return nil, nil, err
	}
	watched.frame = cdp.FrameID(made.TargetID)
	ctx, detach := chromedp.NewContext(p.ctx, chromedp.WithTargetID(made.TargetID), chromedp.WithDetachOnCancel(),
		chromedp.WithRuntimeDisabled(), chromedp.WithListener(watched.note))
	if err := prepare(ctx, locale); err != nil {
		detach()
		return nil, nil, err
	}
	return chromedp.FromContext(ctx).Target, func() {
		defer time.AfterFunc(browserTime, p.stop).Stop()
		// This kills the tab's process, however busy it is.
		if _, err := cdp.Call(p.ctx, p, target.DisposeBrowserContext, target.DisposeBrowserContextParams(own)); err != nil {
			p.stop()
		}
		detach()
	}, nil
}

func prepare(ctx context.Context, locale evidence.Locale) error {
	language, _, _ := strings.Cut(fetch.AcceptLanguage(locale), ",")
	// The first command attaches to the tab.
	if err := command(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watchScript}); err != nil {
		return err
	}
	return errors.Join(
		// chromedp turns these on, and they would report every node, rule, worker and complaint.
		command(ctx, css.Disable, cdp.Empty{}), command(ctx, dom.Disable, cdp.Empty{}), command(ctx, log.Disable, cdp.Empty{}),
		command(ctx, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{}), command(ctx, target.SetAutoAttach, target.SetAutoAttachParams{Flatten: new(true)}),

		command(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
		command(ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: fetch.UserAgent, AcceptLanguage: language}),
	)
}

func command[P, R any](ctx context.Context, name cdp.Command[P, R], params P) error {
	if _, err := chromedp.Call(ctx, name, params); err != nil {
		return fmt.Errorf("%s: %w", name.Method, err)
	}
	return nil
}
