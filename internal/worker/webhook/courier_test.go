package webhook_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/testkit/receiver"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { fleet.Main(m) }

func hooked(t *testing.T, f *fleet.Fleet) *receiver.Receiver {
	t.Helper()
	testkit.Slow(t)
	r := receiver.Start(t)
	f.Env = f.Env.With(r.Env)
	return r
}

func collect(t *testing.T, c *client.Client, text string, queries ...string) string {
	t.Helper()
	doc, err := c.Research(t.Context(), fleet.Request(text, queries...))
	require.NoError(t, err)
	return doc.ID
}

// metric sums the series of a name that have the given label value, or all of them.
func metric(t *testing.T, w *worker.Worker, name, label string) (sum float64) {
	t.Helper()
	families, err := w.Metrics().Gather()
	require.NoError(t, err)
	for _, family := range families {
		for _, series := range family.GetMetric() {
			if family.GetName() == name && strings.Contains(fmt.Sprint(series.GetLabel()), label) {
				sum += series.GetGauge().GetValue() + series.GetCounter().GetValue()
			}
		}
	}
	return sum
}

func TestEachEndIsPostedOnceWhoeverEndsTheJob(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		host := f.Open(t).Client // It has no webhook settings.
		r := hooked(t, f)
		f.Env["REFLEET_WEBHOOK_SECRET"] = receiver.Secret() + " " + f.Env["REFLEET_WEBHOOK_SECRET"]
		f.Env["WEB_SEARCH_DAILY_LIMIT"] = "2"
		process, running := f.Work(t)

		began := time.Now()
		collected := collect(t, process.Client, "a lamp", "lamp")
		post := r.Taken(collected, evidence.JobCollected)
		assert.Equal(t, "job.collected", post.Type)
		assert.WithinRange(t, post.Timestamp.Time, began, time.Now())
		collect(t, process.Client, "a lamp", "lamp")

		hold := f.Web.Hold("vase")
		ticket, err := process.Client.Submit(t.Context(), fleet.Request("a vase", "vase"))
		require.NoError(t, err)
		testkit.Await(t, hold.Arrived, "the search")
		_, err = host.Cancel(t.Context(), ticket.ID)
		require.NoError(t, err)
		r.Taken(ticket.ID, evidence.JobCancelled)
		hold.Release()

		var failed string
		for try := range 2 { // Each run has its end.
			_, err = process.Client.Research(t.Context(), fleet.Request("a bowl", "bowl"))
			failed = evidence.AsError(err).JobID
			r.Tried(failed, try+1)
		}
		testkit.Until(t, "the posts to be counted", func() bool { return metric(t, running, "refleet_webhook_posts_total", "delivered") == 4 })
		running.Stop()
		posts := r.Posts(failed)
		require.Len(t, posts, 2)
		assert.NotEqual(t, posts[0].ID, posts[1].ID)
		assert.Equal(t, "job.failed", posts[1].Type)
		assert.Len(t, append(r.Posts(collected), r.Posts(ticket.ID)...), 2)
	})
}

func TestAReceiverThatHangsHoldsUpNoJobAndLosesNoEnd(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	r := hooked(t, f)
	r.Fail(receiver.Hang)
	process, running := f.Work(t)
	var ids []string
	for i := range 20 { // More than a worker posts at once.
		ids = append(ids, collect(t, process.Client, fmt.Sprint("lamp ", i)))
	}
	testkit.Until(t, "the gauge", func() bool { return metric(t, running, "refleet_webhook_waiting", "") == 20 })
	assert.Positive(t, metric(t, running, "refleet_webhook_age_seconds", ""))
	running.Stop()

	r.Fail(nil)
	_, running = f.Work(t)
	for _, id := range ids {
		r.Taken(id, evidence.JobCollected)
	}
	testkit.Until(t, "the outbox to empty", func() bool { return metric(t, running, "refleet_webhook_waiting", "") == 0 })
	assert.Zero(t, metric(t, running, "refleet_webhook_age_seconds", ""))
}

func TestAFailedPostIsTriedAgainUnderItsIDNoSoonerThanAsked(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	r := hooked(t, f)
	r.Fail(func(w http.ResponseWriter, _ *http.Request) {
		r.Fail(nil)
		w.Header().Set("Retry-After", "2")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	process, running := f.Work(t)
	id := collect(t, process.Client, "a lamp")
	testkit.Until(t, "the refusal", func() bool { return metric(t, running, "refleet_webhook_posts_total", "failed") == 1 })
	other := r.Taken(collect(t, process.Client, "a vase"), evidence.JobCollected)
	posts := r.Tried(id, 2)
	assert.Equal(t, posts[0].ID, posts[1].ID)
	assert.Equal(t, posts[0].Event, posts[1].Event)
	assert.GreaterOrEqual(t, min(posts[1].At.Sub(posts[0].At), other.At.Sub(posts[0].At)), 2*time.Second)
}

func TestAnEmbeddedProcessPostsBeforeItEndsOrLeavesThatToTheNext(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	r := hooked(t, f)
	run := func(text string) string {
		process, _ := f.Work(t)
		defer process.Close()
		return collect(t, process.Client, text)
	}
	first := run("a lamp")
	require.Len(t, r.Posts(first), 1)

	r.Fail(receiver.Status(http.StatusInternalServerError))
	missed := run("a vase")
	r.Fail(nil)
	run("a bowl")
	posts := r.Posts(missed)
	require.Greater(t, len(posts), 1)
	assert.True(t, posts[len(posts)-1].Taken)
	assert.Equal(t, posts[0].ID, posts[len(posts)-1].ID)

	run("a cup")
	assert.Len(t, r.Posts(missed), len(posts))
	assert.Len(t, r.Posts(first), 1)
}

func TestWithoutAWebhookNothingIsKept(t *testing.T) {
	t.Parallel()
	process, _ := fleet.OnServers(t).Work(t)
	collect(t, process.Client, "a lamp")
	kept, err := process.OpenState()
	require.NoError(t, err)
	keys := strings.Join(kept.Redis.Keys(t.Context(), "refleet:*").Val(), " ")
	assert.Contains(t, keys, "refleet:job:")
	assert.NotRegexp(t, "webhook|outbox", keys)
	marks, err := kept.Archive.Posted(t.Context())
	require.NoError(t, err)
	assert.Empty(t, marks)
}
