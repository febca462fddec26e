// Package queue carries steps over asynq. It is the only package that knows asynq's keys, which it needs for three
// things that asynq does not offer: waking at once, going ahead of a backlog, and a cheap look at a queue.
package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// taskTimeout only has to outlast any outage that a handler sits out. Handlers keep their own time limits.
const taskTimeout = 24 * time.Hour

// Queues is the four queues in one Redis.
type Queues struct {
	redis     *redis.Client
	options   redis.Options
	client    *asynq.Client
	inspector *asynq.Inspector
}

// New returns the queues behind client. options must be those that client was made from.
func New(client *redis.Client, options redis.Options) *Queues {
	return &Queues{
		redis: client, options: options,
		client: asynq.NewClientFromRedisClient(client), inspector: asynq.NewInspectorFromRedisClient(client),
	}
}

func key(queue tasks.Queue, name string) string { return "asynq:{" + string(queue) + "}:" + name }

// Fault gives a Redis error its code, and tells an operator which server it came from.
func Fault(client *redis.Client, err error) error {
	if err == nil {
		return nil
	}
	return evidence.Errorf(evidence.CodeHost, "Redis cannot be used").Because(fmt.Errorf("%s: %w", client.Options().Addr, err))
}

// Enqueue queues a step at the back, unless its task is there already.
func (q *Queues) Enqueue(ctx context.Context, payload tasks.Payload) error {
	_, err := q.enqueue(ctx, payload)
	return err
}

func (q *Queues) enqueue(ctx context.Context, payload tasks.Payload) (added bool, err error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return false, err
	}
	queue := payload.Step.Queue()
	_, err = q.client.EnqueueContext(ctx, asynq.NewTask(queue.TaskType(), body),
		asynq.Queue(string(queue)), asynq.TaskID(payload.ID()), asynq.Timeout(taskTimeout))
	if errors.Is(err, asynq.ErrTaskIDConflict) {
		return false, nil
	}
	return err == nil, Fault(q.redis, err)
}

// toFront moves task ARGV[1] to the end of the pending list KEYS[1] that asynq takes from.
var toFront = redis.NewScript(`
if redis.call('LREM', KEYS[1], 1, ARGV[1]) == 1 then redis.call('RPUSH', KEYS[1], ARGV[1]) end
return 0`)

// Restore makes sure that an overdue step has a task that will run. A new one goes ahead of the backlog, and one that
// an operator archived comes back.
func (q *Queues) Restore(ctx context.Context, payload tasks.Payload) error {
	queue := payload.Step.Queue()
	added, err := q.enqueue(ctx, payload)
	if err != nil {
		return err
	}
	if added {
		return Fault(q.redis, toFront.Run(ctx, q.redis, []string{key(queue, "pending")}, payload.ID()).Err())
	}
	if q.redis.HGet(ctx, key(queue, "t:"+payload.ID()), "state").Val() == asynq.TaskStateArchived.String() {
		return Fault(q.redis, q.inspector.RunTask(string(queue), payload.ID()))
	}
	return nil
}

// Active returns the tasks that workers, live or dead, have taken and not finished.
func (q *Queues) Active(ctx context.Context) ([]tasks.Payload, error) {
	var lists []*redis.StringSliceCmd
	_, err := q.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, queue := range tasks.Queues() {
			lists = append(lists, pipe.LRange(ctx, key(queue, "active"), 0, -1))
		}
		return nil
	})
	var active []tasks.Payload
	for _, list := range lists {
		for _, id := range list.Val() {
			if payload, ok := tasks.ParseID(id); ok {
				active = append(active, payload)
			}
		}
	}
	return active, Fault(q.redis, err)
}

// Backlog is the tasks that wait on one queue.
type Backlog struct {
	Depth int
	// Age is how long the next task has waited.
	Age    time.Duration
	Paused bool
}

// Backlog measures a queue in constant time.
func (q *Queues) Backlog(ctx context.Context, queue tasks.Queue) (Backlog, error) {
	depth, err := q.redis.LLen(ctx, key(queue, "pending")).Result()
	if err != nil {
		return Backlog{}, Fault(q.redis, err)
	}
	backlog := Backlog{Depth: int(depth), Paused: q.redis.Exists(ctx, key(queue, "paused")).Val() == 1}
	next := q.redis.LIndex(ctx, key(queue, "pending"), -1).Val()
	if since, err := q.redis.HGet(ctx, key(queue, "t:"+next), "pending_since").Int64(); err == nil {
		backlog.Age = max(time.Since(time.Unix(0, since)), 0)
	}
	return backlog, nil
}

// Paused returns the queues that an operator has paused.
func (q *Queues) Paused(ctx context.Context) ([]tasks.Queue, error) {
	var keys []string
	for _, queue := range tasks.Queues() {
		keys = append(keys, key(queue, "paused"))
	}
	marks, err := q.redis.MGet(ctx, keys...).Result()
	var paused []tasks.Queue
	for i, mark := range marks {
		if mark != nil {
			paused = append(paused, tasks.Queues()[i])
		}
	}
	return paused, Fault(q.redis, err)
}

// Announce lists the queues for asynqmon and asynq's inspector. asynq itself does so once per process, which a wipe
// of Redis undoes.
func (q *Queues) Announce(ctx context.Context) error {
	var names []string
	for _, queue := range tasks.Queues() {
		names = append(names, string(queue))
	}
	return Fault(q.redis, q.redis.SAdd(ctx, "asynq:queues", names).Err())
}
