package queue

import (
	"context"
	"errors"
	"slices"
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

// Enqueue queues each step behind the others of its scope, unless its task is there already. It is one round trip.
func (q *Queues) Enqueue(ctx context.Context, steps ...Task) error {
	_, err := q.enqueue(ctx, steps)
	return err
}

// Restore makes sure that each overdue step has a task that will run. A new one goes ahead of every scope's backlog, and
// one that an operator archived comes back.
func (q *Queues) Restore(ctx context.Context, steps ...Task) error {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].ahead = true
	}
	archived, err := q.enqueue(ctx, steps)
	for _, i := range archived {
		err = errors.Join(err, Fault(q.redis, q.inspector.RunTask(string(steps[i].Step.Queue()), steps[i].ID())))
	}
	return err
}

// Withdraw takes a task that is no longer wanted out of its queue, if it can. One that stays does nothing when it is run.
func (q *Queues) Withdraw(task tasks.Payload) {
	_ = q.inspector.DeleteTask(string(task.Step.Queue()), task.ID())
}

// PausedKey returns the key that exists while a queue is paused.
func PausedKey(queue tasks.Queue) string { return key(queue, "paused") }

// enqueue returns the indexes of the steps whose tasks were there already, and archived.
func (q *Queues) enqueue(ctx context.Context, steps []Task) (archived []int64, err error) {
	if len(steps) == 0 {
		return nil, nil
	}
	var call scriptCall
	collecting := context.WithValue(ctx, scriptCallKey{}, &call)
	for _, task := range steps {
		body, err := json.Marshal(task.Payload)
		if err != nil {
			return nil, err
		}
		queue := task.Step.Queue()
		_, err = q.client.EnqueueContext(collecting, asynq.NewTask(queue.TaskType(), body),
			asynq.Queue(string(queue)), asynq.TaskID(task.ID()), asynq.Timeout(taskTimeout))
		if err != nil {
			return nil, Fault(q.redis, err)
		}
		call.args = append(call.args, task.labels()...)
	}
	archived, err = enqueueScript.Run(ctx, q.redis, call.keys, call.args...).Int64Slice()
	return archived, Fault(q.redis, err)
}

// labels returns what lua/enqueue.lua stores beside asynq's message.
func (t Task) labels() []any {
	var due int64
	var rank string
	if !t.Due.IsZero() {
		due, rank = t.Due.UnixMicro(), "back"
	}
	if t.ahead {
		rank = "ahead"
	}
	return []any{t.Scope, t.Site, t.Searches, t.Slow, due, rank}
}

type scriptCallKey struct{}

// collect stands in for Redis before asynq's client. asynq encodes each task, and collect keeps what it would have sent,
// so that one script writes several tasks with their labels.
func collect(ctx context.Context, call scriptCall, reply *redis.Cmd) bool {
	all, collecting := ctx.Value(scriptCallKey{}).(*scriptCall)
	if collecting {
		all.keys, all.args = append(all.keys, call.keys...), append(all.args, call.args...)
		reply.SetVal(int64(1))
	}
	return collecting
}
