package job

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestADispatchDoubtsOnlyADeadSenderOnASteadyRedis(t *testing.T) {
	f := setup(t)
	id, submission := f.submit("one")
	sender := f.claim(f.task(id))
	f.send(sender, submission, 2*f.Lifetime)
	doubtful := func() bool {
		survey, err := sender.Survey(f.ctx, submission.Request)
		require.NoError(t, err)
		require.NotEqual(t, survey.InFlight, len(survey.Doubtful) > 0)
		return !survey.InFlight
	}
	f.beating(2 * f.Lifetime)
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
	f.Lifetime = time.Second
	slow, submission := f.submit("slow")
	f.send(f.claim(f.task(slow)), submission, 2*time.Second)
	old, submission := f.submit("too old to be answered")
	f.send(f.claim(f.task(old)), submission, longestSend+time.Second)
	judged, submission := f.submit("judged before the wipe")
	claim := f.claim(f.task(judged))
	f.send(claim, submission, 2*time.Second)
	require.NoError(t, claim.Stop(f.ctx, Survey{}.Doubt()))

	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	assert.Equal(t, evidence.JobRunning, f.job(slow).State)
	assert.Equal(t, evidence.JobNeedsReconciliation, f.job(old).State)
	assert.Equal(t, evidence.JobNeedsReconciliation, f.job(judged).State)
}

func TestALateOutcomeResumesADoubtfulJobUnlessItWasRetried(t *testing.T) {
	f := setup(t)
	for query, want := range map[string]evidence.JobState{"left": evidence.JobQueued, "retried": evidence.JobNeedsReconciliation} {
		id, submission := f.submit(query)
		sender := f.claim(f.task(id))
		search := f.send(sender, submission, 0)
		require.NoError(t, sender.Stop(f.ctx, Survey{}.Doubt(), evidence.DoubtfulSearch{ID: search.ID, Request: search.Request}))
		if query == "retried" {
			require.NoError(t, f.MarkRetried(f.ctx, id, "ref-0123456789abcdef"))
		}
		search.Status = evidence.SearchCompleted
		require.NoError(t, sender.Record(f.ctx, submission, search))
		assert.Equal(t, want, f.job(id).State, query)
	}
}

func TestAnOutcomeThatComesJustBeforeTheStopPreventsIt(t *testing.T) {
	f := setup(t)
	id, submission := f.submit("one")
	claim := f.claim(f.task(id))
	search := f.send(claim, submission, 0)
	search.Status = evidence.SearchCompleted
	require.NoError(t, claim.Record(f.ctx, submission, search))
	assert.ErrorIs(t, claim.Stop(f.ctx, Survey{}.Doubt(), evidence.DoubtfulSearch{ID: search.ID, Request: search.Request}), ErrSettled)
	assert.Equal(t, evidence.JobRunning, f.job(id).State)
}

// With the fleet stopped, no heartbeat is there to notice the lost writes.
func TestJobsLostInARestoreThatNoWorkerSawAreListedAgain(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	backedUp := time.Now().Add(-f.Lifetime).UnixMilli()
	require.NoError(t, f.redis.HSet(f.ctx, "refleet:pulse", "since", backedUp, "last", backedUp).Err())
	require.NoError(t, f.redis.HSet(f.ctx, recalledKey, "done", "before the backup").Err())

	_, err := f.NewHeart().Beat(f.ctx, Worker{ID: "new"})
	require.NoError(t, err)
	_, err = f.RecallAll(f.ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{id}, f.listed())
	assert.True(t, Interrupted(f.job(id)))
}

// Were it still listed as failed, resuming every failed job would pay for it after all.
func TestCancellingAJobThatWasListedAgainShowsInTheList(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	_, err := f.RecallAll(f.ctx)
	require.NoError(t, err)

	require.NoError(t, f.Cancel(f.ctx, id))
	assert.Equal(t, evidence.JobCancelled, f.job(id).State)
	for state, want := range map[evidence.JobState]int{evidence.JobFailed: 0, evidence.JobCancelled: 1} {
		list, err := f.List(f.ctx, evidence.JobFilter{State: state, Limit: 1})
		require.NoError(t, err)
		assert.Len(t, list.Jobs, want, state)
	}
}
