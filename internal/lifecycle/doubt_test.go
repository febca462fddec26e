package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks/evidence"
)

func TestADispatchDoubtsOnlyADeadSenderOnASteadyRedis(t *testing.T) {
	f := setup(t)
	id, submission := f.submit("one")
	sender := f.take(f.task(id))
	f.send(sender, submission, 2*f.live.Lifetime)
	doubtful := func() bool {
		survey, err := f.SurveyOwn(f.ctx, submission.Request)
		require.NoError(t, err)
		require.NotEqual(t, survey.InFlight, len(survey.Doubtful) > 0)
		return !survey.InFlight
	}
	f.beating(2 * f.live.Lifetime)
	assert.False(t, doubtful(), "alive")
	f.die(sender, time.Second)
	assert.True(t, doubtful())
	f.beating(time.Second)
	assert.False(t, doubtful(), "Redis has only just come back")
}

// Between a wipe and the sender's next heartbeat, a report once called a search doubtful that was merely slow, and
// allowed a retry that paid for it again.
func TestJustAfterAWipeASlowSearchIsNotReportedAsDoubtful(t *testing.T) {
	f := setup(t)
	f.live.Lifetime = time.Second
	slow, submission := f.submit("slow")
	f.send(f.take(f.task(slow)), submission, 2*time.Second)
	old, submission := f.submit("too old to be answered")
	f.send(f.take(f.task(old)), submission, longestSend+time.Second)
	judged, submission := f.submit("judged before the wipe")
	lease := f.take(f.task(judged))
	f.send(lease, submission, 2*time.Second)
	require.NoError(t, f.Stop(f.ctx, lease, Survey{}.Doubt()))

	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	assert.Equal(t, evidence.JobRunning, f.get(slow).State)
	assert.Equal(t, evidence.JobNeedsReconciliation, f.get(old).State)
	assert.Equal(t, evidence.JobNeedsReconciliation, f.get(judged).State)
}

func TestALateOutcomeResumesADoubtfulJobUnlessItWasRetried(t *testing.T) {
	f := setup(t)
	for query, want := range map[string]evidence.JobState{"left": evidence.JobQueued, "retried": evidence.JobNeedsReconciliation} {
		id, submission := f.submit(query)
		sender := f.take(f.task(id))
		search := f.send(sender, submission, 0)
		require.NoError(t, f.Stop(f.ctx, sender, Survey{}.Doubt(), evidence.DoubtfulSearch{ID: search.ID, Request: search.Request}))
		if query == "retried" {
			require.NoError(t, f.linkRetry(f.ctx, "ref-0123456789abcdef", id))
		}
		search.Status = evidence.SearchCompleted
		require.NoError(t, f.Record(f.ctx, sender, submission, search))
		assert.Equal(t, want, f.get(id).State, query)
	}
}

func TestAnOutcomeThatComesJustBeforeTheStopPreventsIt(t *testing.T) {
	f := setup(t)
	id, submission := f.submit("one")
	lease := f.take(f.task(id))
	search := f.send(lease, submission, 0)
	search.Status = evidence.SearchCompleted
	require.NoError(t, f.Record(f.ctx, lease, submission, search))
	assert.ErrorIs(t, f.Stop(f.ctx, lease, Survey{}.Doubt(), evidence.DoubtfulSearch{ID: search.ID, Request: search.Request}), live.ErrSettled)
	assert.Equal(t, evidence.JobRunning, f.get(id).State)
}

// With the fleet stopped, no heartbeat is there to notice the lost writes.
func TestJobsLostInARestoreThatNoWorkerSawAreListedAgain(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	backedUp := time.Now().Add(-f.live.Lifetime).UnixMilli()
	require.NoError(t, f.redis.HSet(f.ctx, "refleet:pulse", "since", backedUp, "last", backedUp).Err())
	require.NoError(t, f.redis.HSet(f.ctx, "refleet:recalled", "done", "before the backup").Err())

	_, err := f.live.NewHeart().Beat(f.ctx, live.Worker{ID: "new"})
	require.NoError(t, err)
	_, err = f.Relist(f.ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{id}, f.listed())
	assert.True(t, interrupted(f.get(id)))
}

// Were it still listed as failed, resuming every failed job would pay for it after all.
func TestCancellingAJobThatWasListedAgainShowsInTheList(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	_, err := f.Relist(f.ctx)
	require.NoError(t, err)

	require.NoError(t, f.cancel(f.ctx, id))
	assert.Equal(t, evidence.JobCancelled, f.get(id).State)
	for state, want := range map[evidence.JobState]int{evidence.JobFailed: 0, evidence.JobCancelled: 1} {
		list, err := f.List(f.ctx, evidence.JobFilter{State: state, Limit: 1})
		require.NoError(t, err)
		assert.Len(t, list.Jobs, want, state)
	}
}
