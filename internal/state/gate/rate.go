// Package gate decides when a search may go: within the provider's rate limit, and not while the provider is known to
// refuse. Both are shared by the whole fleet through Redis.
package gate

import (
	"context"
	"math"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
)

// Rate hands out turns so that no window of a second holds more searches than the limit. A token bucket would let
// twice its burst through such a window, and a search that the provider throttles is lost for good. Turns are booked
// ahead, so waiters are served in order and do not poll.
type Rate struct {
	redis  *redis.Client
	key    string
	turns  int
	window time.Duration
}

// Rates returns the two limiters that a search passes. It waits at admit while nothing is marked. Marking takes a
// varying time, so it passes pace just before it is sent; that holds it only when searches have bunched up.
func Rates(client *redis.Client, perSecond float64) (admit, pace *Rate) {
	turns := max(1, math.Floor(perSecond))
	rate := func(name string, margin float64) *Rate {
		window := time.Duration(margin * turns / perSecond * float64(time.Second))
		return &Rate{redis: client, key: live.RateKey(name), turns: int(turns), window: window}
	}
	return rate("admit", 1.1), rate("pace", 1.08)
}

// Interval returns the time that one turn takes of the rate.
func (r *Rate) Interval() time.Duration { return r.window / time.Duration(r.turns) }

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

// Book takes the next count turns, and returns their times.
func (r *Rate) Book(ctx context.Context, count int) ([]time.Time, error) {
	waits, err := book.Run(ctx, r.redis, []string{r.key}, r.turns, r.window.Milliseconds(), count).Int64Slice()
	turns, now := make([]time.Time, len(waits)), time.Now()
	for i, wait := range waits {
		turns[i] = now.Add(time.Duration(wait) * time.Millisecond)
	}
	return turns, queue.Fault(r.redis, err)
}
