package lifecycle

import (
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks/evidence"
)

func TestNobodyIsJudgedDeadUntilRedisIsSteady(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	lease := f.take(f.task(id))
	f.beating(2 * f.live.Lifetime)
	assert.Zero(t, f.sweep(), "a live lease")

	f.die(lease, time.Second)
	f.beating(f.live.Lifetime - time.Minute)
	assert.Zero(t, f.sweep())
	f.beating(f.live.Lifetime + time.Second)
	assert.Equal(t, 1, f.sweep())
	assert.Equal(t, 1, f.task(id).Attempt)
}

func TestAStepThatItsDeadWorkerHadFinishedIsNotCountedAsRedone(t *testing.T) {
	f := setup(t)
	id, submission := f.submit("one")
	lease := f.take(f.task(id))
	search := f.send(lease, submission, 0)
	search.Status = evidence.SearchCompleted
	require.NoError(t, lease.Mark(f.ctx, search))
	f.beating(2 * f.live.Lifetime)
	f.die(lease, time.Second)
	assert.Zero(t, f.sweep())
	assert.Zero(t, f.redis.ZCard(f.ctx, leasesKey).Val())
}

func TestAStepThatKillsItsWorkersIsGivenUpAndItsBystanderIsNot(t *testing.T) {
	f := setup(t)
	poison, _ := f.submit("poison")
	bystander, _ := f.submit("bystander")
	f.beating(10 * f.live.Lifetime)
	for death := 1; death <= live.MaxDeaths; death++ {
		require.True(t, f.get(poison).State.Active(), "before death %d", death)
		f.die(f.take(f.task(poison)), f.live.Lifetime)
		if death < live.MaxDeaths {
			f.die(f.take(f.task(bystander)), f.live.Lifetime)
		}
		f.sweep()
	}
	assert.Equal(t, evidence.JobFailed, f.get(poison).State)
	assert.ErrorContains(t, f.get(poison).Error, "given up")
	assert.NotNil(t, f.take(f.task(bystander)))
	require.Len(t, f.ended, 1, "the worker logs and counts what it hears of")
	assert.Equal(t, poison, f.ended[0].ID)
	assert.Equal(t, evidence.CodeInternal, f.ended[0].Error.Code)

	f.submit("poison")
	f.die(f.take(f.task(poison)), time.Second)
	assert.Equal(t, 1, f.sweep(), "resuming forgets the deaths")
}

// The spread once ran from the end of each lease. When the only worker came back slowly it had passed for all, so they
// were redone together and died together, every time.
func TestStepsThatDiedTogetherAreRedoneApartAfterTheFleetWasDown(t *testing.T) {
	f := setup(t)
	const jobs = 12
	dieTogether := func() {
		for i := range jobs {
			id, _ := f.submit(fmt.Sprint("query ", i))
			f.die(f.take(f.task(id)), 5*f.live.Lifetime)
		}
		f.beating(f.live.Lifetime + time.Second)
	}
	dieTogether()
	require.Equal(t, jobs, f.sweep(), "a first death is made good at once")

	dieTogether()
	redone := 0
	for eighth := range 5 { // Half a lifetime in all.
		f.beating(f.live.Lifetime + time.Duration(eighth)*f.live.Lifetime/8)
		now := f.sweep()
		assert.Less(t, now, jobs*3/4)
		redone += now
	}
	assert.Equal(t, jobs, redone)
}

func TestAnEndedJobLeavesRedisAfterAWeekAndADoubtfulOneOnlyOnceRetried(t *testing.T) {
	f := setup(t)
	cancelled, _ := f.submit("cancelled")
	doubtful, _ := f.submit("doubtful")
	require.NoError(t, f.cancel(f.ctx, cancelled))
	require.NoError(t, f.Stop(f.ctx, f.take(f.task(doubtful)), Survey{}.Doubt()))
	age := func(by time.Duration) {
		for _, id := range f.redis.ZRange(f.ctx, "refleet:expiring", 0, -1).Val() {
			require.NoError(t, f.redis.ZIncrBy(f.ctx, "refleet:expiring", -float64(by.Milliseconds()), id).Err())
		}
		f.sweep()
	}

	age(live.Retention - time.Hour)
	assert.Len(t, f.listed(), 2)
	age(time.Hour)
	assert.Equal(t, []string{doubtful}, f.listed())
	assert.Equal(t, evidence.JobCancelled, f.get(cancelled).State, "the store still knows it")

	require.NoError(t, f.linkRetry(f.ctx, cancelled, doubtful))
	age(live.Retention)
	assert.Equal(t, []string{leasesKey}, f.redis.Keys(f.ctx, "refleet:*").Val())
}

func TestTheWalkReachesEveryJobAFewAtATime(t *testing.T) {
	f := setup(t)
	for i := range walkedPerSweep + 1 {
		f.submit(fmt.Sprint("query ", i))
	}
	require.NoError(t, f.redis.Del(f.ctx, f.redis.Keys(f.ctx, "asynq:*").Val()...).Err())
	f.live.Lifetime = 0
	sweeper := f.NewSweeper()
	for _, want := range []int64{walkedPerSweep, walkedPerSweep + 1} {
		_, err := sweeper.Sweep(f.ctx)
		require.NoError(t, err)
		assert.Equal(t, want, f.redis.LLen(f.ctx, "asynq:{search}:pending").Val())
	}
}

func TestHeartbeatsElectOneSweeperAndNoticeLostWrites(t *testing.T) {
	f := setup(t)
	hearts := map[string]*live.Heart{"a": f.live.NewHeart(), "b": f.live.NewHeart()}
	beat := func(id string) live.Pulse {
		pulse, err := hearts[id].Beat(f.ctx, live.Worker{ID: id})
		require.NoError(t, err)
		return pulse
	}
	hearts["a"].Hold("token")
	assert.Equal(t, live.Pulse{Sweeper: true}, beat("a"))
	f.beating(f.live.Lifetime)
	assert.Equal(t, live.Pulse{Steady: true}, beat("b"))
	term, err := f.redis.HGet(f.ctx, "refleet:pulse", "term").Int64()
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(f.live.Lifetime*3/8), time.UnixMilli(term), time.Minute, "a dead sweeper delays recovery by its term")
	require.NoError(t, f.live.Leave(f.ctx, "a"))
	assert.Equal(t, live.Pulse{Sweeper: true, Steady: true}, beat("b"))

	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	assert.Equal(t, live.Pulse{Sweeper: true, LostWrites: true}, beat("a"))
	assert.NoError(t, f.redis.ZScore(f.ctx, leasesKey, "token").Err())
	hearts["a"].Release("token", true)
	assert.Equal(t, live.Pulse{Sweeper: true}, beat("a"))
	assert.ErrorIs(t, f.redis.ZScore(f.ctx, leasesKey, "token").Err(), redis.Nil)
}
