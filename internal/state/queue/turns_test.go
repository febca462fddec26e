package queue

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// running is a turn whose handler lasts until the test ends it.
type running struct {
	*Turn
	finish func()
}

// hand is a pool whose turns the test takes one by one.
type hand struct {
	*Pool
	t     *testing.T
	begun chan running
}

func byHand(t *testing.T, q *Queues, config PoolConfig) hand {
	t.Helper()
	h := hand{t: t, begun: make(chan running, 100)}
	config.Handle = func(turn *Turn) error {
		finished := make(chan struct{})
		h.begun <- running{turn, sync.OnceFunc(func() { close(finished) })}
		select {
		case <-finished:
		case <-t.Context().Done():
		}
		return nil
	}
	h.Pool = start(t, q, config)
	return h
}

func (h hand) next() running {
	h.t.Helper()
	return testkit.Await(h.t, h.begun, "a task to begin")
}

// jobs runs the next count tasks to their ends.
func (h hand) jobs(count int) (jobs []string) {
	h.t.Helper()
	for range count {
		turn := h.next()
		jobs = append(jobs, turn.Job)
		turn.finish()
	}
	return jobs
}

// add queues count tasks like model, whose jobs are named after its scope and numbered from 0.
func add(t *testing.T, q *Queues, count int, model Task) {
	t.Helper()
	for i := range count {
		task := model
		task.Payload = tasks.Payload{Job: model.Scope + strconv.Itoa(i), Run: 1, Step: model.Step, Attempt: model.Attempt}
		if task.Step == "" {
			task.Step = "page-1"
		}
		require.NoError(t, q.Enqueue(t.Context(), task))
	}
}

func searches(scope string, count int) Task {
	return Task{Payload: tasks.Payload{Step: tasks.Step(tasks.Search)}, Scope: scope, Searches: count}
}

func untilBacklog(t *testing.T, q *Queues, queue tasks.Queue, depth, deferred int) {
	t.Helper()
	testkit.Until(t, fmt.Sprintf("%d tasks to wait, %d of them deferred", depth, deferred), func() bool {
		backlog, err := q.Backlog(t.Context(), queue)
		return err == nil && backlog.Depth == depth && backlog.Deferred == deferred && q.redis.LLen(t.Context(), key(queue, "pending")).Val() == 0
	})
}

func untilWaiting(t *testing.T, q *Queues, task tasks.Payload, want evidence.Wait) {
	t.Helper()
	testkit.Until(t, "the task to wait for "+want.String(), func() bool {
		waits, err := q.Waits(t.Context(), []tasks.Payload{task})
		return err == nil && waits[task] == want
	})
}

func TestScopesTakeTurnsAndARedoneStepGoesAheadOfAll(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, 3*movesPerScript, Task{Scope: "a"})
	add(t, q, 2, Task{Scope: "b"})
	pool := byHand(t, q, PoolConfig{})
	assert.Equal(t, []string{"a0", "b0", "a1", "b1", "a2", "a3"}, pool.jobs(6))

	inHand := pool.next()
	add(t, q, 1, Task{Scope: "c"})
	require.NoError(t, q.Restore(t.Context(), page("redone")))
	untilWaiting(t, q, page("a9").Payload, evidence.Wait{Reason: evidence.WaitTurn, Queue: "page"})
	backlog, err := q.Backlog(t.Context(), tasks.Page)
	require.NoError(t, err)
	assert.Equal(t, 3*movesPerScript-5+2, backlog.Depth)
	assert.GreaterOrEqual(t, backlog.Age, noticeable)
	inHand.finish()
	assert.Equal(t, []string{"redone", "a5", "c0", "a6"}, pool.jobs(4))
}

func TestOneScopeAloneFillsEverySlotOfEveryWorker(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, 20, Task{Scope: "a"})
	for range 2 {
		pool := byHand(t, q, PoolConfig{Slots: 8})
		for range 8 {
			pool.next()
		}
	}
	untilBacklog(t, q, tasks.Page, 4, 0)
	assert.EqualValues(t, 1, q.redis.LLen(t.Context(), bellPrefix+"page").Val(), "an idle worker would sleep through the lanes' tasks")
}

