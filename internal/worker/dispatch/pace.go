package dispatch

import (
	"context"
	"time"

	"example.com/refleet/internal/state/gate"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

const (
	// bookAhead is how long before the last turn that is booked the queue may let in another job. A worker that dies
	// therefore takes few turns with it.
	bookAhead = time.Second
	// paceTimeout is how long a search that is already in the ledger waits for Redis before it goes unpaced.
	paceTimeout = time.Second
	// lateBy is how far behind its turn a search must be to count as held up by the store.
	lateBy = time.Second
)

// Interval returns the time that each search takes of the fleet's rate. The search queue is paced by it.
func (r *Dispatcher) Interval() time.Duration { return r.gates.rates.Admit.Interval() }

// book takes turns at the rate limit. The queue lets jobs in at that rate, but knows neither of other processes on a
// folder nor that the fleet has slowed down, so it is told when the turns have run ahead.
func (d *dispatch) book(ctx context.Context, count int) ([]time.Time, error) {
	turns, err := d.gates.rates.Spaced(d.leave.Gap).Book(ctx, count)
	if err == nil && time.Until(turns[0]) > bookAhead*3/2 {
		d.holdQueue(ctx, turns[0].Add(-bookAhead), evidence.WaitRate)
	}
	return turns, err
}

// pace waits for a turn, for a search that is in the ledger and must go whatever happens.
func pace(ctx context.Context, rate *gate.Rate) {
	brief, cancel := context.WithTimeout(ctx, paceTimeout)
	defer cancel()
	if turns, err := rate.Book(brief, 1); err == nil {
		_ = step.SleepUntil(ctx, turns[0])
	}
}
