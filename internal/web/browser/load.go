package browser

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	reading "example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

//go:embed snapshot.js
var snapshotScript string

// glanceEvery is the pause between two looks at a page.
const glanceEvery = quiet / 2

// load goes to a URL, and returns the page once it has come to rest.
func (t tab) load(ctx context.Context, address string, limits limits) (Page, error) {
	latest := time.Now().Add(limits.settle)
	went, err := cdp.Call(ctx, t, page.Navigate, page.NavigateParams{URL: address})
	switch {
	case err != nil:
		return Page{}, err
	case went.ErrorText == "net::ERR_ABORTED":
		return Page{}, failed(evidence.ReasonUnsupportedType, "it is a file, and not a page")
	case went.ErrorText != "":
		return Page{}, failed(evidence.ReasonTransport, "%s", went.ErrorText)
	}
	var progress settling
	// blank is the text of a page that kept still with nothing drawn. It may wait for what cannot be seen from here.
	var blank *uint32
	for {
		seen, err := evaluate[glance](ctx, t, "__refleetGlance()", 0)
		if err == nil {
			network, isLate := t.activity.now(), time.Now().After(latest)
			state := progress.judge(time.Now(), seen, network)
			if isLate || state == spent || state == still && (blank == nil || *blank != seen.Text) {
				var drawn Page
				if drawn, err = t.snapshot(ctx, limits.markup); err == nil && (isLate || state == spent || isDrawn(drawn)) {
					drawn.Incomplete = network.overdue || isLate && (seen.Loading || !network.waitingSince.IsZero())
					return drawn, nil
				}
				blank = &seen.Text
			}
		}
		// The browser refuses a call that a navigation overtakes.
		if _, overtaken := errors.AsType[*cdproto.Error](err); err != nil && !overtaken {
			return Page{}, err
		}
		select {
		case <-ctx.Done():
			return Page{}, ctx.Err()
		case <-time.After(glanceEvery):
		}
	}
}

// isDrawn asks the reader whether the page is more than the shell that sent it here.
func isDrawn(drawn Page) bool {
	at, _ := url.Parse(drawn.FinalURL)
	doc := reading.Read(reading.Source{Body: bytes.Clone(drawn.HTML), ContentType: ContentType, URL: at})
	return doc.Reason != evidence.ReasonNoText && !doc.Scripted && doc.Refresh == ""
}

// snapshot runs in a world of its own, where the page's scripts have changed no function.
func (t tab) snapshot(ctx context.Context, most int) (Page, error) {
	world, err := cdp.Call(ctx, t, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.activity.frame})
	if err != nil {
		return Page{}, err
	}
	shot, err := evaluate[struct {
		URL      string `json:"url"`
		HTML     string `json:"html"`
		TooLarge bool   `json:"tooLarge"`
	}](ctx, t, fmt.Sprintf("(%s)(%d)", snapshotScript, most), world.ExecutionContextID)
	if err != nil {
		return Page{}, err
	}
	final, err := urlpolicy.Resolve(nil, shot.URL)
	switch {
	case err != nil || !strings.HasPrefix(shot.URL, "https://"):
		return Page{}, failed(evidence.ReasonRedirect, "it left for an address that cannot be read")
	case shot.TooLarge || len(shot.HTML) > most:
		return Page{}, failed(evidence.ReasonTooLarge, "its markup is over %d bytes", most)
	}
	return Page{FinalURL: final.String(), HTML: []byte(shot.HTML)}, nil
}

// evaluate runs a script in a world, or in the page's own if that is 0.
func evaluate[T any](ctx context.Context, t tab, script string, world runtime.ExecutionContextID) (value T, err error) {
	result, err := cdp.Call(ctx, t, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, ContextID: world, ReturnByValue: new(true), AwaitPromise: new(true), Silent: new(true),
	})
	if err != nil {
		return value, err
	}
	if result.ExceptionDetails != nil || json.Unmarshal(result.Result.Value, &value, chromedp.DefaultUnmarshalOptions) != nil {
		return value, failed(evidence.ReasonUnsupportedType, "its document cannot be walked")
	}
	return value, nil
}
