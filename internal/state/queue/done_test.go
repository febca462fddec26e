package queue

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
)

// If asynq changes how it ends a task, its own view no longer agrees with what done.lua leaves.
func TestAFinishedTaskLeavesRedisAndIsCounted(t *testing.T) {
	t.Parallel()
	type scene struct {
		*Queues
		pool   hand
		finish func()
	}
	for name, end := range map[string]func(*testing.T, scene){
		"in an idle pool":        func(_ *testing.T, s scene) { s.finish() },
		"with intake stopped":    func(_ *testing.T, s scene) { s.pool.SetIntake(false); s.finish() },
		"while the pool closes":  func(_ *testing.T, s scene) { s.pool.SetIntake(false); go s.pool.Close(); s.finish() },
		"in a queue that paused": func(t *testing.T, s scene) { require.NoError(t, s.inspector.PauseQueue("page")); s.finish() },
		"after Redis forgot its scripts": func(t *testing.T, s scene) {
			require.NoError(t, s.redis.ScriptFlush(t.Context()).Err())
			s.finish()
		},
		"while Redis refuses scripts": func(t *testing.T, s scene) {
			require.NoError(t, s.redis.Do(t.Context(), "acl", "setuser", "default", "-@scripting").Err())
			s.finish()
			testkit.Until(t, "the end to be refused", func() bool {
				refusals, _ := s.redis.ACLLog(t.Context(), 1).Result()
				return len(refusals) > 0 && refusals[0].Count >= 3
			})
			require.NoError(t, s.redis.Do(t.Context(), "acl", "setuser", "default", "+@scripting").Err())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q, _, _ := setup(t)
			pool := byHand(t, q, PoolConfig{})
			add(t, q, 1, Task{Site: "shop.example"})
			end(t, scene{q, pool, pool.next().finish})
			testkit.Until(t, "the task to end", func() bool { return q.redis.LLen(t.Context(), key(tasks.Page, "active")).Val() == 0 })

			info, err := q.inspector.GetQueueInfo("page")
			require.NoError(t, err)
			assert.Equal(t, [3]int{0, 1, 1}, [3]int{info.Size, info.Processed, info.ProcessedTotal})
			assert.Zero(t, q.redis.Exists(t.Context(), key(tasks.Page, "lease"), key(tasks.Page, "t:"+page("0").ID())).Val())
			today := key(tasks.Page, "processed:"+info.Timestamp.UTC().Format(time.DateOnly))
			assert.InDelta(t, countMemory, q.redis.TTL(t.Context(), today).Val(), float64(time.Hour))
		})
	}
}

func TestATaskThatEndsInAFullPoolLeavesRedisToo(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	pool := byHand(t, q, PoolConfig{Slots: 4})
	add(t, q, 4, Task{Scope: "a"})
	for range 4 {
		pool.next()
	}
	add(t, q, 1, Task{Scope: "b"})
	pool.next().finish() // It had a spare slot, so the pool is still full.
	testkit.Until(t, "the task to end", func() bool { return q.redis.LLen(t.Context(), key(tasks.Page, "active")).Val() == 4 })
}
