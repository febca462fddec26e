package doctor

import (
	"net/http"
	"testing"

	"github.com/hibiken/asynq"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

func TestQueuesThatStandStill(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	opened := f.Open(t)
	_, err := opened.StartWorker(t.Context(), map[tasks.Queue]int{tasks.Page: 1, tasks.Assemble: 1}, zerolog.Nop())
	require.NoError(t, err)
	_, err = opened.Client.Submit(t.Context(), fleet.Request("a lamp", "lamp"))
	require.NoError(t, err)
	inspector := asynq.NewInspector(asynq.RedisClientOpt{Addr: f.Redis.Addr})
	defer inspector.Close()
	require.NoError(t, inspector.PauseQueue(string(tasks.Page)))

	report := examine(t, f, nil)
	assert.Equal(t, []string{"workers.search", "workers.page", "workers.image"}, checks(report, Problem))
	assert.Contains(t, expect(t, report, "workers.search", Problem).Message, "no worker serves the search queue (1 task waiting")
	assert.Contains(t, expect(t, report, "workers.page", Problem).Message, "paused")
}

func TestWorkersReportTheirKeys(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	f.Work(t)
	f.Env["WEB_SEARCH_API_KEY"] = "the-next-key"
	f.Work(t)
	report := examine(t, f, nil)
	assert.Equal(t, []string{"provider.same_key"}, checks(report, Warning))
	assert.True(t, report.Healthy)

	f.Env["WEB_SEARCH_API_KEY"] = ""
	f.Work(t)
	report = examine(t, f, nil)
	assert.Equal(t, []string{"provider.workers"}, checks(report, Problem))
	assert.Contains(t, expect(t, report, "provider.workers", Problem).Message, "WEB_SEARCH_API_KEY")
}

func TestALargeFleetIsNotNamedInFull(t *testing.T) {
	t.Parallel()
	assert.NotContains(t, name(make([]live.Worker, maxNamed)), "more")
	assert.Contains(t, name(make([]live.Worker, maxNamed+1)), "and 1 more")
}

func TestAnOpenBreaker(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Web.Handle("lamp", fakeweb.Refusal(fakeweb.QuotaSpent))
		opened, _ := f.Work(t)
		_, err := opened.Client.Research(t.Context(), fleet.Request("a lamp", "lamp"))
		require.NoError(t, err)
		var report Report
		testkit.Until(t, "the breaker to open", func() bool {
			report = examine(t, f, nil)
			return !report.Healthy
		})
		assert.Equal(t, []string{"provider.breaker"}, checks(report, Problem))
		assert.Contains(t, expect(t, report, "provider.breaker", Problem).Remedy, "quota")
	})
}

func TestABusyProviderIsAWarning(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Web.Handle("lamp", func(w http.ResponseWriter, _ *http.Request) { fakeweb.Busy(w, http.StatusTooManyRequests, 0) })
		opened, _ := f.Work(t)
		_, err := opened.Client.Research(t.Context(), fleet.Request("a lamp", "lamp"))
		require.NoError(t, err)
		expect(t, examine(t, f, nil), "provider.busy", Warning)
	})
}

func TestADoubtfulJobIsAProblemUntilItIsRetried(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		hold := f.Web.Hold("lamp")
		var sender *testkit.Process
		if f.Redis != nil {
			sender = f.StartWorker(t).Process
		}
		submitter := f.StartEnqueue(t, `{"intent":"restore","text":"a lamp","plan":{"queries":[{"purpose":"identify","query":"lamp","count":2}]}}`, "research")
		testkit.Await(t, hold.Arrived, "the search")
		if submitter.Kill(); sender != nil {
			sender.Kill()
		}
		hold.Release()
		opened, _ := f.Work(t)
		_, err := opened.Client.Research(t.Context(), fleet.Request("a lamp", "lamp"))
		require.Equal(t, evidence.CodeReconciliationRequired, evidence.CodeOf(err))
		assert.Contains(t, expect(t, examine(t, f, nil), "jobs.doubtful", Problem).Message, "1 job ")

		ticket, err := opened.Client.Retry(t.Context(), evidence.AsError(err).JobID)
		require.NoError(t, err)
		_, err = ticket.Wait(t.Context())
		require.NoError(t, err)
		expect(t, examine(t, f, nil), "jobs.doubtful", OK)
	})
}
