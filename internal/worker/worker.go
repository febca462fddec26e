// Package worker runs the stages of research. A worker keeps no state of its own, so a fleet grows by starting
// more, and any of them may die at any moment.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/internal/worker/dispatch"
	"example.com/refleet/internal/worker/health"
	"example.com/refleet/internal/worker/webhook"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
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

// Worker is a running set of pools, with the heartbeat that vouches for them.
type Worker struct {
	Config
	self       live.Worker
	heart      *live.Heart
	jobs       *lifecycle.Jobs
	dispatcher *dispatch.Dispatcher
	courier    *webhook.Courier
	metrics    *metrics
	health     *health.Monitor
	sick       atomic.Bool
	leases     atomic.Int64

	// serving guards pools while they are started.
	serving sync.Mutex
	pools   []*queue.Pool

	// The three stages of shutdown: nothing new is marked, then reads are cut off, then searches are.
	intake, reads, sends phase
	// handlers is held for reading by each running handler. asynq's own count forgets one whose lease it has lost.
	handlers sync.RWMutex
	stopping sync.Once

	alive      phase
	background sync.WaitGroup
	pulse      atomic.Pointer[live.Pulse]
}

// phase is a context with its end.
type phase struct {
	context.Context
	end context.CancelFunc
}

func newPhase() phase {
	ctx, end := context.WithCancel(context.Background())
	return phase{ctx, end}
}

// Start prepares the store and begins to serve. It fails with CodeHost if Redis or the store cannot be used.
func Start(ctx context.Context, config Config) (*Worker, error) {
	host, _ := os.Hostname()
	w := &Worker{
		Config: config, heart: config.State.Live.NewHeart(), metrics: newMetrics(config.State),
		self:   live.Worker{ID: strings.ToLower(rand.Text()[:12]), Host: host, StartedAt: evidence.At(time.Now())},
		intake: newPhase(), reads: newPhase(), sends: newPhase(), alive: newPhase(),
	}
	w.Log = w.Log.With().Str("worker", w.self.ID).Logger()
	w.Limits = cmp.Or(w.Limits, DefaultLimits())
	w.health = &health.Monitor{Probe: w.Reader.Probe, Fleet: w.State.Live.Workers, Changed: w.networkChanged}
	w.metrics.watchNetwork(w.health)
	w.jobs = lifecycle.New(w.State, lifecycle.Options{Ended: w.ended})
	served := slices.DeleteFunc(slices.Clone(stages), func(s stage) bool {
		return config.Slots[s.queue] == 0 || s.queue == tasks.Render && config.Browser == nil
	})
	for _, stage := range served {
		w.self.Queues = append(w.self.Queues, stage.queue)
	}
	w.self.Settings = w.sharedSettings()
	if err := w.prepare(ctx); err != nil {
		return nil, err
	}
	if err := w.startCourier(ctx); err != nil {
		w.Stop()
		return nil, err
	}
	w.background.Go(w.keepBeating)
	w.background.Go(w.keepSweeping)
	w.background.Go(w.keepRelisting)
	w.background.Go(w.keepRechecking)
	for _, stage := range served {
		if err := w.serve(stage); err != nil {
			w.Stop()
			return nil, err
		}
	}
	return w, nil
}

func (w *Worker) serve(stage stage) error {
	config := queue.PoolConfig{
		Queue: stage.queue, Slots: w.Slots[stage.queue], PerSite: cmp.Or(w.SiteConcurrency, DefaultSiteConcurrency),
		Lifetime: w.State.Live.Lifetime, Grace: SearchGrace + time.Second, Log: w.Log,
		Handle: func(turn *queue.Turn) error { return w.handle(stage, turn) },
	}
	if stage.queue == tasks.Search {
		config.Interval = max(w.dispatcher.Interval(), time.Microsecond)
	}
	w.serving.Lock()
	defer w.serving.Unlock()
	pool, err := w.State.Queues.Serve(config)
	w.pools = append(w.pools, pool)
	return err
}

func (w *Worker) prepare(ctx context.Context) error {
	if err := w.State.Queues.Announce(ctx); err != nil {
		return err
	}
	if err := w.State.Store.Prepare(ctx); err != nil {
		return err
	}
	if w.Slots[tasks.Search] == 0 {
		return w.beat(ctx)
	}
	if err := w.prepareSearch(ctx); err != nil {
		return err
	}
	err := w.beat(ctx)
	if err != nil {
		w.dispatcher.Close(ctx)
	}
	return err
}

func (w *Worker) prepareSearch(ctx context.Context) error {
	w.dispatcher = &dispatch.Dispatcher{
		Config: w.Search, State: w.State, Jobs: w.jobs, Sends: w.sends, Stalled: w.Stalled,
		Answered: func(reply search.Reply) {
			w.metrics.searches.WithLabelValues(w.Search.Provider, string(reply.Outcome), string(reply.Code)).Inc()
		},
	}
	if err := w.dispatcher.Prepare(ctx); err != nil {
		return err
	}
	w.self.Provider, w.self.Fingerprint = w.Search.Provider, w.Search.Client.Fingerprint()
	w.self.OddPath = string(w.Search.Client.OddPath())
	if unfit := w.dispatcher.Unfit(); unfit != nil {
		w.self.SearchProblem = evidence.Detail(unfit)
		w.Log.Warn().Err(unfit).Msg("jobs with a search to send will fail")
	}
	return nil
}

// Ready reports why the worker cannot work just now.
func (w *Worker) Ready(ctx context.Context) error {
	if w.intake.Err() != nil {
		return evidence.Errorf(evidence.CodeHost, "the worker is shutting down")
	}
	writing, publishing := w.State.Live.Probe(ctx)
	return errors.Join(writing, publishing, w.State.Store.Ping(ctx), networkProblem(w.health.Condition()))
}

// Stop drains the worker. No search is marked from now on, those in flight are recorded, and what is left goes to the
// front of its queue for another worker.
func (w *Worker) Stop() { w.stopping.Do(w.drain) }

func (w *Worker) drain() {
	w.intake.end()
	defer time.AfterFunc(w.ReadGrace, w.reads.end).Stop()
	defer time.AfterFunc(SearchGrace, w.sends.end).Stop()
	var pools sync.WaitGroup
	for _, pool := range w.pools {
		pools.Go(pool.Close)
	}
	pools.Wait()
	w.handlers.Lock()
	defer w.handlers.Unlock()
	w.reads.end()
	w.sends.end()
	w.courier.Close()
	w.alive.end()
	w.background.Wait()
	w.jobs.Close()

	ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
	defer cancel()
	if w.dispatcher != nil {
		w.dispatcher.Close(ctx)
	}
	if err := errors.Join(w.beat(ctx), w.State.Live.Leave(ctx, w.self.ID)); err != nil {
		w.Log.Warn().Err(err).Msg("could not leave the fleet's list")
	}
}