func TestAScopeWithLessThanItsShareHasASpareSlot(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, 20, Task{Scope: "a"})
	pool := byHand(t, q, PoolConfig{Slots: 8})
	var batch []running
	for range 8 {
		batch = append(batch, pool.next())
	}
	add(t, q, 10, Task{Scope: "b"})
	scopes := func(count int) (scopes string) {
		for range count {
			scopes += pool.next().Scope
		}
		return scopes
	}
	assert.Equal(t, "bb", scopes(2), "none of the batch's steps has ended")

	batch[0].finish()
	batch[1].finish()
	assert.Equal(t, "bb", scopes(2))
	batch[2].finish()
	batch[3].finish()
	add(t, q, 1, Task{Scope: "c"})
	assert.Equal(t, "c", scopes(1), "equal shares leave the spare slots free")
}

func TestATurnCostsTheSameWhateverTheBacklog(t *testing.T) {
	t.Parallel()
	commands := func(backlog int) int {
		q, _, _ := setup(t)
		add(t, q, backlog, Task{Scope: "a"})
		pool := byHand(t, q, PoolConfig{})
		pool.jobs(1)
		inHand := pool.next()
		calls := func() (sum int) {
			stats := q.redis.Info(t.Context(), "commandstats").Val()
			// asynq's own timers use none of these.
			for _, match := range regexp.MustCompile(`cmdstat_(?:zpopmin|hmget|rpop|exists|sadd|lpush):calls=(\d+)`).FindAllStringSubmatch(stats, -1) {
				count, _ := strconv.Atoi(match[1])
				sum += count
			}
			return sum
		}
		before := calls()
		inHand.finish()
		pool.jobs(9)
		pool.next()
		return calls() - before
	}
	short := commands(20)
	assert.Positive(t, short)
	assert.Equal(t, short, commands(1000))
}

func TestAPacedQueueLetsAnotherScopeInNext(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, 50, searches("a", 3))
	pool := byHand(t, q, PoolConfig{Queue: tasks.Search, Slots: 8, Interval: time.Hour})
	first := pool.next()
	add(t, q, 1, searches("b", 1))
	untilBacklog(t, q, tasks.Search, 50, 0)
	untilWaiting(t, q, tasks.Payload{Job: "b0", Run: 1, Step: "search"}, evidence.Wait{Reason: evidence.WaitRate, Queue: "search"})
	require.Empty(t, pool.begun, "free slots take nothing that the pace has no room for")

	first.Refund(t.Context())
	assert.Equal(t, "b0", pool.next().Job)
}

func TestAHeldQueueSaysWhyAndGoesOnByItself(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	until := time.Now().Add(noticeable + 700*time.Millisecond)
	require.NoError(t, q.Hold(t.Context(), tasks.Search, until, evidence.WaitProvider))
	require.NoError(t, q.Hold(t.Context(), tasks.Search, time.Now(), evidence.WaitRate), "a shorter hold changes nothing")
	add(t, q, 1, searches("a", 1))
	assert.Equal(t, []string{"a0"}, byHand(t, q, PoolConfig{Queue: tasks.Search, Interval: time.Millisecond}).jobs(1))
	assert.False(t, time.Now().Before(until))

	require.NoError(t, q.Hold(t.Context(), tasks.Search, time.Now().Add(time.Hour), evidence.WaitProvider))
	add(t, q, 1, searches("b", 1))
	untilWaiting(t, q, tasks.Payload{Job: "b0", Run: 1, Step: "search"}, evidence.Wait{Reason: evidence.WaitProvider, Queue: "search"})
}

