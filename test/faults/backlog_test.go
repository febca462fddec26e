//go:build unix

package faults

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// backlog is a fleet with jobs queued and no worker. The jobs are in Redis alone, which is all that a sweep, a list
// and a waiting worker read.
type backlog struct {
	*fleet.Fleet
	host    *client.Client
	state   *state.State
	sweeper *lifecycle.Sweeper
}

func newBacklog(tb testing.TB, jobs int) *backlog {
	tb.Helper()
	f := fleet.OnServers(tb)
	opened := f.Open(tb)
	state, err := opened.OpenState()
	require.NoError(tb, err)
	state.Live.Lifetime = 0 // Every job is then overdue, which is the sweeper's worst case.
	for i := range jobs {
		asked := parsed(tb, request(fmt.Sprint("query ", i)))
		submission := &archive.Submission{Request: asked, SubmittedAt: evidence.At(time.Now())}
		encoded, err := store.Encode(submission)
		require.NoError(tb, err)
		_, _, err = state.Live.Start(tb.Context(), live.Run{
			Job: &evidence.Job{ID: asked.ID(), SubmittedAt: submission.SubmittedAt, Text: asked.Text}, Submission: encoded.Data,
			Outline: planner.OutlineOf(asked, planner.Earlier{}), NewPlan: true, From: []evidence.JobState{live.Unknown},
		})
		require.NoError(tb, err)
	}
	return &backlog{Fleet: f, host: opened.Client, state: state, sweeper: lifecycle.New(state, lifecycle.Options{}).NewSweeper()}
}

func (b *backlog) sweep(tb testing.TB) {
	_, err := b.sweeper.Sweep(tb.Context())
	require.NoError(tb, err)
}

func (b *backlog) list(tb testing.TB) {
	list, err := b.host.List(tb.Context(), evidence.JobFilter{State: evidence.JobQueued})
	require.NoError(tb, err)
	require.Len(tb, list.Jobs, client.DefaultListLimit)
}

// commands counts what Redis runs for work, in scripts too, once connections and scripts are warm.
func (b *backlog) commands(tb testing.TB, work func(testing.TB)) int {
	processed := func() int {
		return figure(tb, `total_commands_processed:(\d+)`, b.state.Redis.Info(tb.Context(), "stats").Val())
	}
	work(tb)
	before := processed()
	work(tb)
	return processed() - before - 1
}

func figure(tb testing.TB, pattern, text string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	require.NotNil(tb, match, pattern)
	number, err := strconv.Atoi(match[1])
	require.NoError(tb, err)
	return number
}

func TestASweepAndAListCostTheSameWhateverTheBacklog(t *testing.T) {
	t.Parallel()
	short, long := newBacklog(t, 100), newBacklog(t, 1000)
	assert.Equal(t, short.commands(t, short.sweep), long.commands(t, long.sweep), "Redis commands of a sweep")
	assert.Equal(t, short.commands(t, short.list), long.commands(t, long.list), "Redis commands of a list")
}

func BenchmarkBacklog(b *testing.B) {
	for _, jobs := range []int{500, 50_000} {
		b.Run(fmt.Sprint(jobs), func(b *testing.B) {
			queued := newBacklog(b, jobs)
			measure := func(work func(testing.TB)) func(*testing.B) {
				return func(b *testing.B) {
					commands := queued.commands(b, work)
					for b.Loop() {
						work(b)
					}
					b.ReportMetric(float64(commands), "commands/op")
				}
			}
			b.Run("sweep", measure(queued.sweep))
			b.Run("list", measure(queued.list))
			b.Run("worker", queued.workerMemory)
		})
	}
}

// workerMemory is the peak of a worker that has worked at the default rate limit, and swept, for a while.
func (b *backlog) workerMemory(bench *testing.B) {
	b.Env["WEB_SEARCH_QPS"] = ""
	worker := b.StartWorker(bench)
	for bench.Loop() {
		time.Sleep(2 * live.DefaultLifetime)
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", worker.Pid))
	if err != nil {
		bench.Skip("a process's peak memory is read from Linux's /proc")
	}
	bench.ReportMetric(0, "ns/op")
	bench.ReportMetric(float64(figure(bench, `VmHWM:\s*(\d+) kB`, string(status)))/1024, "peak-MiB")
}
