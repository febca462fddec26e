//go:build unix

package faults

import (
	"context"
	"io"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/relay"
	"example.com/refleet/tasks/evidence"
)

func TestACancelledJobShowsTheDoubtThatItsWorkerLeft(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	victim, lost := s.StartWorker(t), s.Web.Hold("lost")
	id := s.submit("lost").ID
	testkit.Await(t, lost.Arrived, "the search")
	cancelled, err := s.host.Cancel(t.Context(), id)
	require.NoError(t, err)
	assert.Empty(t, cancelled.Doubtful, "its sender lives")
	victim.Kill()
	s.StartWorker(t)

	for _, then := range []func(){s.wipe, func() {}} {
		s.until(id, "the doubt to show", func(job *evidence.Job) bool { return len(job.Doubtful) == 1 })
		assert.Equal(t, evidence.JobCancelled, s.job(id).State)
		assert.Len(t, s.untilListed(id, evidence.JobCancelled).Doubtful, 1)
		cost, err := s.host.RetryCost(t.Context(), id)
		require.NoError(t, err)
		assert.Len(t, cost.Doubtful, 1)
		assert.Len(t, cost.Pays, 1)
		then()
	}
}

func TestAJobDoesNotSendWhatItsRetryIsInDoubtOf(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.submit("lost").ID
	_, err := s.host.Cancel(t.Context(), id)
	require.NoError(t, err)
	victim, lost := s.StartWorker(t), s.Web.Hold("lost")
	retry, err := s.host.Retry(t.Context(), id)
	require.NoError(t, err)
	testkit.Await(t, lost.Arrived, "the retry's search")
	victim.Kill()
	lost.Release()
	s.StartWorker(t)

	_, err = s.wait(s.submit("lost"))
	assert.Equal(t, evidence.CodeReconciliationRequired, evidence.CodeOf(err))
	assert.ErrorContains(t, err, retry.ID)
	assert.Equal(t, map[string]int{"lost": 1}, s.Web.Searches())

	s.doubt(retry, "s1")
	second, err := s.host.Retry(t.Context(), retry.ID)
	require.NoError(t, err)
	_, err = s.wait(second)
	require.NoError(t, err)
	doc, err := s.wait(s.submit("lost"))
	require.NoError(t, err)
	assert.Equal(t, second.ID, doc.Searches[0].ReusedFrom)
}

func TestNoCallOutlastsItsContextWhileRedisIsFrozen(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	ticket := s.submit("one")
	id := ticket.ID
	s.signal(s.Redis.Process, syscall.SIGSTOP)
	defer s.signal(s.Redis.Process, syscall.SIGCONT)

	calls := map[string]func(context.Context) error{
		"Ticket.Wait": func(ctx context.Context) error { _, err := ticket.Wait(ctx); return err },
		"Wait":        func(ctx context.Context) error { _, err := s.host.Wait(ctx, id); return err },
		"Follow":      func(ctx context.Context) error { return s.host.Follow(ctx, id, func(evidence.Job) {}) },
		"Submit":      func(ctx context.Context) error { _, err := s.host.Submit(ctx, request("two")); return err },
		"Retry":       func(ctx context.Context) error { _, err := s.host.Retry(ctx, id); return err },
		"RetryCost":   func(ctx context.Context) error { _, err := s.host.RetryCost(ctx, id); return err },
		"Cancel":      func(ctx context.Context) error { _, err := s.host.Cancel(ctx, id); return err },
		"Ping":        s.host.Ping,
		"Get":         func(ctx context.Context) error { _, _, err := s.host.Get(ctx, id); return err },
		"List":        func(ctx context.Context) error { _, err := s.host.List(ctx, evidence.JobFilter{}); return err },
	}
	var running sync.WaitGroup
	for name, call := range calls {
		for range 5 {
			running.Go(func() {
				ctx, cancel := context.WithCancel(t.Context()) // Harder than a deadline, which a socket can be given.
				defer cancel()
				began := time.Now()
				time.AfterFunc(300*time.Millisecond, cancel)
				assert.ErrorIs(t, call(ctx), context.Canceled, name)
				assert.Less(t, time.Since(began), 1800*time.Millisecond, "%s waited for Redis's read to time out", name)
			})
		}
	}
	running.Wait()
	for _, name := range []string{"Get", "List"} {
		running.Go(func() {
			began := time.Now()
			assert.Equal(t, evidence.CodeHost, evidence.CodeOf(calls[name](t.Context())), name)
			assert.Less(t, time.Since(began), 5*time.Second, name)
		})
	}
	running.Wait()
}

func TestASubmissionWhoseCallerLeavesIsStillQueued(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	require.NoError(t, s.host.Ping(t.Context()))
	caller, stored := s.Open(t), s.toStore.Trap(relay.After, `PUT /[^ ]*/requests/`)
	ctx, leave := context.WithCancel(t.Context())
	go func() {
		<-stored.Sprung
		leave()
	}()
	_, err := caller.Client.Submit(ctx, request("one"))
	require.ErrorIs(t, err, context.Canceled)

	stored.Pass()
	caller.Close()
	assert.Equal(t, evidence.JobQueued, s.job(parsed(t, request("one")).ID()).State)
}

func TestASubmissionThatAFullRedisRefusedIsNoFailedJob(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	require.NoError(t, s.state.Redis.ConfigSet(t.Context(), "maxmemory", "1").Err())
	_, err := s.host.Submit(t.Context(), request("refused"))
	require.Equal(t, evidence.CodeHost, evidence.CodeOf(err))
	require.NoError(t, s.state.Redis.ConfigSet(t.Context(), "maxmemory", "0").Err())

	s.StartWorker(t)
	s.untilListed(parsed(t, request("refused")).ID(), evidence.JobCancelled)
	s.runbook("enqueue resume")
	assert.Empty(t, s.Web.Searches())
	s.collect(s.submit("refused"))
}

func TestAJobThatTooManyWorkersDiedOnIsLoggedAndCounted(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	victim, search := s.StartWorker(t), s.Web.Hold("poison")
	id := s.submit("poison").ID
	testkit.Await(t, search.Arrived, "the search")
	require.NoError(t, s.state.Redis.HSet(t.Context(), "refleet:steps:"+id, "deaths:search", live.MaxDeaths-1).Err())
	victim.Kill()
	survivor := s.StartWorker(t)

	s.untilLogged(survivor.Process, "job stopped")
	assert.Regexp(t, id+`.*given up`, survivor.Stderr.String())
	assert.Len(t, s.untilListed(id, evidence.JobFailed).Doubtful, 1)
	reply, err := http.Get(survivor.URL + "/metrics")
	require.NoError(t, err)
	defer reply.Body.Close()
	metrics, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	assert.Contains(t, string(metrics), `refleet_jobs_stopped_total{code="INTERNAL"} 1`)
}
