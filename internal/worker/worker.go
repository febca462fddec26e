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

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/internal/worker/dispatch"
	"example.com/refleet/internal/worker/health"
	"example.com/refleet/internal/worker/webhook"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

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

// Start prepares the store and begins to serve. It fails with CodeHost if Redis or the store cannot be used.
func Start(ctx context.Context, config Config) (*Worker, error) {
	host, _ := os.Hostname()
	w := &Worker{
		Config: config, heart: config.State.Live.NewHeart(), metrics: newMetrics(config.State),
		self:   live.Worker{ID: strings.ToLower(rand.Text()[:12]), Host: host, StartedAt: evidence.At(time.Now())},
		intake: newPhase(), reads: newPhase(), sends: newPhase(), alive: newPhase(),
	}
	w.Log = w.Log.With().Str("worker", w.self.ID).Logger()
	w.Limits, w.SiteConcurrency = cmp.Or(w.Limits, DefaultLimits()), cmp.Or(w.SiteConcurrency, DefaultSiteConcurrency)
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
		w.jobs.Close()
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
		Queue: stage.queue, Slots: w.Slots[stage.queue], PerSite: w.SiteConcurrency,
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

// startCourier comes before any step is taken, so that the first job to end finds the webhook on.
func (w *Worker) startCourier(ctx context.Context) error {
	if w.Webhook.URL == "" {
		return nil
	}
	outbox, err := w.jobs.OpenOutbox(ctx, w.self.ID)
	if err == nil {
		w.courier = webhook.Start(webhook.Config{
			Endpoint: w.Webhook, Outbox: outbox, Lifetime: w.State.Live.Lifetime, Metrics: w.metrics.registry, Log: w.Log, Tracer: w.Tracer,
		})
	}
	return err
}

// Ready reports why the worker cannot work just now.
func (w *Worker) Ready(ctx context.Context) error {
	if w.intake.Err() != nil {
		return evidence.Errorf(evidence.CodeHost, "the worker is shutting down")
	}
	writing, publishing := w.State.Live.Probe(ctx)
	return errors.Join(writing, publishing, w.State.Store.Ping(ctx), networkProblem(w.health.Condition()))
}
