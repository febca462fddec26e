package live

import (
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

func TestADraftThatIsLeftToStandQueuesItsJobsNextStepAtOnce(t *testing.T) {
	t.Parallel()
	const id, link = "ref-0123456789abcdef", "https://shop.example/"
	ctx, options := t.Context(), redis.Options{Addr: testkit.Redis(t).Addr}
	client := redis.NewClient(new(options))
	t.Cleanup(func() { _ = client.Close() })
	jobs := New(client, queue.New(client, queue.Direct(options)))
	_, _, err := jobs.Start(ctx, Run{Job: &evidence.Job{ID: id}, Outline: planner.Outline{Links: []string{link}, MaxPages: 1}, From: []evidence.JobState{Unknown}})
	require.NoError(t, err)
	lease, err := jobs.Take(ctx, tasks.Payload{Job: id, Run: 1, Step: planner.PageStep(link)}, "token", Needs{})
	require.NoError(t, err)
	require.NoError(t, client.ZAdd(ctx, browsersKey, redis.Z{Score: float64(time.Now().Add(time.Hour).UnixMilli()), Member: "a"}).Err())
	require.NoError(t, lease.Finish(ctx, planner.Read{Page: &evidence.Page{Scripted: true}}))
	assemblies := func() []string { return client.LRange(ctx, "asynq:{assemble}:pending", 0, -1).Val() }
	require.Empty(t, assemblies())

	require.NoError(t, client.Del(ctx, browsersKey).Err())
	require.NoError(t, jobs.restoreIfIdle(ctx, id, time.Now().Add(time.Hour)))
	assert.Equal(t, []string{tasks.Payload{Job: id, Run: 1, Step: planner.AssembleStep}.ID()}, assemblies())
}
