package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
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

func TestAnOutageOfRedisDoesNotMakeADispatchLookIdle(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	f.die(f.take(f.task(id)), time.Second)
	for _, beating := range []time.Duration{0, 10 * f.live.Lifetime} {
		f.beating(beating)
		f.sweep()
		sending, err := f.runner.sending(f.ctx, id)
		require.NoError(t, err)
		assert.Equal(t, beating == 0, sending, "with heartbeats for %v", beating)
	}
}

func TestAStepThatIsPutOffNeedsNoWorkerAndKeepsItsMemo(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	f.beating(10 * f.live.Lifetime)
	working := func() bool {
		working, err := f.live.Working(f.ctx, id, planner.DispatchStep)
		require.NoError(t, err)
		return working
	}
	for try := range live.MaxDeaths {
		task := f.task(id)
		lease := f.take(task)
		require.True(t, working())
		require.Len(t, lease.Memo, try)
		lease.Memo += "x"
		for range 2 { // As after a lost reply.
			require.NoError(t, lease.PutOff(f.ctx, time.Now().Add(time.Hour), evidence.Wait{Reason: evidence.WaitProvider}))
		}
		require.False(t, working())
		require.Nil(t, f.take(task))
		require.Equal(t, try+1, f.task(id).Attempt)
		f.die(lease, time.Second)
		f.sweep()
	}
	assert.Empty(t, f.ended, "its workers' deaths are not held against it")

	_, err := f.live.NewHeart().Beat(f.ctx, live.Worker{ID: "a", Queues: tasks.Queues()})
	require.NoError(t, err)
	assert.Equal(t, evidence.Wait{Reason: evidence.WaitProvider, Queue: "search"}, f.get(id).Wait)
}

func TestAPanicBehindACallIsItsError(t *testing.T) {
	t.Parallel()
	_, err := promptly(t.Context(), func() (int, error) { panic("a secret") })
	assert.Equal(t, evidence.CodeInternal, evidence.CodeOf(err))
	assert.NotContains(t, err.Error(), "a secret")
	assert.Contains(t, evidence.Detail(err), "a secret")
}
