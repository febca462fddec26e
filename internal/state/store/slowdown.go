package store

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/minio/minio-go/v7"
)

// slowDownPatience is how long a call goes on for a store that is up and asks for fewer requests.
const slowDownPatience = 15 * time.Second

// unhurried repeats call, with growing pauses, while the store answers SlowDown. Any other fault is reported at once.
func unhurried(ctx context.Context, call func() error) error {
	pauses := backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: 2 * time.Second}
	for began := time.Now(); ; {
		err := call()
		answer := minio.ToErrorResponse(err)
		slowDown := strings.HasPrefix(answer.Code, "SlowDown") || answer.StatusCode == http.StatusTooManyRequests
		if !slowDown || time.Since(began) > slowDownPatience {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pauses.NextBackOff()):
		}
	}
}
