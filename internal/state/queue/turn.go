package queue

import (
	"context"
	"errors"
	"sync"
	"time"
)

// ErrNoSeat says that a step should be put off as a Task that is Slow. It will have a seat when it next runs.
var ErrNoSeat = errors.New("all seats for slow work are taken")

// Turn is one run of a task, with what it holds: a slot or a seat, places at sites, and a share of the pace.
type Turn struct {
	Task
	id   string
	pool *Pool
	// giveSlotBack lets asynq count the task as done. The handler goes on, and its lease still covers the step.
	giveSlotBack func()
	slotGiven    chan struct{}
	// unclaimed gives back what the turn holds if no handler begins it.
	unclaimed *time.Timer

	mu           sync.Mutex
	begun, ended bool
	seated       bool
	places       []*place
	// visited is the sites at which it has had a place, and guests how many places it has asked for itself.
	visited []string
	guests  int
}

// begin reports whether the caller is the first to run the turn.
func (t *Turn) begin() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	first := !t.begun
	t.begun = true
	return first
}

// end reports whether the turn had a seat.
func (t *Turn) end() (seated bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = true
	return t.seated
}

// StepAside swaps the turn's slot for a seat, so that slow work keeps no quick work waiting.
func (t *Turn) StepAside() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seated = t.seated || t.pool.seats.enter(t.Scope, false); !t.seated {
		return ErrNoSeat
	}
	t.giveSlotBack()
	return nil
}

// Refund gives back the turn's share of its queue's pace, if it has sent no search. A refund that is lost only leaves
// that share unused.
func (t *Turn) Refund(ctx context.Context) {
	p := t.pool
	if share := int64(t.Searches) * p.Interval.Microseconds(); share > 0 {
		p.redis.HIncrBy(ctx, pacePrefix+string(p.Queue), "paid_until", -share)
		p.waker.wake()
	}
}
