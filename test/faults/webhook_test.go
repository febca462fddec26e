//go:build unix

package faults

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/testkit/receiver"
	"example.com/refleet/tasks/evidence"
)

// hook gives the scene's workers a webhook. Its host has none.
func (s *scene) hook() *receiver.Receiver {
	r := receiver.Start(s.t)
	s.Env = s.Env.With(r.Env)
	return r
}

func TestAWebhookOutlivesTheWorkerThatWasPostingIt(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	r := s.hook()
	r.Fail(receiver.Hang)
	worker := s.StartWorker(t)
	id := s.collect(s.submit("lamp")).ID
	first := r.Tried(id, 1)[0]
	worker.Kill()
	cancelled := s.submit("vase").ID // No worker is alive to hear of it.
	_, err := s.host.Cancel(t.Context(), cancelled)
	require.NoError(t, err)

	r.Fail(nil)
	s.StartWorker(t)
	again := r.Taken(id, evidence.JobCollected)
	assert.Equal(t, first.ID, again.ID)
	assert.Equal(t, first.Event, again.Event)
	assert.Less(t, again.At.Sub(first.At), recoveryBound)
	r.Taken(cancelled, evidence.JobCancelled)
}

func TestWebhooksOutliveAWipeOfRedis(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	r := s.hook()
	r.Fail(receiver.Status(http.StatusInternalServerError))
	worker := s.StartWorker(t)
	collected := s.collect(s.submit("lamp")).ID
	first := r.Tried(collected, 1)[0]
	hold := s.Web.Hold("vase")
	defer hold.Release()
	doubtful := s.submit("vase").ID
	testkit.Await(t, hold.Arrived, "the search")
	worker.Kill()
	cancelled, lost := s.submit("bowl").ID, s.submit("cup").ID
	_, err := s.host.Cancel(t.Context(), cancelled)
	require.NoError(t, err)
	s.wipe()

	r.Fail(nil)
	s.StartWorker(t)
	assert.Equal(t, first.ID, r.Taken(collected, evidence.JobCollected).ID)
	for id, state := range map[string]evidence.JobState{
		cancelled: evidence.JobCancelled, lost: evidence.JobFailed, doubtful: evidence.JobNeedsReconciliation,
	} {
		r.Taken(id, state)
		assert.Equal(t, state, s.job(id).State)
	}
}

func TestAKilledEmbeddedProcessLeavesItsWebhookToTheNext(t *testing.T) {
	t.Parallel()
	fleet.Program(t, "worker")
	s := sceneOf(t, fleet.Embedded(t))
	r := s.hook()
	r.Fail(receiver.Hang)
	worker := s.StartWorker(t)
	submit, err := http.NewRequestWithContext(t.Context(), http.MethodPost, worker.URL+"/v1/research", strings.NewReader(`{"intent":"restore","text":"a lamp"}`))
	require.NoError(t, err)
	reply, err := http.DefaultClient.Do(submit)
	require.NoError(t, err)
	require.NoError(t, reply.Body.Close())
	id := parsed(t, fleet.Request("a lamp")).ID()
	first := r.Tried(id, 1)[0]
	worker.Kill()

	r.Fail(nil)
	s.StartWorker(t)
	assert.Equal(t, first.ID, r.Taken(id, evidence.JobCollected).ID)
}
