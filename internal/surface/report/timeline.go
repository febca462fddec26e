package report

import (
	"fmt"
	"slices"
	"time"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

const (
	// minBar is the least share of the axis that a step takes, in percent, so that none is invisible.
	minBar = 0.5
	// maxTicks is how many labels fit under the axis on a phone.
	maxTicks = 5
)

// timeline draws the fan-out: each search, and under it the pages that it led to, each followed by its picture.
type timeline struct {
	Lanes []lane
	Ticks []tick
	Took  time.Duration

	start time.Time
	spans []evidence.Span
}

type lane struct {
	ID, Label string
	// Nested marks a page under its search.
	Nested bool
	// Bars is empty for a search that was reused.
	Bars []bar
	Took time.Duration
}

type bar struct {
	evidence.Span
	// X and Width are percentages of the axis.
	X, Width string
	Took     time.Duration
	Failed   bool
}

type tick struct {
	X  string
	At time.Duration
}

// timelineOf returns nil for evidence that took no step.
func timelineOf(doc *evidence.Evidence, spans []evidence.Span) *timeline {
	spans = slices.DeleteFunc(spans, func(span evidence.Span) bool { return span.StartedAt.IsZero() })
	if len(spans) == 0 {
		return nil
	}
	t := &timeline{spans: spans, Took: time.Millisecond}
	t.start = slices.MinFunc(spans, func(a, b evidence.Span) int { return a.StartedAt.Compare(b.StartedAt.Time) }).StartedAt.Time
	for _, span := range spans {
		t.Took = max(t.Took, span.StartedAt.Sub(t.start)+took(span))
	}
	t.addPages(doc, "")
	for _, search := range doc.Searches {
		l := lane{ID: search.ID, Label: search.Query}
		t.addBar(&l, search.ID, search.Status == evidence.SearchFailed)
		t.Lanes = append(t.Lanes, l)
		t.addPages(doc, search.ID)
	}
	for at, step := time.Duration(0), tickStep(t.Took); t.percent(at) < 92; at += step { // A later label would be cut off.
		t.Ticks = append(t.Ticks, tick{X: percentage(t.percent(at)), At: at})
	}
	return t
}

// addPages adds the pages of one search, or the links for "".
func (t *timeline) addPages(doc *evidence.Evidence, searchID string) {
	for _, page := range doc.Pages {
		if evidence.OrZero(page.SearchID) != searchID {
			continue
		}
		l := lane{ID: page.ID, Label: urlpolicy.Site(page.URL), Nested: searchID != ""}
		t.addBar(&l, page.ID, page.Reason != nil)
		for _, image := range doc.Images {
			if image.PageID == page.ID {
				t.addBar(&l, image.ID, image.Reason != nil)
			}
		}
		t.Lanes = append(t.Lanes, l)
	}
}

func (t *timeline) addBar(l *lane, id string, failed bool) {
	for _, span := range t.spans {
		if span.ID == id {
			width := max(t.percent(took(span)), minBar)
			x := min(t.percent(span.StartedAt.Sub(t.start)), 100-width)
			l.Bars = append(l.Bars, bar{Span: span, X: percentage(x), Width: percentage(width), Took: took(span), Failed: failed})
			l.Took += took(span)
		}
	}
}

// took is never negative, although a worker's clock may be set back.
func took(span evidence.Span) time.Duration { return max(span.FinishedAt.Sub(span.StartedAt.Time), 0) }

func (t *timeline) percent(d time.Duration) float64 { return 100 * float64(d) / float64(t.Took) }

func percentage(percent float64) string { return fmt.Sprintf("%.2f%%", percent) }

// tickStep returns the smallest round step that divides whole into at most maxTicks.
func tickStep(whole time.Duration) time.Duration {
	unit := time.Millisecond
	for _, larger := range []time.Duration{time.Minute, time.Hour} {
		if whole > 2*larger {
			unit = larger
		}
	}
	for ; ; unit *= 10 {
		for _, times := range []time.Duration{1, 2, 5} {
			if unit*times >= whole/maxTicks {
				return unit * times
			}
		}
	}
}
