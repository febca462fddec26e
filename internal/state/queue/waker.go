package queue

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
)

const (
	// blockFor bounds one wait, so that a connection that died in silence is noticed.
	blockFor = 2 * time.Second
	// restFor is the pause while Redis fails or the queue is paused. asynq would spin.
	restFor = 200 * time.Millisecond
)

// waker is the Redis client that an asynq server is given. asynq polls, and sleeps a second after finding nothing.
// The waker instead holds back that empty answer until the queue has a task, so a hop costs a round trip and an idle
// worker almost nothing.
type waker struct {
	*redis.Client
	pending, paused string
	// blocking is the waker's own connection, which stop closes to end a wait.
	blocking *redis.Client
	stopped  chan struct{}
	// woken says that the last dequeue followed a wake-up. Only asynq's one dequeuing goroutine touches it.
	woken bool
}

func newWaker(q *Queues, queue tasks.Queue) *waker {
	options := q.options
	options.PoolSize = 1
	return &waker{
		Client: q.redis, pending: key(queue, "pending"), paused: key(queue, "paused"),
		blocking: redis.NewClient(&options), stopped: make(chan struct{}),
	}
}

// EvalSha knows asynq's dequeue script by its keys.
func (w *waker) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	reply := w.Client.EvalSha(ctx, sha, keys, args...)
	if len(keys) != 4 || keys[0] != w.pending || keys[1] != w.paused {
		return reply
	}
	wasWoken := w.woken
	w.woken = false
	switch err := reply.Err(); {
	case err == nil || redis.HasErrorPrefix(err, "NOSCRIPT"):
	case !errors.Is(err, redis.Nil), wasWoken && w.Exists(ctx, w.paused).Val() == 1:
		w.rest()
	default:
		// Moving the list's last element onto its own end changes nothing, and blocks until there is one.
		err := w.blocking.BLMove(ctx, w.pending, w.pending, "RIGHT", "RIGHT", blockFor).Err()
		if w.woken = err == nil; err != nil && !errors.Is(err, redis.Nil) {
			w.rest()
		}
	}
	return reply
}

func (w *waker) rest() {
	select {
	case <-w.stopped:
	case <-time.After(restFor):
	}
}

func (w *waker) stop() {
	if w.blocking.Close() == nil {
		close(w.stopped)
	}
}
