//go:build unix

package faults

import (
	"net/http"
	"sync"
	"time"

	"example.com/refleet/internal/testkit/fakeweb"
)

// burstLength outlasts the next fault, so that a burst meets new jobs as well as searches in flight.
const burstLength = faultPeriod * 3 / 2

// bursts is the provider's passing trouble, and its own log of whom it turned away.
type bursts struct {
	mu         sync.Mutex
	until      time.Time
	status     int
	retryAfter time.Duration
	refused    map[string]int
}

// providerBurst has the provider answer every search with status for a while, half of the time with a Retry-After.
func providerBurst(status int) func(*chaos) {
	return func(c *chaos) {
		b := &c.bursts
		b.mu.Lock()
		defer b.mu.Unlock()
		b.until, b.status, b.retryAfter = time.Now().Add(burstLength), status, time.Duration(3*c.random.IntN(2))*time.Second
	}
}

func (b *bursts) answer(out http.ResponseWriter, query string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Now().After(b.until) {
		return false
	}
	b.refused[query] = b.status
	fakeweb.Busy(out, b.status, b.retryAfter)
	return true
}

// refusal returns the status with which a query was turned away, or 0.
func (b *bursts) refusal(query string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.refused[query]
}
