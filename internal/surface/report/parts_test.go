package report

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestOnlyWebAddressesAreLinks(t *testing.T) {
	t.Parallel()
	for _, raw := range []string{"https://example.com/a?b=c", "HTTP://例子.example/页"} {
		assert.Equal(t, raw, webURL(raw))
	}
	for _, raw := range []string{"javascript:alert(1)", "mailto:a@example.com", "//example.com", "/jobs/", "https:/jobs/", " https://example.com", ""} {
		assert.Empty(t, webURL(raw), raw)
	}
}

func TestTimeline(t *testing.T) {
	t.Parallel()
	span := func(id string, from, to int64) evidence.Span {
		return evidence.Span{ID: id, StartedAt: evidence.At(time.UnixMilli(from)), FinishedAt: evidence.At(time.UnixMilli(to))}
	}
	doc := &evidence.Evidence{
		Searches: []evidence.Search{{ID: "s1", ReusedFrom: "earlier"}, {ID: "s2"}},
		Pages:    []evidence.Page{{ID: "p1"}, {ID: "p2", SearchID: new("s2")}},
		Images:   []evidence.Image{{ID: "i1", PageID: "p2"}},
	}
	drawn := timelineOf(doc, []evidence.Span{span("s2", 1000, 1500), span("p1", 3000, 2990), span("p2", 1500, 2000), span("i1", 2000, 3000)})
	require.NotNil(t, drawn)
	var lanes []string
	for _, lane := range drawn.Lanes {
		for _, bar := range lane.Bars {
			lane.ID += " " + bar.X + "+" + bar.Width
		}
		lanes = append(lanes, lane.ID)
	}
	assert.Equal(t, []string{"p1 99.50%+0.50%", "s1", "s2 0.00%+25.00%", "p2 25.00%+25.00% 50.00%+50.00%"}, lanes)
	assert.Equal(t, []tick{{"0.00%", 0}, {"25.00%", 500 * time.Millisecond}, {"50.00%", time.Second}, {"75.00%", 1500 * time.Millisecond}}, drawn.Ticks)
	assert.Nil(t, timelineOf(doc, nil))
	for took := int64(0); took < 1e10; took = took*3/2 + 1 {
		ticks := timelineOf(doc, []evidence.Span{span("s2", 1, 1+took)}).Ticks
		assert.NotEmpty(t, ticks, took)
		assert.LessOrEqual(t, len(ticks), maxTicks, took)
	}
}

func TestTheWalkPastRetriedJobsIsBounded(t *testing.T) {
	t.Parallel()
	for retried, found := range map[int]int{maxUrgentPages - 1: 1, maxUrgentPages: 0} {
		var page listPage
		require.NoError(t, page.addUrgent(t.Context(), func(_ context.Context, filter evidence.JobFilter) (evidence.JobList, error) {
			if len(filter.Cursor) < retried {
				return evidence.JobList{Jobs: []evidence.Job{{RetriedAs: "another"}}, Next: filter.Cursor + "."}, nil
			}
			return evidence.JobList{Jobs: []evidence.Job{{}}}, nil
		}, evidence.JobFilter{State: evidence.JobFailed}))
		assert.Len(t, page.Urgent, found)
		assert.Len(t, page.MoreUrgent, 1-found, "what was not reached is linked to")
	}
}

func TestTextCannotTurnNumbersAround(t *testing.T) {
	t.Parallel()
	html, err := render(english, "error", errorPage{Error: &evidence.Error{Message: "lamp\u202e 1.25 \u202dשלום"}})
	require.NoError(t, err)
	assert.Contains(t, html, "lamp\ufffd 1.25 \ufffdשלום")
}

func TestTimesInWords(t *testing.T) {
	t.Parallel()
	for d, want := range map[time.Duration][2]string{
		999 * time.Millisecond: {"999 ms", "just now"}, 1250 * time.Millisecond: {"1.3 s", "just now"},
		90 * time.Second: {"1.5 min", "1 min ago"}, 47 * time.Hour: {"47 h", "47 h ago"}, 48 * time.Hour: {"48 h", "2 days ago"},
	} {
		assert.Equal(t, want, [2]string{duration(d), english.age(d)})
	}
}
