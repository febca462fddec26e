package queue

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

func TestRemovingAScopesTasksLeavesItsNameInNoLane(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	ctx := t.Context()
	// Two slots and no spare one: the third of each kind is still in its lane when the slots are full.
	for _, model := range []Task{{Scope: "secret", Site: "shop.test"}, searches("secret", 0), {Scope: "secret", Slow: true, Payload: tasks.Payload{Step: "image-1"}}} {
		add(t, q, 3, model)
	}
	add(t, q, 1, Task{Payload: tasks.Payload{Step: "page-2"}, Scope: "secret", Due: time.Now().Add(time.Hour)})
	require.NoError(t, q.Enqueue(ctx, Task{Payload: tasks.Payload{Job: "secret9", Run: 1, Step: "search"}, Scope: "secret", Searches: 1}))
	require.NoError(t, q.Hold(ctx, tasks.Search, time.Now().Add(time.Hour), evidence.WaitProvider))
	for _, config := range []PoolConfig{{Queue: tasks.Page, PerSite: 1}, {Queue: tasks.Search, Interval: time.Hour}, {Queue: tasks.Image}} {
		config.Slots = 2
		byHand(t, q, config).next()
	}

	require.NoError(t, q.Remove(ctx, func(job string) bool { return strings.HasPrefix(job, "secret") }))
	for _, ring := range q.redis.Keys(ctx, "refleet:*turns*").Val() {
		assert.Empty(t, q.redis.ZRange(ctx, ring, 0, -1).Val(), ring)
	}
	assert.Empty(t, q.redis.Keys(ctx, "*:g:*").Val())
}
