package worker

import (
	"time"

	"example.com/refleet/internal/web/fetch"
)

// Limits are the times that pages and images are given. Those of sites leave out all that a step waits for the fleet.
type Limits struct {
	// Job is the time within which a site is tried again. An image shares it with the pages that it waited for.
	Job time.Duration
	// FirstPause comes before the second try, and doubles up to LongestPause.
	FirstPause, LongestPause time.Duration

	// Page is the time after which a search's result is a straggler. Picture is the same for its picture, together
	// with the pages that it waited for. Each try has Least in any case.
	Page, Picture, Least time.Duration

	// Network is how long a step waits for a worker that can reach the web, before its job fails.
	Network time.Duration
	// Opinions is how long a failure that no witness can explain goes round the other workers.
	Opinions time.Duration
}

// DefaultLimits lets a site answer in 6 s, and a job with stragglers end within 10.
func DefaultLimits() Limits {
	return Limits{
		Job: 90 * time.Second, FirstPause: 300 * time.Millisecond, LongestPause: 8 * time.Second,
		Page: 7 * time.Second, Picture: 8 * time.Second, Least: 2 * time.Second,
		Network: 90 * time.Second, Opinions: 5 * time.Second,
	}
}

// retries is how often each kind of trouble is tried again, so that a dead link ends quickly. A site that asks to be
// tried later is, for as long as Limits.Job allows.
var retries = map[fetch.Trouble]int{fetch.Down: 2, fetch.Flaky: 4, fetch.Overloaded: 6}

// pause returns the wait after so many others.
func (l Limits) pause(earlier int) time.Duration {
	const mostDoublings = 16
	return min(l.FirstPause<<min(earlier, mostDoublings), l.LongestPause)
}
