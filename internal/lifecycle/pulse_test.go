package lifecycle

import (
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
)

func TestHistoryIsWalkedOnlyWhenRedisMayHaveLostJobs(t *testing.T) {
	t.Parallel()
	server := testkit.Redis(t)
	f := on(t, redis.Options{Addr: server.Addr})
	// walks starts a fleet that has been down for a day.
	walks := func() (walked bool) {
		t.Helper()
		if f.redis.Exists(f.ctx, "refleet:pulse").Val() == 1 {
			require.NoError(t, f.redis.HIncrBy(f.ctx, "refleet:pulse", "last", -(24*time.Hour).Milliseconds()).Err())
		}
		_, err := f.live.NewHeart().Beat(f.ctx, live.Worker{ID: "a"})
		require.NoError(t, err)
		require.NoError(t, f.live.AfterLoss(f.ctx, func() (bool, error) {
			walked = true
			return true, nil
		}))
		return walked
	}
	assert.True(t, walks(), "a new Redis")
	assert.False(t, walks(), "the same Redis")

	server.Restart(t)
	testkit.Until(t, "Redis to answer", func() bool { return f.redis.Ping(f.ctx).Err() == nil })
	assert.True(t, walks(), "it may have started from a backup")
	assert.False(t, walks())

	require.NoError(t, f.redis.Do(f.ctx, "acl", "setuser", "default", "-info").Err())
	assert.True(t, walks(), "nothing tells whether it is the same")
}

func TestAHeartbeatNoticesAWorkerOfTheFirstReleaseWhileItLives(t *testing.T) {
	f := setup(t)
	heart := f.live.NewHeart()
	for silent, mixed := range map[time.Duration]bool{time.Second: true, 2 * f.live.Lifetime: false} {
		beat := redis.Z{Member: "old", Score: float64(time.Now().Add(-silent).UnixMilli())}
		require.NoError(t, f.redis.ZAdd(f.ctx, "refleet:workers", beat).Err())
		pulse, err := heart.Beat(f.ctx, live.Worker{ID: "new"})
		require.NoError(t, err)
		assert.Equal(t, mixed, pulse.Mixed)
	}
}

func TestACancelledJobIsListedAgainOnlyOnceItsSendersFateIsKnown(t *testing.T) {
	f := setup(t)
	id, submission := f.submit("one")
	f.send(f.take(f.task(id)), submission, 0)
	require.NoError(t, f.cancel(f.ctx, id))
	require.NoError(t, f.redis.FlushAll(f.ctx).Err())
	_, err := f.Relist(f.ctx)
	require.NoError(t, err)
	assert.Empty(t, f.listed())

	f.live.Lifetime = 0 // The sender has now been silent for long enough.
	require.NoError(t, f.redis.HSet(f.ctx, "refleet:pulse", "since", 0, "last", time.Now().Add(time.Hour).UnixMilli()).Err())
	_, err = f.Relist(f.ctx)
	require.NoError(t, err)
	view, err := f.live.View(f.ctx, id)
	require.NoError(t, err)
	require.NotNil(t, view)
	assert.Len(t, view.Doubtful, 1)
}
