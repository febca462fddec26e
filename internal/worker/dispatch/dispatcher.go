package dispatch

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/gate"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/quota"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/tasks/evidence"
)

// Config is how a worker pays for searches.
type Config struct {
	Client *search.Client
	// Provider is the name that the ledger records.
	Provider string
	// PerSecond and Daily hold for the whole fleet.
	PerSecond float64
	Daily     quota.Limits
}

// Dispatcher runs one worker's dispatches. Set its fields, then call Prepare, and Close at the end.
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
	shared := gate.Shared{Redis: r.State.Redis, Dir: r.State.Dir, Fingerprint: r.Client.Fingerprint()}
	if r.Provider == ledger.DemoProvider { // Each demo has a provider of its own.
		shared.Dir = nil
	}
	g.rates = gate.NewRates(shared, r.PerSecond)
	g.holdback = gate.NewHoldback(shared, r.Interval())
	g.breaker = gate.NewBreaker(r.State.Redis, r.State.Store, shared.Fingerprint)
	if err := g.breaker.Recall(ctx); err != nil {
		return err
	}
	g.daily = quota.Start(quota.Config{Limits: r.Daily, Store: r.State.Store, Ledger: r.State.Ledger, Blocks: r.State.Mode == state.Fleet}, time.Now())
	return nil
}

// Close gives back the room that the worker has set aside. No dispatch may be running.
func (r *Dispatcher) Close(ctx context.Context) { r.gates.daily.Close(ctx) }

// Unfit returns why this worker can send no search at all, or nil.
func (r *Dispatcher) Unfit() error { return r.gates.unfit }
