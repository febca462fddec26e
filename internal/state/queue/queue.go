// Package queue carries steps over asynq, and decides which starts next: scopes take turns, each site has a limit, and
// a step that must wait does so in Redis, without a slot. It is the only package that knows asynq's keys.
package queue

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var holdScript = script("lanes", "hold")

// Queues is the queues in one Redis.
type Queues struct {
	redis     *redis.Client
	connect   Connect
	client    *asynq.Client
	inspector *asynq.Inspector
	mixed     atomic.Bool
}

// New returns the queues behind client. connect must lead to the same Redis.
func New(client *redis.Client, connect Connect) *Queues {
	return &Queues{
		redis: client, connect: connect,
		client: asynq.NewClientFromRedisClient(intercepted(client, collect)), inspector: asynq.NewInspectorFromRedisClient(client),
	}
}

// Fault gives a Redis error its code, and tells an operator which server it came from.
func Fault(client *redis.Client, err error) error {
	if err == nil || evidence.CodeOf(err) == evidence.CodeForbidden { // The second is from a sealed state.
		return err
	}
	return evidence.Errorf(evidence.CodeHost, "Redis cannot be used").Because(fmt.Errorf("%s: %w", Server(client), err))
}

// SetMixed says whether the fleet has workers that know nothing of lanes. The backlog then stays first in, first out,
// where they can reach it.
func (q *Queues) SetMixed(mixed bool) { q.mixed.Store(mixed) }

// Hold starts none of a paced queue's tasks until the given time, but for those that are redone. Their jobs give reason.
func (q *Queues) Hold(ctx context.Context, queue tasks.Queue, until time.Time, reason evidence.WaitReason) error {
	return Fault(q.redis, holdScript.Run(ctx, q.redis, nil, string(queue), time.Until(until).Microseconds(), string(reason)).Err())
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

// Paused returns the queues that an operator has paused.
func (q *Queues) Paused(ctx context.Context) ([]tasks.Queue, error) {
	var keys []string
	for _, queue := range tasks.Queues() {
		keys = append(keys, PausedKey(queue))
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
