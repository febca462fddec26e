package job

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// fixture is a fleet's board on a real Redis, with no worker. Tests move its times instead of waiting.
type fixture struct {
	*Board
	t      *testing.T
	ctx    context.Context
	claims int
}

// bucket hides that a store is a directory, which would put the board in the embedded mode.
type bucket struct{ store.Store }

func setup(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	options := redis.Options{Addr: testkit.Redis(t).Addr}
	client := redis.NewClient(new(options))
	board := NewBoard(client, queue.New(client, options), bucket{store.NewDir(t.TempDir())})
	board.Lifetime = time.Hour
	t.Cleanup(func() {
		board.Close()
		_ = client.Close()
	})
	return &fixture{Board: board, t: t, ctx: t.Context()}
}

// submit starts a job with one search.
func (f *fixture) submit(query string) (string, *archive.Submission) {
	f.t.Helper()
	raw := fmt.Sprintf(`{"intent":"restore","text":"a speaker","plan":{"queries":[{"purpose":"identify","query":%q}]}}`, query)
	request, _, err := document.ParseRequest([]byte(raw), nil)
	require.NoError(f.t, err)
	submission, err := f.archive.SaveSubmission(f.ctx, request.ID(), &archive.Submission{Request: request, SubmittedAt: evidence.At(time.Now())})
	require.NoError(f.t, err)
	_, err = f.Submit(f.ctx, request.ID(), submission, Again)
	require.NoError(f.t, err)
	return request.ID(), submission
}

// task returns the current task of a job's dispatch.
func (f *fixture) task(id string) tasks.Payload {
	run, _ := f.redis.HGet(f.ctx, jobKey(id), "run").Int()
	attempt, _ := f.redis.HGet(f.ctx, stepsKey(id), "attempt:search").Int()
	return tasks.Payload{Job: id, Run: run, Step: planner.DispatchStep, Attempt: attempt}
}

func (f *fixture) claim(task tasks.Payload) *Claim {
	f.t.Helper()
	f.claims++
	claim, err := f.Claim(f.ctx, task, NewToken(task, fmt.Sprint("worker-", f.claims)))
	require.NoError(f.t, err)
	return claim
}

// send puts a claim's search in the ledger, as sent some time ago.
func (f *fixture) send(claim *Claim, submission *archive.Submission, ago time.Duration) planner.Search {
	f.t.Helper()
	query := submission.Request.Plan.Queries[0]
	search := planner.Search{Search: evidence.Search{
		ID: "s1", Purpose: query.Purpose, Query: query.Query, Count: query.Count, Request: []byte("{}"),
		Status: evidence.SearchInProgress, DispatchState: evidence.DispatchSent, SentAt: evidence.At(time.Now().Add(-ago)),
	}}
	won, err := f.ledger.Open(f.ctx, &ledger.Entry{Plan: claim.Job, Sender: claim.Token, Search: search})
	require.NoError(f.t, err)
	require.True(f.t, won)
	return search
}

// die makes a claim's heartbeat have run out some time ago.
func (f *fixture) die(claim *Claim, ago time.Duration) {
	f.t.Helper()
	require.NoError(f.t, f.redis.ZAdd(f.ctx, leasesKey, redis.Z{Member: claim.Token, Score: float64(time.Now().Add(-ago).UnixMilli())}).Err())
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

func (f *fixture) job(id string) *evidence.Job {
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
