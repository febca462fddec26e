package queue

import (
	"context"
	"errors"
	"sync"
)

// seats is how many slow steps a pool keeps apart from its slots. Each holds a downloaded file.
const seats = 16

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
	if t.seated = t.seated || t.pool.bench.sit(t.Scope, false); !t.seated {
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

// bench counts a pool's seats.
type bench struct {
	mu      sync.Mutex
	taken   int
	byScope map[string]int
}

func (b *bench) hasSeat() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.taken < seats
}

// sit takes a seat. Spare ones are kept for scopes that have none, and for a step that was promised one.
func (b *bench) sit(scope string, promised bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !promised && b.taken >= seats && (b.byScope[scope] > 0 || b.taken >= 2*seats) {
		return false
	}
	b.taken++
	b.byScope[scope]++
	return true
}

func (b *bench) rise(scope string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.taken--
	if b.byScope[scope]--; b.byScope[scope] == 0 {
		delete(b.byScope, scope)
	}
}
