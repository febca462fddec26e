// Package webhook posts the end of each job to the operator's endpoint, by Standard Webhooks. It works beside the
// stages and shares no slot with them, so no job waits for a receiver. docs/webhooks.md is its manual.
package webhook

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/tracing"
)

const (
	// slots is how many posts one worker has open at once.
	slots = 16
	// An end is tried again after as long as it has waited already, within these bounds.
	shortestDelay, longestDelay = time.Second, 10 * time.Minute
	// closeGrace is how long a worker that stops goes on posting what is due.
	closeGrace = 2 * time.Second
)

// Config is what a courier works with.
type Config struct {
	Endpoint Endpoint
	// Outbox is closed with the courier.
	Outbox *lifecycle.Outbox
	// Lifetime is the fleet's: an end goes to another worker when its own has been silent for that long.
	Lifetime time.Duration
	Metrics  prometheus.Registerer
	Log      zerolog.Logger
	Tracer   tracing.Tracer
}

// Courier is one worker's share of the posting. A nil one does nothing.
type Courier struct {
	Config
	client  *http.Client
	metrics metrics
	woken   chan struct{}
	tries   chan try
	// Closing stops the keeping, then posts what is due. cutOff ends whatever has outlasted its grace.
	stopKeeping, stopPosting chan struct{}
	keeping, posting         sync.WaitGroup
	cutOff                   context.CancelFunc

	// The rest belongs to run. open has the ends that are being posted, and due what Redis has yet to be told.
	open      map[live.End]bool
	due       map[live.End]time.Duration
	heldUntil time.Time
	failing   bool
}

// try is how one post went.
type try struct {
	end  live.End
	hold time.Duration
	err  error
}

// Start begins to post.
func Start(config Config) *Courier {
	c := &Courier{
		Config: config, client: config.Endpoint.client(), metrics: newMetrics(config.Metrics),
		woken: make(chan struct{}, 1), tries: make(chan try, slots), stopKeeping: make(chan struct{}), stopPosting: make(chan struct{}),
		open: map[live.End]bool{}, due: map[live.End]time.Duration{},
	}
	var ctx context.Context
	ctx, c.cutOff = context.WithCancel(context.Background())
	c.keeping.Go(func() { c.keep(ctx) })
	c.posting.Go(func() { c.run(ctx) })
	return c
}

// Wake says that a job has just ended. Without it, the end is found within an eighth of the Lifetime.
func (c *Courier) Wake() {
	if c == nil {
		return
	}
	select {
	case c.woken <- struct{}{}:
	default:
	}
}

// Close posts what is due, briefly, and leaves the rest to another worker or a later one.
func (c *Courier) Close() {
	if c == nil {
		return
	}
	defer c.client.CloseIdleConnections()
	defer c.cutOff()
	defer time.AfterFunc(closeGrace, c.cutOff).Stop()
	close(c.stopKeeping)
	c.keeping.Wait()
	close(c.stopPosting)
	c.posting.Wait()

	ctx, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	_, _ = c.Outbox.Visit(ctx, c.due, 0) // Otherwise they are due when their Lifetime is over.
	if err := c.Outbox.Close(ctx); err != nil {
		c.Log.Warn().Err(err).Msg("could not close the webhook's outbox")
	}
}

// keep runs apart from the posting, which must not wait for a walk over the store.
func (c *Courier) keep(ctx context.Context) {
	for failing := false; ; {
		restored, err := c.Outbox.Keep(ctx)
		if restored > 0 {
			c.Log.Warn().Int("jobs", restored).Msg("found ends in the store that the webhook may have missed")
			c.Wake()
		}
		if err != nil && !failing && ctx.Err() == nil {
			c.Log.Warn().Err(err).Msg("keeping the webhook's outbox is failing")
		}
		failing = err != nil
		select {
		case <-c.stopKeeping:
			return
		case <-time.After(c.Lifetime / 2):
		}
	}
}
