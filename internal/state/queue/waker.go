package queue

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/memory"
)

const (
	// blockFor bounds one wait, so that a connection that died in silence is noticed.
	blockFor = 2 * time.Second
	// restFor is the pause while Redis fails or the queue is paused. asynq would spin.
	restFor = 200 * time.Millisecond
)

// waker lets a pool with nothing to take wait without polling, so a hop costs a round trip and an idle worker almost
// nothing.
type waker struct {
	// blocking is the waker's own connections, which stop closes to end their waits.
	blocking *redis.Client
	woken    chan struct{}
	stopped  chan struct{}
}

// watched is a list whose having an element is worth waking for.
type watched struct {
	key      string
	watching atomic.Bool
}

func newWaker(connect Connect) *waker {
	return &waker{blocking: connect(2), woken: make(chan struct{}, 1), stopped: make(chan struct{})}
}

// await returns once one of the lists has an element, wake is called, or limit has passed. It may return sooner.
func (w *waker) await(limit time.Duration, lists ...*watched) {
	for _, list := range lists {
		if list.watching.CompareAndSwap(false, true) {
			go w.watch(list)
		}
	}
	select {
	case <-w.woken:
	case <-w.stopped:
	case <-time.After(limit):
	}
}

func (w *waker) watch(list *watched) {
	memory.GrowStack()
	// Moving the list's last element onto its own end changes nothing, and blocks until there is one.
	err := w.blocking.BLMove(context.Background(), list.key, list.key, "RIGHT", "RIGHT", blockFor).Err()
	if err != nil && !errors.Is(err, redis.Nil) {
		w.rest()
	}
	list.watching.Store(false)
	w.wake()
}

func (w *waker) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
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