func TestATaskThatIsPutOffTakesNoSlotAndOutlivesItsWorker(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	due, first := time.Now().Add(time.Second), byHand(t, q, PoolConfig{})
	add(t, q, 1, Task{Scope: "later", Due: due})
	add(t, q, 1, Task{Scope: "now"})
	assert.Equal(t, []string{"now0"}, first.jobs(1))
	first.SetIntake(false)
	first.Close()

	assert.Equal(t, []string{"later0"}, byHand(t, q, PoolConfig{}).jobs(1))
	assert.False(t, time.Now().Before(due))
}

func TestAWorkerWhoseIntakeIsStoppedLeavesTasksToOthers(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, 3, Task{Scope: "a"})
	stopped := byHand(t, q, PoolConfig{})
	inHand := stopped.next()
	stopped.SetIntake(false)
	inHand.finish()
	assert.Equal(t, "a1", byHand(t, q, PoolConfig{}).next().Job)
	require.Empty(t, stopped.begun)
	stopped.SetIntake(true)
	assert.Equal(t, "a2", stopped.next().Job)
}

func TestSlowWorkGivesItsSlotBackAndWaitsInRedisForASeat(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, seats+1, Task{Scope: "a"})
	pool := byHand(t, q, PoolConfig{})
	var seated []running
	for range seats {
		seated = append(seated, pool.next())
		require.NoError(t, seated[len(seated)-1].StepAside())
	}
	tooMany := pool.next()
	require.ErrorIs(t, tooMany.StepAside(), ErrNoSeat)
	tooMany.finish()

	add(t, q, 1, Task{Scope: "slow", Slow: true})
	add(t, q, 1, Task{Scope: "b"})
	other := pool.next()
	require.Equal(t, "b0", other.Job)
	require.NoError(t, other.StepAside(), "a scope with no seat has a spare one")
	untilWaiting(t, q, page("slow0").Payload, evidence.Wait{Reason: evidence.WaitEngine, Queue: "page"})
	other.finish()
	seated[0].finish()
	promised := pool.next()
	assert.Equal(t, "slow0", promised.Job)
	assert.NoError(t, promised.StepAside())
}

func TestAnOperatorSeesTheLanesAndMayEmptyThem(t *testing.T) {
	t.Parallel()
	for name, empty := range map[string]func(*asynq.Inspector, string, string) (int, error){
		"deleted":  (*asynq.Inspector).DeleteAllAggregatingTasks,
		"archived": (*asynq.Inspector).ArchiveAllAggregatingTasks,
		"run":      (*asynq.Inspector).RunAllAggregatingTasks,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q, _, _ := setup(t)
			add(t, q, 3, Task{Scope: "a"})
			pool := byHand(t, q, PoolConfig{})
			inHand := pool.next()
			info, err := q.inspector.GetQueueInfo("page")
			require.NoError(t, err)
			assert.Equal(t, []int{3, 2}, []int{info.Size, info.Aggregating})
			listed, err := q.inspector.ListAggregatingTasks("page", "scope:a")
			require.NoError(t, err)
			assert.Len(t, listed, 2)

			emptied, err := empty(q.inspector, "page", "scope:a")
			require.NoError(t, err)
			require.Equal(t, 2, emptied)
			require.NoError(t, q.Restore(t.Context(), page("a1")))
			require.NoError(t, q.Restore(t.Context(), page("a2")))
			inHand.finish()
			assert.Equal(t, []string{"a1", "a2"}, slices.Sorted(slices.Values(pool.jobs(2))))
			untilBacklog(t, q, tasks.Page, 0, 0)
		})
	}
}

func TestAMixedFleetsBacklogStaysWhereEveryWorkerCanReachIt(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	q.SetMixed(true)
	add(t, q, 5, Task{Scope: "a"})
	add(t, q, 5, searches("a", 1))
	byHand(t, q, PoolConfig{}).next()
	byHand(t, q, PoolConfig{Queue: tasks.Search, Slots: 2, Interval: time.Hour}).next()
	for _, queue := range []tasks.Queue{tasks.Page, tasks.Search} {
		pending, err := q.inspector.ListPendingTasks(string(queue))
		require.NoError(t, err)
		assert.Len(t, pending, 4)
	}
}
