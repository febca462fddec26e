package lifecycle

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// Workers of two releases share one Redis during an upgrade, so the tests spell the keys out.
const leasesKey = "refleet:leases"

func jobKey(id string) string   { return "refleet:job:" + id }
func stepsKey(id string) string { return "refleet:steps:" + id }

// fixture is a fleet's jobs on a real Redis, with no worker. Tests move its times instead of waiting.
type fixture struct {
	*Jobs
	t      *testing.T
	ctx    context.Context
	redis  *redis.Client
	leases int
	// ended is what Options.Ended has heard.
	ended []*evidence.Job
}

func setup(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return on(t, redis.Options{Addr: testkit.Redis(t).Addr})
}

func on(t *testing.T, options redis.Options) *fixture {
	t.Helper()
	client, dir := redis.NewClient(new(options)), store.NewDir(t.TempDir())
	s := &state.State{Mode: state.Fleet, Redis: client, Store: dir, Archive: archive.New(dir), Ledger: ledger.New(dir), Queues: queue.New(client, queue.Direct(options))}
	s.Live = live.New(client, s.Queues)
	s.Live.Lifetime = time.Hour
	f := &fixture{t: t, ctx: t.Context(), redis: client}
	f.Jobs = New(s, Options{Ended: func(job *evidence.Job) { f.ended = append(f.ended, job) }})
	t.Cleanup(s.Close)
	t.Cleanup(f.Close)
	return f
}

// submit starts a job with one search.
func (f *fixture) submit(query string) (string, *archive.Submission) {
	f.t.Helper()
	raw := fmt.Sprintf(`{"intent":"restore","text":"a speaker","plan":{"queries":[{"purpose":"identify","query":%q}]}}`, query)
	request, _, err := document.ParseRequest([]byte(raw), nil)
	require.NoError(f.t, err)
	return f.submitted(request)
}

func (f *fixture) submitted(request *document.Request) (string, *archive.Submission) {
	f.t.Helper()
	accepted, err := f.Submit(f.ctx, &archive.Submission{Request: request}, nil)
	require.NoError(f.t, err)
	return request.ID(), accepted.Submission
}

// task returns the current task of a job's dispatch.
func (f *fixture) task(id string) tasks.Payload {
	run, _ := f.redis.HGet(f.ctx, jobKey(id), "run").Int()
	attempt, _ := f.redis.HGet(f.ctx, stepsKey(id), "attempt:search").Int()
	return tasks.Payload{Job: id, Run: run, Step: planner.DispatchStep, Attempt: attempt}
}

func (f *fixture) take(task tasks.Payload) *live.Lease {
	f.t.Helper()
	f.leases++
	lease, err := f.live.Take(f.ctx, task, live.NewToken(task, fmt.Sprint("worker-", f.leases)), live.Needs{})
	require.NoError(f.t, err)
	return lease
}

// send puts a lease's search in the ledger, as sent some time ago.
func (f *fixture) send(lease *live.Lease, submission *archive.Submission, ago time.Duration) planner.Search {
	f.t.Helper()
	query := submission.Request.Plan.Queries[0]
	search := planner.Search{Search: evidence.Search{
		ID: "s1", Purpose: query.Purpose, Query: query.Query, Count: query.Count, Request: []byte("{}"),
		Status: evidence.SearchInProgress, DispatchState: evidence.DispatchSent, SentAt: evidence.At(time.Now().Add(-ago)),
	}}
	won, err := f.ledger.Open(f.ctx, &ledger.Entry{Plan: lease.Job, Sender: lease.Token, Search: search}, ledger.Claim{})
	require.NoError(f.t, err)
	require.True(f.t, won)
	return search
}

// die makes a lease's heartbeat have run out some time ago.
func (f *fixture) die(lease *live.Lease, ago time.Duration) {
	f.t.Helper()
	require.NoError(f.t, f.redis.ZAdd(f.ctx, leasesKey, redis.Z{Member: lease.Token, Score: float64(time.Now().Add(-ago).UnixMilli())}).Err())
}

// beating makes Redis have taken heartbeats without a break for so long.
func (f *fixture) beating(since time.Duration) {
	f.t.Helper()
	require.NoError(f.t, f.redis.HSet(f.ctx, "refleet:pulse", "since", time.Now().Add(-since).UnixMilli(), "last", time.Now().UnixMilli()).Err())
}

func (f *fixture) sweep() int {
	f.t.Helper()
	redone, err := f.NewSweeper().Sweep(f.ctx)
	require.NoError(f.t, err)
	return redone
}

func (f *fixture) get(id string) *evidence.Job {
	f.t.Helper()
	job, err := f.Job(f.ctx, id)
	require.NoError(f.t, err)
	return job
}

func (f *fixture) listed() (ids []string) {
	f.t.Helper()
	list, err := f.List(f.ctx, evidence.JobFilter{Limit: 100})
	require.NoError(f.t, err)
	for _, job := range list.Jobs {
		ids = append(ids, job.ID)
	}
	return ids
}
