// Package quota holds a fleet, and each of its scopes, to a number of searches a UTC day. It owes nothing to Redis.
//
// A day's room is given out in a log of numbered, create-only objects. To append, a process must have read all before,
// so the limits hold exactly. While they are far off, a worker sets aside a block of room and hands it out from memory.
// It closes the block with a list of what it spent, which frees the rest. The block of a worker that died is closed by
// the first to need its room, who asks the ledger what was spent.
//
//	quota/<day>/<number>      the log
//	quota/unlimited/<day>     that a process with no limit ran on that day
//	ledger/marks/limited      the first day on which this release kept a log
package quota

import (
	"context"
	"crypto/rand"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
)

// ErrSetAside says that the room which a job needs is in other processes' blocks. Asking again soon gets a firm answer.
var ErrSetAside = errors.New("the day's last room is set aside by another worker")

// Limits are searches in a UTC day. Nil is no limit.
type Limits struct{ Fleet, Scope *int }

func (l Limits) none() bool { return l == Limits{} }
func (l Limits) fleet() int { return orEndless(l.Fleet) }
func (l Limits) scope() int { return orEndless(l.Scope) }

func orEndless(limit *int) int {
	if limit == nil {
		return math.MaxInt32
	}
	return min(*limit, math.MaxInt32)
}

// Config is what a Cap works with.
type Config struct {
	Limits
	Store  store.Store
	Ledger *ledger.Ledger
	// Blocks lets it set room aside. That pays off for a process that lasts, on a store that is far away.
	Blocks bool
}

// Cap is one process's part in keeping the limits.
type Cap struct {
	Config
	holder string
	// lifetime is how long a block may be used, from just before it is written.
	lifetime time.Duration

	wake       chan struct{}
	stop       context.CancelFunc
	background sync.WaitGroup

	mu sync.Mutex
	// today is the latest day that was asked for, and tally its log. Only the keeper changes tally.
	today string
	tally *tally
	asks  []*ask
	// held are this process's open blocks, by number, and current the one that it hands out.
	held    map[int]*holding
	current *holding
	recount recount

	// noting guards noted, the last day on which a process with no limit has said so.
	noting sync.Mutex
	noted  string
}

// Need is some of a job's searches.
type Need struct {
	Plan, Scope string
	Searches    []string
}

// ask is a Need that waits for the keeper.
type ask struct {
	scope  string
	keys   []string
	answer chan error
}

// Start returns a cap that begins to read now's log. Close ends it.
func Start(config Config, now time.Time) *Cap { return start(config, now, blockLifetime) }

func start(config Config, now time.Time, lifetime time.Duration) *Cap {
	ctx, stop := context.WithCancel(context.Background())
	c := &Cap{Config: config, holder: rand.Text()[:12], lifetime: lifetime, wake: make(chan struct{}, 1), stop: stop, today: dayOf(now), tally: newTally("")}
	if !c.none() {
		c.background.Go(func() { c.keep(ctx) })
	}
	return c
}

// Holder is what this process must write in its ledger entries, so that they can be counted if it dies.
func (c *Cap) Holder() string { return c.holder }

// Reserve takes room on now's day for all of need, or for none with a CodeQuota error or ErrSetAside. A search that has
// room takes no more. Room in a block can be lost until the search is in the ledger, so its sender must then ask again.
func (c *Cap) Reserve(ctx context.Context, now time.Time, need Need) error {
	if c.none() {
		return c.noteUnlimited(ctx, dayOf(now))
	}
	a := &ask{scope: need.Scope, answer: make(chan error, 1)}
	for _, search := range need.Searches {
		a.keys = append(a.keys, ledger.Key(need.Plan, search))
	}
	c.mu.Lock()
	c.today = max(c.today, dayOf(now))
	if !c.grantAtOnce(a) {
		c.asks = append(c.asks, a)
		c.nudge()
	}
	c.mu.Unlock()
	select {
	case err := <-a.answer:
		return err
	case <-ctx.Done():
		c.mu.Lock()
		defer c.mu.Unlock()
		c.asks = slices.DeleteFunc(c.asks, func(other *ask) bool { return other == a })
		return ctx.Err()
	}
}

func (c *Cap) nudge() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// Close gives back what is left of this process's blocks. If the store does not let it, they are as a dead worker's.
func (c *Cap) Close(ctx context.Context) {
	c.stop()
	c.background.Wait()
	c.mu.Lock()
	c.current = nil
	c.mu.Unlock()
	for again := len(c.tally.open) > 0; again; {
		again, _ = c.append(ctx)
	}
}
