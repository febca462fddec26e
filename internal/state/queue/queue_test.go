package queue

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
)

// dequeues counts asynq's looks at the page queue.
type dequeues struct{ atomic.Int64 }

func (*dequeues) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*dequeues) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (d *dequeues) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		if args := command.Args(); command.Name() == "evalsha" && len(args) > 4 && args[4] == key(tasks.Page, "paused") && args[1] != dequeueScript.Hash() {
			d.Add(1)
		}
		return next(ctx, command)
	}
}

func setup(t *testing.T) (*Queues, *testkit.Server, *dequeues) {
	t.Helper()
	server, looks := testkit.Redis(t), &dequeues{}
	options := redis.Options{Addr: server.Addr, MaxRetries: -1, DialerRetries: 1}
	client := redis.NewClient(new(options))
	client.AddHook(looks)
	t.Cleanup(func() { _ = client.Close() })
	return New(client, Direct(options)), server, looks
}

func page(job string) Task { return Task{Payload: tasks.Payload{Job: job, Run: 1, Step: "page-1"}} }

// start serves the page queue, with one slot and two places at each site unless config says otherwise.
func start(t *testing.T, q *Queues, config PoolConfig) *Pool {
	t.Helper()
	config.Queue, config.Slots, config.PerSite = cmp.Or(config.Queue, tasks.Page), cmp.Or(config.Slots, 1), cmp.Or(config.PerSite, 2)
	config.Lifetime, config.Grace, config.Log = cmp.Or(config.Lifetime, time.Hour), time.Second, zerolog.Nop()
	pool, err := q.Serve(config)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

// serve returns the jobs of the page queue's tasks as they are run, one at a time.
func serve(t *testing.T, q *Queues) <-chan string {
	t.Helper()
	ran := make(chan string, 16)
	start(t, q, PoolConfig{Handle: func(turn *Turn) error {
		ran <- turn.Job
		return nil
	}})
	return ran
}

// If asynq changes its dequeue, the waker no longer holds it back, and the pool asks thousands of times a second.
func TestAPoolWithNothingToTakeDoesNotSpin(t *testing.T) {
	t.Parallel()
	for name, idle := range map[string]func(*testing.T, *Queues, *testkit.Server) (wake func()){
		"empty": func(t *testing.T, q *Queues, _ *testkit.Server) func() {
			return func() { require.NoError(t, q.Enqueue(t.Context(), page("a"))) }
		},
		"paused": func(t *testing.T, q *Queues, _ *testkit.Server) func() {
			require.NoError(t, q.inspector.PauseQueue("page"))
			require.NoError(t, q.Enqueue(t.Context(), page("a")))
			return func() { require.NoError(t, q.inspector.UnpauseQueue("page")) }
		},
		"Redis down": func(t *testing.T, q *Queues, server *testkit.Server) func() {
			server.Kill()
			return func() {
				server.Restart(t)
				testkit.Until(t, "Redis to answer", func() bool { return q.Enqueue(t.Context(), page("a")) == nil })
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q, server, looks := setup(t)
			wake, began := idle(t, q, server), time.Now()
			ran := serve(t, q)
			testkit.Until(t, "a few looks at the queue", func() bool { return looks.Load() >= 3 })
			time.Sleep(2 * restFor)
			assert.LessOrEqual(t, looks.Load(), 4+2*int64(time.Since(began)/restFor))
			assert.Empty(t, ran)
			wake()
			assert.Equal(t, "a", testkit.Await(t, ran, "the task"))
		})
	}
}

func TestARestoredTaskGoesAheadOnlyIfItWasMissing(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	ctx := t.Context()
	require.NoError(t, errors.Join(
		q.Enqueue(ctx, page("first")), q.Enqueue(ctx, page("second")), q.Enqueue(ctx, page("first")),
		q.Restore(ctx, page("second")), q.Restore(ctx, page("missing")),
	))
	ran := serve(t, q)
	for _, want := range []string{"missing", "first", "second"} {
		assert.Equal(t, want, testkit.Await(t, ran, "a task"))
	}
}

func TestAnArchivedTaskIsRestored(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	require.NoError(t, q.Enqueue(t.Context(), page("a")))
	require.NoError(t, q.inspector.ArchiveTask("page", page("a").ID()))
	require.NoError(t, q.Restore(t.Context(), page("a")))
	assert.Equal(t, "a", testkit.Await(t, serve(t, q), "the task"))
}

func TestBacklogAndActiveReadAsynqsOwnKeys(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	ctx := t.Context()
	require.NoError(t, errors.Join(q.Enqueue(ctx, page("a")), q.Enqueue(ctx, page("b")), q.Enqueue(ctx, page("c"))))
	taken, release := make(chan struct{}, 3), make(chan struct{})
	start(t, q, PoolConfig{Handle: func(*Turn) error {
		taken <- struct{}{}
		<-release
		return nil
	}})
	defer close(release)
	testkit.Await(t, taken, "a task")
	require.NoError(t, q.inspector.PauseQueue("page"))

	active, err := q.Active(ctx)
	require.NoError(t, err)
	assert.Equal(t, []tasks.Payload{page("a").Payload}, active)
	backlog, err := q.Backlog(ctx, tasks.Page)
	require.NoError(t, err)
	assert.Equal(t, 2, backlog.Depth)
	assert.True(t, backlog.Paused)
	assert.Positive(t, backlog.Age)
}

func TestATaskThatIsNotTheQueuesIsArchivedUnrun(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	ran := serve(t, q)
	for _, body := range []string{"not JSON", `{"job":"a","run":1,"step":"search"}`} {
		queued, err := q.client.Enqueue(asynq.NewTask("other", []byte(body)), asynq.Queue("page"))
		require.NoError(t, err)
		testkit.Until(t, "the task to be archived", func() bool {
			info, err := q.inspector.GetTaskInfo("page", queued.ID)
			return err == nil && info.State == asynq.TaskStateArchived
		})
	}
	assert.Empty(t, ran)
}
