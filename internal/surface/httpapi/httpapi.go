// Package httpapi serves a worker's HTTP routes: the JSON API, the probes, the metrics and the pages for operators.
// docs/http.md is its manual, and schemas/openapi.json its contract.
package httpapi

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/surface/mcpserver"
	"example.com/refleet/internal/surface/report"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// QueuesPath is where Config.Queues is mounted.
const QueuesPath = "/queues/"

const apiPrefix = "/v1/"

const (
	headerTimeout = 10 * time.Second
	// transferTimeout is how long a body may take to arrive, or a reply to be taken.
	transferTimeout = 2 * time.Minute
	// idleTimeout outlasts that of the usual load balancers, so that they are the ones to close.
	idleTimeout    = 11 * time.Minute
	maxHeaderBytes = 64 << 10
)

// Config is what the routes are served from.
type Config struct {
	Client *client.Client
	// Token guards all but the probes, and signs the tokens of scopes. Without one, the server must listen on loopback only.
	Token string
	// Ready reports why the worker cannot work just now.
	Ready   func(context.Context) error
	Metrics prometheus.Gatherer
	// Queues is asynqmon. It is passed in so that only the worker links it.
	Queues http.Handler
	// Serving ends when the worker begins to drain. Waits and event streams end with it.
	Serving context.Context
	// Demo is the demo's request if the worker reads the made-up web, which agents are then told.
	Demo *evidence.Request
	Log  zerolog.Logger
}

// api is what a handler works with. Each request has a copy of its own, whose Client is its caller's.
type api struct {
	Config
	tokens   *client.Tokens
	registry *prometheus.Registry
	agents   *mcpserver.Remote
	// unready says that the last probe failed, so that a spell of failures is logged once.
	unready *atomic.Bool
}

func newAPI(config Config) *api {
	a := &api{Config: config, tokens: config.Client.Tokens(config.Token), registry: prometheus.NewRegistry(), unready: new(atomic.Bool)}
	a.agents = mcpserver.NewRemote(config.Serving, mcpserver.Config{Demo: config.Demo, Failed: func(err error) { a.logFault("/mcp", err) }})
	return a
}

// NewServer returns the server of every route. It has no write timeout, because a wait or a stream may be long.
func NewServer(config Config) *http.Server {
	return &http.Server{
		Handler: newAPI(config).handler(), ReadHeaderTimeout: headerTimeout, ReadTimeout: transferTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
	}
}

func (a *api) handler() http.Handler {
	answered := promauto.With(a.registry).NewCounterVec(prometheus.CounterOpts{
		Namespace: "refleet", Name: "http_requests_total", Help: "Requests to the API, by route and status.",
	}, []string{"route", "code"})
	mux := http.NewServeMux()
	for _, probe := range a.probes() {
		mux.Handle(probe.path, a.serve(unguarded, probe))
	}
	byPath := map[string][]route{}
	for _, route := range a.routes() {
		byPath[route.path] = append(byPath[route.path], route)
	}
	for path, routes := range byPath {
		counter := answered.MustCurryWith(prometheus.Labels{"route": path})
		mux.Handle(path, promhttp.InstrumentHandlerCounter(counter, a.serve(a.guard, routes...)))
	}
	board := report.NewBoard(a.Client, a.logFault)
	mux.Handle("/{$}", a.serve(a.guard, route{method: http.MethodGet, handle: pages(board)}))
	for path, handler := range map[string]http.Handler{"/jobs/": board, "/assets/": board, report.PicturesPath: board, QueuesPath: a.Queues} {
		mux.Handle(path, a.serve(a.guard, route{handle: pages(handler)}))
	}
	mux.Handle("/", a.serve(a.guard, route{handle: unknown}))
	return mux
}

// untilDrain returns the request's context, which also ends when the worker begins to drain.
func (a *api) untilDrain(r *http.Request) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(r.Context())
	stop := context.AfterFunc(a.Serving, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
