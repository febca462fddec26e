// Package live keeps jobs in flight in Redis: their records, leases, step results and checkpoints, the events that
// announce them, and the fleet's members. It never touches the store, and nothing in it is needed to pay at most once or
// to serve evidence. Each change is one script or transaction; internal/lifecycle decides which to make.
package live

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/queue"
)

const (
	// DefaultLifetime is how long a worker may be silent before it counts as dead. It beats four times in that span.
	DefaultLifetime = 8 * time.Second
	// Retention is how long a job that has ended stays in Redis. A doubtful one stays until it is retried.
	Retention = 7 * 24 * time.Hour
)

// Jobs is the jobs in one Redis.
type Jobs struct {
	// Lifetime is DefaultLifetime outside tests. It must be the same in all of a fleet, and set before first use.
	Lifetime time.Duration

	redis  *redis.Client
	queues *queue.Queues
	events *events
}

// New returns the jobs in client's Redis.
func New(client *redis.Client, queues *queue.Queues) *Jobs {
	return &Jobs{Lifetime: DefaultLifetime, redis: client, queues: queues, events: newEvents(client)}
}

// Close ends the subscriptions.
func (j *Jobs) Close() { j.events.close() }

// briefly bounds a read that someone waits for to the time of its two tries, however long the line for a connection.
func (j *Jobs) briefly(ctx context.Context) (context.Context, context.CancelFunc) {
	if timeout := j.redis.Options().ReadTimeout; timeout > 0 {
		return context.WithTimeout(ctx, 2*timeout+timeout/8)
	}
	return ctx, func() {}
}
