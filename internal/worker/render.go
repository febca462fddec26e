package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/web/browser"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

const (
	// placePatience is how long a request of an open page waits for a place at its site.
	placePatience = 5 * time.Second
	// deathsByDrawing is how many workers may die over a page before it is left undrawn, which spares its job.
	deathsByDrawing = 2
	// mostDisplaced is how often a drawing starts over for want of a place. A page may be what fills its own site.
	mostDisplaced = 2
)

// Browser draws pages. It is a browser.Browser.
type Browser interface {
	Start(context.Context) (version string, err error)
	Render(context.Context, browser.Request) (browser.Page, error)
}

// drawing is what came of a page in the browser.
type drawing struct {
	outcome
	page fetch.Page
	// whole says that the browser drew the page with all that it asked for, whatever that showed.
	whole bool
}

// render gives a page's draft, its plain read, a second reading in the browser. The result is the one with more text.
func (w *Worker) render(ctx context.Context, s *step.Step) error {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	reads, err := s.Reads()
	if err != nil {
		return err
	}
	plain := reads[planner.PageStepOf(s.Step)]
	if plain.Page == nil {
		return fmt.Errorf("the page of %s has no plain read on record", s.Step)
	}
	try := w.newTry(s)
	drawn, err := try.draw(ctx, plain.Page.URL)
	if _, waits := waitIn(err); waits || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	} else if err != nil {
		s.Log.Error().Err(err).Msg("the browser cannot be used, so the page's plain read stands")
		drawn = drawing{outcome: outcome{reason: browserFault, Contact: fetch.Contact{Trouble: fetch.Down}}}
	}
	took := planner.Millis((try.headStart + try.took()).Milliseconds())

	if drawn.reason != "" || len(drawn.page.Text) <= plain.Length {
		result := cmp.Or(drawn.reason, nothingMore)
		noteResult(s, w.metrics.renders, result)
		logUnread(s, plain.Page.URL, result, drawn.cause)
		plain.Page.Scripted, plain.Took = !drawn.whole, took
		plain.Page.Transient = plain.Page.Reason != nil && drawn.transient()
		return w.finish(ctx, s, plain)
	}
	read, err := w.savePage(ctx, s, plain.Page.URL, outcome{Contact: fetch.Contact{Status: drawn.Status}}, drawn.page)
	if err != nil {
		return err
	}
	read.Page.Rendered, read.Page.Scripted, read.Span, read.Took = true, !drawn.whole, plain.Span, took
	noteResult(s, w.metrics.renders, "")
	return w.finishPage(ctx, s, read, drawn.page)
}

// Results of a render step that only the log and the metrics have.
const browserFault, nothingMore evidence.Reason = "browser_fault", "nothing_more"

// draw has a page drawn and read. Its error is a wait, or trouble on this side.
func (t *try) draw(ctx context.Context, url string) (drawing, error) {
	if deaths := t.s.Deaths(); deaths >= deathsByDrawing {
		return drawing{}, fmt.Errorf("%d workers died while drawing the page", deaths)
	}
	_, err := t.w.Browser.Start(ctx) // Its time is not the site's.
	if err != nil {
		return drawing{}, err
	}
	var page browser.Page
	request, sites := t.request(url), openPage{Turn: t.s.Turn, round: &t.round}
	if t.Displaced < mostDisplaced {
		sites.site = urlpolicy.Site(url)
	}
	cutOff := t.round.Time(fetch.WithSites(ctx, sites), func(ctx context.Context) {
		page, err = t.w.Browser.Render(ctx, browser.Request{URL: request.URL, Locale: request.Locale})
	})
	if _, full := errors.AsType[queue.SiteFull](err); cutOff && err != nil {
		page.Reason, err = evidence.ReasonRoundBudget, nil
	} else if full {
		t.Displaced++
	}

	contact := fetch.Contact{Status: page.Status, Trouble: fetch.TroubleOf(page.Reason, page.Status), Obstacle: page.Obstacle}
	drawn := drawing{outcome: outcome{page.Reason, page.Cause, contact}}
	if err == nil && page.Reason == "" {
		if drawn.page, err = fetch.Drawn(ctx, url, page.FinalURL, browser.ContentType, page.HTML); err != nil {
			return drawing{}, err
		}
		drawn.reason, drawn.whole = drawn.page.Reason, !page.Incomplete
		// What did not arrive may have been the specifications. A page that was quick is worth drawing again.
		if page.Incomplete {
			if drawn.Trouble = fetch.Down; t.took() > t.w.Limits.Page {
				drawn.Trouble = fetch.Slow
			}
		}
	}
	drawn.outcome, err = t.settle(ctx, url, drawn.outcome, err)
	return drawn, err
}

// openPage gives places to the requests of a page in the browser, which waits for them in its slot.
type openPage struct {
	*queue.Turn
	round *fetch.Round
	site  string
}

// Enter puts the step off if the page's own site has no place. Any other host, which may be only a tracker, fails that one request.
func (p openPage) Enter(ctx context.Context, host string) (leave func(), err error) {
	defer p.round.Pause()()
	leave, err = p.EnterWithin(ctx, host, placePatience)
	if _, waits := waitIn(err); waits && host != p.site {
		return nil, fetch.ErrNoPlace
	}
	return leave, err
}
