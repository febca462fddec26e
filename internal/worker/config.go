package worker

import (
	"slices"
	"strconv"
	"time"

	"github.com/rs/zerolog"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker/dispatch"
	"example.com/refleet/internal/worker/webhook"
	"example.com/refleet/tasks"
)

// Defaults of a Config.
const (
	DefaultPatience  = 90 * time.Second
	DefaultReadGrace = 10 * time.Second
	// DefaultSiteConcurrency is as many connections as a browser opens to one host.
	DefaultSiteConcurrency = 6
	// SearchGrace is how long searches in flight get at shutdown: the provider's 30 s, and time to store the reply.
	SearchGrace = 45 * time.Second
)

// Config is what a worker works with. The caller keeps ownership of all of it.
type Config struct {
	State *state.State
	// Slots names the queues to serve, with the size of each one's pool.
	Slots map[tasks.Queue]int
	// SiteConcurrency is the most requests that the fleet has open to one host. Zero is the default.
	SiteConcurrency int
	// Search is needed only to serve the search queue.
	Search    dispatch.Config
	Reader    *fetch.Reader
	Converter *picture.Converter
	// Webhook has no URL if the ends of jobs are posted nowhere.
	Webhook webhook.Endpoint
	// Browser may be nil. The render queue is then not served, whatever Slots says.
	Browser Browser
	// Patience is how long a step sits out an outage of Redis or the store before it stops its job.
	Patience time.Duration
	// ReadGrace is how long other steps get at shutdown before they are handed to another worker.
	ReadGrace time.Duration
	// Limits are the DefaultLimits if zero.
	Limits Limits
	// Stalled, if set, hears why a search has waited for the store for longer than Patience. The search goes on waiting.
	Stalled func(cause error)
	Log     zerolog.Logger
	Tracer  tracing.Tracer
}

// sharedSettings returns what the worker must agree on with the others. It leaves out what its queues do not use.
func (w *Worker) sharedSettings() map[string]string {
	settings := map[string]string{}
	if bucket, ok := w.State.Store.(*store.S3); ok {
		settings["S3_ENDPOINT"], settings["S3_BUCKET"] = bucket.Address()
	}
	if slices.Contains(w.self.Queues, tasks.Search) {
		settings["WEB_SEARCH_QPS"] = strconv.FormatFloat(w.Search.PerSecond, 'f', -1, 64)
		settings["WEB_SEARCH_DAILY_LIMIT"] = limitText(w.Search.Daily.Fleet)
		settings["WEB_SEARCH_SCOPE_DAILY_LIMIT"] = limitText(w.Search.Daily.Scope)
	}
	if slices.ContainsFunc(w.self.Queues, func(q tasks.Queue) bool { return q != tasks.Search && q != tasks.Assemble }) {
		settings["REFLEET_SITE_CONCURRENCY"] = strconv.Itoa(w.SiteConcurrency)
	}
	return settings
}

func limitText(limit *int) string {
	if limit == nil {
		return "no limit"
	}
	return strconv.Itoa(*limit)
}
