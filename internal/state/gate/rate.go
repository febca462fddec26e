// Package gate decides when a search may go: within the provider's rate limit, not while the provider is busy, and not
// while it is known to refuse. Each gate is shared by the whole fleet.
package gate

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
)

// Rate hands out turns so that no window of a second holds more searches than the limit. A token bucket would let
// twice its burst through such a window, and a search that the provider throttles is lost for good. Turns are booked
// ahead, so waiters are served in order and do not poll.
type Rate struct {
	booked *note[booked]
	turns  int
	window time.Duration
}

// Rates are the limiters that a search passes.
type Rates struct {
	// Admit is where it waits while nothing is marked.
	Admit *Rate
	// Dial spreads out again the searches that a stalled store has bunched up, so that no connection idles for long.
	Dial *Rate
	// Write has the last word, once the connection stands: marking and connecting take a varying time.
	Write *Rate

	eased *note[booked]
}

// NewRates returns the limiters for a number of searches a second.
func NewRates(shared Shared, perSecond float64) Rates {
	turns := max(1, math.Floor(perSecond))
	rate := func(name string, margin float64) *Rate {
		window := time.Duration(margin * turns / perSecond * float64(time.Second))
		return &Rate{booked: &note[booked]{Shared: shared, name: name}, turns: int(turns), window: window}
	}
	return Rates{Admit: rate("admit", 1.1), Dial: rate("dial", 1.1), Write: rate("pace", 1.08), eased: &note[booked]{Shared: shared, name: "eased"}}
}

// Spaced returns Admit, or a stricter limiter if searches must be further apart than that keeps them.
func (r Rates) Spaced(gap time.Duration) *Rate {
	if gap <= r.Admit.Interval() {
		return r.Admit
	}
	return &Rate{booked: r.eased, turns: 1, window: gap}
}

// Interval returns the time that one turn takes of the rate.
func (r *Rate) Interval() time.Duration { return r.window / time.Duration(r.turns) }

// Book takes the next count turns, and returns their times.
func (r *Rate) Book(ctx context.Context, count int) ([]time.Time, error) {
	book := r.bookInRedis
	if r.booked.Dir != nil {
		book = r.bookInFolder
	}
	waits, err := book(ctx, count)
	turns, now := make([]time.Time, len(waits)), time.Now()
	for i, wait := range waits {
		turns[i] = now.Add(time.Duration(wait) * time.Millisecond)
	}
	return turns, err
}

// book appends ARGV[3] turns to the list KEYS[1] of the last ARGV[1] turns' times, each at least ARGV[2] ms after the
// oldest. It returns the wait for each, in ms. Running it twice only wastes turns.
var book = redis.NewScript(`
local time = redis.call('TIME')
local now, waits = time[1] * 1000 + math.floor(time[2] / 1000), {}
for i = 1, tonumber(ARGV[3]) do
  local oldest = redis.call('LINDEX', KEYS[1], ARGV[1] - 1)
  waits[i] = oldest and math.max(0, oldest + ARGV[2] - now) or 0
  redis.call('LPUSH', KEYS[1], now + waits[i])
end
redis.call('LTRIM', KEYS[1], 0, ARGV[1] - 1)
redis.call('PEXPIRE', KEYS[1], waits[#waits] + ARGV[2])
return waits`)

// bookInRedis is a script, where a note would have every search of a fleet race for one key.
func (r *Rate) bookInRedis(ctx context.Context, count int) ([]int64, error) {
	client := r.booked.Redis
	waits, err := book.Run(ctx, client, []string{live.RateKey(r.booked.name)}, r.turns, r.window.Milliseconds(), count).Int64Slice()
	return waits, queue.Fault(client, err)
}

// booked is a folder's latest turns, oldest first, and when they were written. All are in Unix ms.
type booked struct {
	At    int64   `json:"at"`
	Turns []int64 `json:"turns"`
}

func (r *Rate) bookInFolder(ctx context.Context, count int) (waits []int64, err error) {
	err = r.booked.change(ctx, func(b *booked, at time.Time) bool {
		now, window := at.UnixMilli(), r.window.Milliseconds()
		clockSetBack := now < b.At
		b.At, b.Turns = now, slices.DeleteFunc(b.Turns, func(turn int64) bool { return clockSetBack || turn+window <= now })
		for range count {
			turn := now
			if oldest := len(b.Turns) - r.turns; oldest >= 0 {
				turn = max(now, b.Turns[oldest]+window)
			}
			b.Turns, waits = append(b.Turns, turn), append(waits, turn-now)
		}
		return true
	})
	return waits, err
}
