package dispatch

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/state/gate"
	"example.com/refleet/internal/state/quota"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const (
	// passHolds is how long the gates' answer is taken to stay true.
	passHolds = 50 * time.Millisecond
	// holdSlice is the longest that jobs are held back before one looks again, so that a new key takes effect soon.
	holdSlice = 5 * time.Second
	// roomPoll is how soon a job asks again for room that another worker has set aside.
	roomPoll = 250 * time.Millisecond
)

// gates are what a search must pass before it is marked.
type gates struct {
	// unfit is why this worker can send no search at all.
	unfit    error
	holdback *gate.Holdback
	breaker  *gate.Breaker
	daily    *quota.Cap
	rates    gate.Rates
}

// pass reports why the given searches must not be sent now, and otherwise on what terms they may. It may be asked
// again, at no cost to the daily limits.
func (d *dispatch) pass(ctx context.Context, mayTry bool, searches ...string) (gate.Leave, error) {
	g := &d.gates
	if g.unfit != nil {
		return gate.Leave{}, g.unfit
	}
	d.passing.Lock()
	defer d.passing.Unlock()
	leave, err := g.holdback.Admit(ctx, d.Job, mayTry)
	if err != nil {
		return leave, d.waitFor(ctx, err)
	}
	d.tried = d.tried || leave.Trial
	// A job that has begun to pay goes on, whatever the breaker says: what it has bought should not wait.
	if !d.begun.Load() {
		shaky, err := g.breaker.Admit(ctx, d.Job)
		if d.shaky.Store(shaky); err != nil {
			return leave, d.waitFor(ctx, err)
		}
	}
	return leave, d.waitFor(ctx, d.reserve(ctx, searches...))
}

func (d *dispatch) reserve(ctx context.Context, searches ...string) error {
	return d.gates.daily.Reserve(ctx, time.Now(), quota.Need{Plan: d.Job, Scope: d.submission.Request.Scope, Searches: searches})
}

// waitFor turns a gate's "not yet" into a wait without a slot.
func (d *dispatch) waitFor(ctx context.Context, err error) error {
	if held, is := errors.AsType[gate.Held](err); is {
		return step.NotBefore{Time: d.holdQueue(ctx, held.Until, evidence.WaitProvider), Wait: evidence.Wait{Reason: evidence.WaitProvider}}
	}
	if errors.Is(err, quota.ErrSetAside) {
		return step.NotBefore{Time: time.Now().Add(roomPoll), Wait: evidence.Wait{Reason: evidence.WaitDailyRoom}}
	}
	return err
}

// holdQueue keeps the backlog in Redis, and returns until when. If that fails, each job finds the gate shut for itself.
func (d *dispatch) holdQueue(ctx context.Context, until time.Time, reason evidence.WaitReason) time.Time {
	until = time.Now().Add(min(time.Until(until), holdSlice))
	_ = d.State.Queues.Hold(ctx, tasks.Search, until, reason)
	return until
}
