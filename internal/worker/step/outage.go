package step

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

// Retrier sits out an outage of Redis or the store.
type Retrier struct {
	// Patience is how long to keep trying; zero is until the context ends.
	Patience time.Duration
	Log      zerolog.Logger
}

// IsOutage reports a fault of Redis or the store, which may pass.
func IsOutage(err error) bool {
	return evidence.CodeOf(err) == evidence.CodeHost && !errors.Is(err, store.ErrNewerFormat)
}

// Patiently calls call until it gives something other than an outage. call must be safe to repeat.
func Patiently[T any](ctx context.Context, r Retrier, call func(context.Context) (T, error)) (T, error) {
	value, err := call(ctx)
	if !IsOutage(err) {
		return value, err
	}
	if ctx.Err() == nil {
		r.Log.Warn().Err(err).Msg("trying again")
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = firstPause, longestPause
	for began := time.Now(); IsOutage(err) && (r.Patience == 0 || time.Since(began) < r.Patience); {
		if err := SleepUntil(ctx, time.Now().Add(pauses.NextBackOff())); err != nil {
			return value, err
		}
		value, err = call(ctx)
	}
	return value, err
}

// Do is Patiently for a call with no result.
func (r Retrier) Do(ctx context.Context, call func(context.Context) error) error {
	_, err := Patiently(ctx, r, func(ctx context.Context) (struct{}, error) { return struct{}{}, call(ctx) })
	return err
}

// SleepUntil returns early, with its error, if ctx ends.
func SleepUntil(ctx context.Context, at time.Time) error {
	if wait := time.Until(at); wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return ctx.Err()
}
