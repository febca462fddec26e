package fetch

import (
	"context"
	"sync"
	"time"
)

// tick is the step in which a countdown runs.
const tick = 500 * time.Millisecond

// countdown is a time limit that a starved process cannot blame on a server: each tick counts for its own length,
// however late it comes.
type countdown struct {
	mu      sync.Mutex
	left    time.Duration
	since   time.Time
	timer   *time.Timer
	stopped bool
}

// withCountdown is [context.WithTimeout] on a countdown, with errTimeout as the cause.
func withCountdown(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	clock := startCountdown(limit, cancel)
	return ctx, func() {
		clock.stop()
		cancel(nil)
	}
}

// startCountdown calls cancel with errTimeout once limit has passed.
func startCountdown(limit time.Duration, cancel context.CancelCauseFunc) *countdown {
	c := &countdown{left: limit, since: time.Now()}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer = time.AfterFunc(min(limit, tick), func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.stopped {
			return
		}
		if c.left -= min(c.left, tick); c.left <= 0 {
			cancel(errTimeout)
			return
		}
		c.since = time.Now()
		c.timer.Reset(min(c.left, tick))
	})
	return c
}

// stop ends the countdown, and returns the time that was left.
func (c *countdown) stop() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
	c.timer.Stop()
	return max(c.left-min(time.Since(c.since), tick), 0)
}
