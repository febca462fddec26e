package job

import (
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestNobodyIsJudgedDeadUntilRedisIsSteady(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	claim := f.claim(f.task(id))
	f.beating(2 * f.Lifetime)
	assert.Zero(t, f.sweep(), "a live claim")

	f.die(claim, time.Second)
	f.beating(f.Lifetime - time.Minute)
	assert.Zero(t, f.sweep())
	f.beating(f.Lifetime + time.Second)
	assert.Equal(t, 1, f.sweep())
	assert.Equal(t, 1, f.task(id).Attempt)
}

func TestAStepThatKillsItsWorkersIsGivenUpAndItsBystanderIsNot(t *testing.T) {
	f := setup(t)
	poison, _ := f.submit("poison")
	bystander, _ := f.submit("bystander")
	f.beating(10 * f.Lifetime)
	for death := 1; death <= maxDeaths; death++ {
		require.True(t, f.job(poison).State.Active(), "before death %d", death)
		f.die(f.claim(f.task(poison)), f.Lifetime)
		if death < maxDeaths {
			f.die(f.claim(f.task(bystander)), f.Lifetime)
		}
		f.sweep()
	}
	assert.Equal(t, evidence.JobFailed, f.job(poison).State)
	assert.ErrorContains(t, f.job(poison).Error, "given up")
	assert.NotNil(t, f.claim(f.task(bystander)))

	f.submit("poison")
	f.die(f.claim(f.task(poison)), time.Second)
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
			f.die(f.claim(f.task(id)), 5*f.Lifetime)
		}
		f.beating(f.Lifetime + time.Second)
	}
	dieTogether()
	require.Equal(t, jobs, f.sweep(), "a first death is made good at once")

	dieTogether()
	redone := 0
	for eighth := range 5 { // Half a lifetime in all.
		f.beating(f.Lifetime + time.Duration(eighth)*f.Lifetime/8)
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
	require.NoError(t, f.Cancel(f.ctx, cancelled))
	require.NoError(t, f.claim(f.task(doubtful)).Stop(f.ctx, Survey{}.Doubt()))
	age := func(by time.Duration) {
		for _, id := range f.redis.ZRange(f.ctx, "refleet:expiring", 0, -1).Val() {
			require.NoError(t, f.redis.ZIncrBy(f.ctx, "refleet:expiring", -float64(by.Milliseconds()), id).Err())
		}
		f.sweep()
	}

	age(retention - time.Hour)
	assert.Len(t, f.listed(), 2)
	age(time.Hour)
	assert.Equal(t, []string{doubtful}, f.listed())
	assert.Equal(t, evidence.JobCancelled, f.job(cancelled).State, "the store still knows it")

	require.NoError(t, f.MarkRetried(f.ctx, doubtful, cancelled))
	age(retention)
	assert.Equal(t, []string{leasesKey}, f.redis.Keys(f.ctx, "refleet:*").Val())
}

func TestTheWalkReachesEveryJobAFewAtATime(t *testing.T) {
	f := setup(t)
	for i := range walkedPerSweep + 1 {
		f.submit(fmt.Sprint("query ", i))
	}
	require.NoError(t, f.redis.Del(f.ctx, f.redis.Keys(f.ctx, "asynq:*").Val()...).Err())
	f.Lifetime = 0
	sweeper := f.NewSweeper()
	for _, want := range []int64{walkedPerSweep, walkedPerSweep + 1} {
		_, err := sweeper.Sweep(f.ctx)
		require.NoError(t, err)
		assert.Equal(t, want, f.redis.LLen(f.ctx, "asynq:{search}:pending").Val())
	}
}

func TestHeartbeatsElectOneSweeperAndNoticeLostWrites(t *testing.T) {
	f := setup(t)
	hearts := map[string]*Heart{"a": f.NewHeart(), "b": f.NewHeart()}
	beat := func(id string) Pulse {
		pulse, err := hearts[id].Beat(f.ctx, Worker{ID: id})
		require.NoError(t, err)
		return pulse
	}
	hearts["a"].Hold("token")
	assert.Equal(t, Pulse{Sweeper: true}, beat("a"))
	f.beating(f.Lifetime)
	assert.Equal(t, Pulse{Steady: true}, beat("b"))
	term, err := f.redis.HGet(f.ctx, "refleet:pulse", "term").Int64()
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(f.Lifetime*3/8), time.UnixMilli(term), time.Minute, "a dead sweeper delays recovery by its term")
	require.NoError(t, f.Leave(f.ctx, "a"))
	assert.Equal(t, Pulse{Sweeper: true, Steady: true}, beat("b"))

	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	assert.Equal(t, Pulse{Sweeper: true, LostWrites: true}, beat("a"))
	assert.NoError(t, f.redis.ZScore(f.ctx, leasesKey, "token").Err())
	hearts["a"].Release("token", true)
	assert.Equal(t, Pulse{Sweeper: true}, beat("a"))
	assert.ErrorIs(t, f.redis.ZScore(f.ctx, leasesKey, "token").Err(), redis.Nil)
}
