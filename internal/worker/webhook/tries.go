package webhook

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

// run posts until it is told to stop and nothing is due, or until ctx ends. It leaves no post open.
func (c *Courier) run(ctx context.Context) {
	for stop := c.stopPosting; ctx.Err() == nil; {
		pause := c.visit(ctx)
		if stop == nil && len(c.open) == 0 {
			return
		}
		select {
		case tried := <-c.tries:
			c.note(tried)
		case <-stop:
			stop = nil
		case <-c.woken:
		case <-time.After(pause):
		case <-ctx.Done():
		}
		for len(c.tries) > 0 {
			c.note(<-c.tries)
		}
	}
	for len(c.open) > 0 {
		c.note(<-c.tries)
	}
}

// visit reports to the outbox, begins to post what is due there, and returns when to visit again.
func (c *Courier) visit(ctx context.Context) time.Duration {
	pause, room := c.Lifetime/8, slots-len(c.open)
	if held := time.Until(c.heldUntil); held > 0 {
		pause, room = min(pause, held), 0
	}
	for end := range c.open {
		c.due[end] = c.Lifetime
	}
	found, err := c.Outbox.Visit(ctx, c.due, room)
	if err != nil { // The heartbeat says so.
		return pause
	}
	clear(c.due)
	c.metrics.observe(found)
	for _, end := range found.Taken {
		if !c.open[end] { // Redis may have lost that it was taken.
			c.open[end] = true
			go func() { c.tries <- c.try(ctx, end, found.Traces[end]) }()
		}
	}
	if next := found.Next.Sub(found.Now); next > 0 {
		return min(pause, next)
	}
	return pause
}

func (c *Courier) try(ctx context.Context, end live.End, job tracing.Parent) try {
	span := c.Tracer.Request(job, "webhook")
	defer span.End(nil)
	span.Set(tracing.Job, end.Job)
	span.Set(tracing.State, string(end.State))
	hold, err := c.Endpoint.post(ctx, c.client, end, span)
	if err != nil {
		span.Fail(evidence.CodeTransport)
	}
	return try{end, hold, err}
}

// note decides what becomes of an end that has been tried. It logs the first failure of each spell.
func (c *Courier) note(tried try) {
	delete(c.open, tried.end)
	age := time.Since(time.UnixMilli(tried.end.At))
	switch {
	case tried.err == nil:
		c.due[tried.end] = live.Settled
		c.metrics.delivered.Inc()
	case errors.Is(tried.err, context.Canceled): // This worker is stopping.
		c.due[tried.end] = 0
		return
	case age > lifecycle.PostingPatience:
		c.due[tried.end] = live.Settled
		c.metrics.abandoned.Inc()
		c.Log.Error().Str("job", tried.end.Job).Err(tried.err).Msg("gave up a job's webhook")
	default:
		c.due[tried.end] = max(delayAfter(age), tried.hold)
		c.metrics.failed.Inc()
		if !c.failing {
			c.Log.Warn().Str("job", tried.end.Job).Err(tried.err).Msg("the webhook is failing")
		}
	}
	c.failing = tried.err != nil
	if until := time.Now().Add(tried.hold); until.After(c.heldUntil) {
		c.heldUntil = until
	}
}

// delayAfter doubles an end's age with each try, so Redis need not count them. The jitter parts ends that failed together.
func delayAfter(age time.Duration) time.Duration {
	delay := min(max(age, shortestDelay), longestDelay)
	return delay - rand.N(delay/4)
}
