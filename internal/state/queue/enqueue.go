package queue

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
)

// taskTimeout only has to outlast any outage that a handler sits out. Handlers keep their own time limits.
const taskTimeout = 24 * time.Hour

var enqueueScript = script("enqueue")

// Task is a step with what decides when it may start.
type Task struct {
	tasks.Payload
	Scope string
	// Site is the host at which it needs a place, if any.
	Site string
	// Searches is how much it takes of its queue's pace.
	Searches int
	// Slow says that it is known to need a seat: see Turn.StepAside.
	Slow bool
	// Due, by Redis's clock, is set for a step that was put off. It then goes first among its scope's.
	Due time.Time

	ahead bool
}

// Enqueue queues a step behind the others of its scope, unless its task is there already.
func (q *Queues) Enqueue(ctx context.Context, task Task) error {
	_, err := q.enqueue(ctx, task)
	return err
}

// Restore makes sure that an overdue step has a task that will run. A new one goes ahead of every scope's backlog, and
// one that an operator archived comes back.
func (q *Queues) Restore(ctx context.Context, task Task) error {
	queue := task.Step.Queue()
	task.ahead = true
	if added, err := q.enqueue(ctx, task); added || err != nil {
		return err
	}
	if q.redis.HGet(ctx, key(queue, "t:"+task.ID()), "state").Val() == asynq.TaskStateArchived.String() {
		return Fault(q.redis, q.inspector.RunTask(string(queue), task.ID()))
	}
	return nil
}

// Withdraw takes a task that is no longer wanted out of its queue, if it can. One that stays does nothing when it is run.
func (q *Queues) Withdraw(task tasks.Payload) {
	_ = q.inspector.DeleteTask(string(task.Step.Queue()), task.ID())
}

// PausedKey returns the key that exists while a queue is paused.
func PausedKey(queue tasks.Queue) string { return key(queue, "paused") }

func (q *Queues) enqueue(ctx context.Context, task Task) (added bool, err error) {
	body, err := json.Marshal(task.Payload)
	if err != nil {
		return false, err
	}
	queue := task.Step.Queue()
	_, err = q.client.EnqueueContext(context.WithValue(ctx, taskKey{}, task), asynq.NewTask(queue.TaskType(), body),
		asynq.Queue(string(queue)), asynq.TaskID(task.ID()), asynq.Timeout(taskTimeout))
	if errors.Is(err, asynq.ErrTaskIDConflict) {
		return false, nil
	}
	return err == nil, Fault(q.redis, err)
}

type taskKey struct{}

// labeller is the Redis client that asynq's client is given. It writes a Task's fields with its message, in one script.
type labeller struct{ *redis.Client }

func (l labeller) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	task, ours := ctx.Value(taskKey{}).(Task)
	if !ours {
		return l.Client.EvalSha(ctx, sha, keys, args...)
	}
	var due int64
	var rank string
	if !task.Due.IsZero() {
		due, rank = task.Due.UnixMicro(), "back"
	}
	if task.ahead {
		rank = "ahead"
	}
	return enqueueScript.Run(ctx, l.Client, keys, append(args, task.Scope, task.Site, task.Searches, task.Slow, due, rank)...)
}
