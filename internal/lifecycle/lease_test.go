package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

func TestAStepHasOneLeaseAndOnlyItsHolderMarks(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	task := f.task(id)
	first := f.take(task)
	require.NotNil(t, first)
	assert.Nil(t, f.take(task), "a second run of the task")
	again, err := f.live.Take(f.ctx, task, first.Token, live.Needs{})
	require.NoError(t, err)
	assert.NotNil(t, again, "asking again after a lost reply")

	require.NoError(t, first.HandBack(f.ctx))
	assert.Nil(t, f.take(task), "the earlier attempt's task")
	second := f.take(f.task(id))
	assert.ErrorIs(t, first.Mark(f.ctx), live.ErrLeaseLost)
	assert.NoError(t, second.Mark(f.ctx))
}

func TestAnEarlierRunCannotChangeAResumedJob(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	old := f.take(f.task(id))
	require.NoError(t, f.cancel(f.ctx, id))
	f.submit("one")

	assert.Nil(t, f.take(old.Payload))
	assert.ErrorIs(t, old.Mark(f.ctx), live.ErrLeaseLost)
	require.NoError(t, f.Stop(f.ctx, old, evidence.Errorf(evidence.CodeHost, "late")))
	assert.Equal(t, evidence.JobQueued, f.get(id).State)
}

func TestAJobOfANewerFormatIsLeftAlone(t *testing.T) {
	f := setup(t)
	id, submission := f.submit("newer")
	other, _ := f.submit("other")
	lease := f.take(f.task(id))
	require.NoError(t, f.redis.HSet(f.ctx, jobKey(id), "format", live.Format+1).Err())
	record, steps := f.redis.HGetAll(f.ctx, jobKey(id)).Val(), f.redis.HGetAll(f.ctx, stepsKey(id)).Val()

	_, err := f.live.Take(f.ctx, lease.Payload, "token", live.Needs{})
	assert.ErrorIs(t, err, store.ErrNewerFormat)
	_, err = f.Submit(f.ctx, submission, nil)
	assert.ErrorIs(t, err, store.ErrNewerFormat)
	assert.ErrorIs(t, f.cancel(f.ctx, id), store.ErrNewerFormat)
	assert.ErrorIs(t, lease.Mark(f.ctx), live.ErrLeaseLost)
	f.die(lease, time.Minute)
	f.die(f.take(f.task(other)), time.Second)
	f.beating(2 * f.live.Lifetime)
	assert.Equal(t, 1, f.sweep(), "the sweeper goes on to the other job")

	assert.Equal(t, record, f.redis.HGetAll(f.ctx, jobKey(id)).Val())
	assert.Equal(t, steps, f.redis.HGetAll(f.ctx, stepsKey(id)).Val())
}

func TestAPausedStepIsNotQueuedAndItsWorkersDeathIsNotHeldAgainstIt(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	f.beating(10 * f.live.Lifetime)
	working := func() bool {
		working, err := f.live.Working(f.ctx, id, planner.DispatchStep)
		require.NoError(t, err)
		return working
	}
	for range live.MaxDeaths {
		lease := f.take(f.task(id))
		require.True(t, working())
		require.NoError(t, lease.Pause(f.ctx))
		require.False(t, working())
		require.Nil(t, f.take(f.task(id)))
		f.die(lease, time.Second)
		require.Equal(t, 1, f.sweep())
	}
	assert.Empty(t, f.ended)
}

func TestAPanicBehindACallIsItsError(t *testing.T) {
	t.Parallel()
	_, err := promptly(t.Context(), func() (int, error) { panic("a secret") })
	assert.Equal(t, evidence.CodeInternal, evidence.CodeOf(err))
	assert.NotContains(t, err.Error(), "a secret")
	assert.Contains(t, evidence.Detail(err), "a secret")
}
