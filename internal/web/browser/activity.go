package browser

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"example.com/refleet/tasks/evidence"
)

// maxWatched bounds what is remembered of a page that makes requests without end, such as for blobs.
const maxWatched = 2000

// activity follows what a tab is waiting for. The tab's own events say so, and not the gateway, because they keep their
// order with the tab's answers however busy the machine is.
type activity struct {
	frame cdp.FrameID
	fail  context.CancelCauseFunc

	mu   sync.Mutex
	open map[network.RequestID]openRequest
	// answered has the URLs, less their queries, that have been loaded. To ask for one again is likely polling.
	answered map[string]bool
	// stirred is when a request last began or ended, and advanced when something new last arrived.
	stirred, advanced time.Time
}

type openRequest struct {
	path   string
	loader cdp.LoaderID
	began  time.Time
}

func newActivity(fail context.CancelCauseFunc) *activity {
	return &activity{fail: fail, open: map[network.RequestID]openRequest{}, answered: map[string]bool{}}
}

// note takes the tab's events. It must not block.
func (a *activity) note(event any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch event := event.(type) {
	case *inspector.EventTargetCrashed:
		a.fail(failed(evidence.ReasonTooLarge, "its process crashed, most likely for want of memory"))
	case *network.EventRequestWillBeSent:
		if a.mayBringText(event) && len(a.open) < maxWatched {
			const longest = 512
			path, _, _ := strings.Cut(event.Request.URL, "?")
			a.stirred = time.Now()
			a.open[event.RequestID] = openRequest{strings.Clone(path[:min(len(path), longest)]), event.LoaderID, a.stirred}
		}
	case *network.EventLoadingFinished:
		a.end(event.RequestID, true)
	case *network.EventLoadingFailed:
		a.end(event.RequestID, false)
	case *page.EventFrameNavigated:
		if event.Frame.ID == a.frame {
			maps.DeleteFunc(a.open, func(_ network.RequestID, request openRequest) bool { return request.loader != event.Frame.LoaderID })
			a.stirred, a.advanced = time.Now(), time.Now()
		}
	}
}

// mayBringText passes over a worker's script, which has no loader: only the worker would hear of its end.
func (a *activity) mayBringText(event *network.EventRequestWillBeSent) bool {
	switch event.Type {
	case network.ResourceTypeDocument, network.ResourceTypeScript, network.ResourceTypeStylesheet, network.ResourceTypeXHR, network.ResourceTypeFetch:
		return event.FrameID == a.frame && event.LoaderID != ""
	}
	return false
}

func (a *activity) end(id network.RequestID, loaded bool) {
	request, watched := a.open[id]
	if !watched {
		return
	}
	delete(a.open, id)
	a.stirred = time.Now()
	if loaded && !a.answered[request.path] && len(a.answered) < maxWatched {
		a.answered[request.path], a.advanced = true, a.stirred
	}
}

// traffic is an activity at one moment.
type traffic struct {
	stirred, advanced time.Time
	// waitingSince is when the oldest open request began, or zero.
	waitingSince time.Time
	// overdue says that a request is open that is no longer waited for.
	overdue bool
}

func (a *activity) now() traffic {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := traffic{stirred: a.stirred, advanced: a.advanced}
	for _, request := range a.open {
		if time.Since(request.began) >= requestPatience {
			now.overdue = true
		} else if now.waitingSince.IsZero() || request.began.Before(now.waitingSince) {
			now.waitingSince = request.began
		}
	}
	return now
}
