package dispatch

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/gate"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/tasks/evidence"
)

// Config is how a worker pays for searches.
type Config struct {
	Client *search.Client
	// Provider is the name that the ledger records.
	Provider string
	// PerSecond and DailyLimit hold for the whole fleet. A nil DailyLimit is none.
	PerSecond  float64
	DailyLimit *int
}

// Dispatcher runs one worker's dispatches. Set its fields, then call Prepare.
type Dispatcher struct {
	Config
	State *state.State
	Jobs  *lifecycle.Jobs
	// Sends ends when shutdown can wait no longer for searches in flight.
	Sends context.Context
	// Answered hears each reply.
	Answered func(search.Reply)
	// Stalled, if set, hears why a search has waited for the store for longer than its step's patience.
	Stalled func(cause error)

	gates gates
}

// Prepare fails only on an outage. A worker without a key, or with a store that cannot hold the ledger, still serves the
// jobs that need neither.
func (r *Dispatcher) Prepare(ctx context.Context) error {
	g := &r.gates
	g.unfit = r.Client.Ready()
	if err := store.CheckCreateOnly(ctx, r.State.Store); errors.Is(err, store.ErrOverwrites) {
		g.unfit = evidence.Errorf(evidence.CodeCheckpointRequired, "no search can be sent, because the store cannot hold a safe checkpoint").Because(err)
	} else if err != nil {
		return err
	}
	if r.DailyLimit != nil {
		g.dailyCap = r.State.Ledger.Cap(*r.DailyLimit)
	}
	g.admit, g.pace = gate.Rates(r.State.Redis, r.PerSecond)
	g.booking = semaphore.NewWeighted(1)
	g.breaker = gate.NewBreaker(r.State.Redis, r.State.Store, r.Client.Fingerprint())
	return g.breaker.Recall(ctx)
}

// Unfit returns why this worker can send no search at all, or nil.
func (r *Dispatcher) Unfit() error { return r.gates.unfit }
