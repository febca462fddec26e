package lifecycle

import (
	"context"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// afterRead is a hook that runs between a checkpoint's read and its write.
type afterRead func()

func (afterRead) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (afterRead) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (then afterRead) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if commands[len(commands)-1].Name() == "get" {
			defer then()
		}
		return next(ctx, commands)
	}
}

func TestAMarkThatRacesACancelLosesAndLeavesNothingWatched(t *testing.T) {
	t.Parallel()
	addr := testkit.Redis(t).Addr
	f, operator := on(t, redis.Options{Addr: addr, PoolSize: 1}), on(t, redis.Options{Addr: addr})
	id, _ := f.submit("a race")
	lease := f.take(f.task(id))
	f.redis.AddHook(afterRead(func() {
		_, err := operator.live.Stop(f.ctx, stoppedBy(id, evidence.Errorf(evidence.CodeCancelled, "cancelled")), "")
		assert.NoError(t, err)
	}))

	require.ErrorIs(t, lease.Mark(f.ctx, planner.Search{Search: evidence.Search{ID: "s1", Request: []byte("{}")}}), live.ErrLeaseLost)
	marked, err := f.live.Checkpoint(f.ctx, id)
	require.NoError(t, err)
	assert.Empty(t, marked)

	require.NoError(t, operator.redis.HSet(f.ctx, jobKey(id), "updated", 1).Err())
	assert.NoError(t, f.redis.Watch(f.ctx, func(tx *redis.Tx) error {
		_, err := tx.TxPipelined(f.ctx, func(pipe redis.Pipeliner) error { return pipe.Ping(f.ctx).Err() })
		return err
	}), "the connection's next transaction")
}
