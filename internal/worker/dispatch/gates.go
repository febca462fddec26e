package dispatch

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/refleet/internal/state/gate"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

const (
	// passHolds is how long the gates' answer is taken to stay true.
	passHolds = 50 * time.Millisecond
	// bookAhead is how long before a job's last turn the worker's next job may book its own.
	bookAhead = time.Second
)

// gates are what a search must pass before it is marked.
type gates struct {
	// unfit is why this worker can send no search at all.
	unfit       error
	breaker     *gate.Breaker
	dailyCap    *ledger.Cap
	admit, pace *gate.Rate
	// booking lines up this worker's jobs for the rate limit. Its holder may book from nextBooking on.
	booking     *semaphore.Weighted
	nextBooking time.Time
}

// pass reports why the given searches must not be sent now. It may be asked again, at no cost to the cap.
func (d *dispatch) pass(ctx context.Context, searches ...string) error {
	g := &d.gates
	if g.unfit != nil {
		return g.unfit
	}
	d.passing.Lock()
	defer d.passing.Unlock()
	// A job that has begun to pay goes on, whatever the breaker says: what it has bought should not wait.
	if !d.begun.Load() {
		shaky, err := g.breaker.Admit(ctx, d.Job)
		if d.shaky.Store(shaky); err != nil {
			return err
		}
	}
	if g.dailyCap == nil {
		return nil
	}
	return g.dailyCap.Reserve(ctx, time.Now(), d.Job, searches)
}

// book takes turns at the rate limit. A worker's jobs line up and book only a little ahead, so a worker that dies takes
// few turns with it, and the jobs that it leaves behind, which skip the line, go before the backlog.
func (d *dispatch) book(ctx context.Context, count int) ([]time.Time, error) {
	g := &d.gates
	if d.Attempt > 0 {
		return g.admit.Book(ctx, count)
	}
	if err := g.booking.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer g.booking.Release(1)
	if err := step.SleepUntil(ctx, g.nextBooking); err != nil {
		return nil, err
	}
	turns, err := g.admit.Book(ctx, count)
	if err == nil {
		g.nextBooking = turns[count-1].Add(-bookAhead)
	}
	return turns, err
}

// report tells the breaker what a reply says of the provider. The next reply makes up for a report that is lost.
func (d *dispatch) report(ctx context.Context, reply search.Reply) {
	var err error
	switch breaker := d.gates.breaker; {
	case reply.Code == evidence.CodeAuth || reply.Code == evidence.CodeQuota:
		d.shaky.Store(false) // A sibling's good reply must not undo this.
		err = breaker.Refused(ctx, reply.Code)
	case !reply.Connected:
		err = breaker.Unreachable(ctx, reply.Code)
	case d.shaky.Swap(false):
		err = breaker.Clear(ctx)
	}
	if err != nil {
		d.Log.Warn().Err(err).Msg("the breaker missed a reply")
	}
}
