package worker

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = time.Second
)

// retrier sits out an outage of Redis or the store.
type retrier struct {
	// patience is how long to keep trying; zero is until the context ends.
	patience time.Duration
	log      zerolog.Logger
}

func (w *Worker) retrier(log zerolog.Logger) retrier { return retrier{patience: w.Patience, log: log} }

func isOutage(err error) bool {
	return evidence.CodeOf(err) == evidence.CodeHost && !errors.Is(err, store.ErrNewerFormat)
}

// patiently calls call until it gives something other than an outage. call must be safe to repeat.
func patiently[T any](ctx context.Context, r retrier, call func(context.Context) (T, error)) (T, error) {
	value, err := call(ctx)
	if !isOutage(err) {
		return value, err
	}
	if ctx.Err() == nil {
		r.log.Warn().Err(err).Msg("trying again")
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = firstPause, longestPause
	for began := time.Now(); isOutage(err) && (r.patience == 0 || time.Since(began) < r.patience); {
		if err := sleepUntil(ctx, time.Now().Add(pauses.NextBackOff())); err != nil {
			return value, err
		}
		value, err = call(ctx)
	}
	return value, err
}

func (r retrier) do(ctx context.Context, call func(context.Context) error) error {
	_, err := patiently(ctx, r, func(ctx context.Context) (struct{}, error) { return struct{}{}, call(ctx) })
	return err
}

func sleepUntil(ctx context.Context, at time.Time) error {
	if wait := time.Until(at); wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return ctx.Err()
}
