// Package httpapi serves a worker's HTTP routes: the JSON API, the probes, the metrics and the pages for operators.
// docs/http.md is its manual, and schemas/openapi.json its contract.
package httpapi

import (
	"context"
	"net/http"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/surface/mcpserver"
	"example.com/refleet/internal/surface/query"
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

// handler returns an error only if it has written nothing.
type handler func(*api, http.ResponseWriter, *http.Request) error

// route is one operation of the OpenAPI document.
type route struct {
	method, path string
	handle       handler
	// takes names the query's parameters. Under apiPrefix any other is refused.
	takes []string
}

func (a *api) probes() []route {
	return []route{{http.MethodGet, "/healthz", (*api).health, nil}, {http.MethodGet, "/readyz", (*api).readiness, nil}}
}

func (a *api) routes() []route {
	waits := []string{"wait"}
	return []route{
		{http.MethodPost, "/v1/research", (*api).research, waits},
		{http.MethodPost, "/v1/finalize", (*api).finalize, nil},
		{http.MethodPost, "/v1/images", (*api).image, nil},
		{http.MethodGet, "/v1/evidence/{id}", (*api).evidence, waits},
		{http.MethodDelete, "/v1/evidence/{id}", operators((*api).forget), []string{"dry_run"}},
		{http.MethodGet, "/v1/evidence/{id}/facts", (*api).facts, nil},
		{http.MethodGet, "/v1/evidence/{id}/passages", (*api).passages, []string{"find"}},
		{http.MethodGet, "/v1/evidence/{id}/pages/{page}/text", (*api).text, []string{"find"}},
		{http.MethodGet, "/v1/evidence/{id}/pages/{page}/links", (*api).links, nil},
		{http.MethodGet, "/v1/evidence/{id}/verify", (*api).verify, nil},
		{http.MethodPost, "/v1/evidence/{id}/recheck", (*api).recheck, waits},
		{http.MethodGet, "/v1/evidence/{id}/blobs/{ref}", (*api).evidenceBlob, nil},
		{http.MethodGet, "/v1/blobs/{ref}", (*api).blob, nil},
		{http.MethodGet, "/v1/jobs", (*api).list, query.FilterNames()},
		{http.MethodGet, "/v1/jobs/{id}", (*api).job, nil},
		{http.MethodGet, "/v1/jobs/{id}/events", (*api).events, nil},
		{http.MethodGet, "/v1/jobs/{id}/checkpoint", (*api).checkpoint, nil},
		{http.MethodGet, "/v1/jobs/{id}/report", (*api).report, []string{"lang"}},
		{http.MethodGet, "/v1/jobs/{id}/retry-cost", (*api).retryCost, nil},
		{http.MethodPost, "/v1/jobs/{id}/resume", (*api).resume, waits},
		{http.MethodPost, "/v1/jobs/{id}/retry", (*api).retry, waits},
		{http.MethodPost, "/v1/jobs/{id}/cancel", (*api).cancel, nil},
		{http.MethodGet, "/v1/usage", (*api).usage, []string{"since", "until", "scope", "by_scope"}},
		{http.MethodDelete, "/v1/scopes/{scope}", operators((*api).forgetScope), []string{"dry_run"}},
		{http.MethodPost, "/v1/scopes/{scope}/token", operators((*api).issueToken), []string{"expires"}},
		{http.MethodPost, "/v1/scopes/{scope}/revoke", operators((*api).revokeTokens), nil},
		{http.MethodPost, "/mcp", (*api).mcp, nil},
		{http.MethodGet, "/openapi.json", (*api).openAPI, nil},
		{http.MethodGet, "/metrics", operators((*api).metrics), nil},
	}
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

// serve runs the one of a path's routes that has the request's method, behind guard, and answers its error.
// A route without a method takes any.
func (a *api) serve(guard func(*http.Request) (*client.Client, error), routes ...route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer a.rescue(w, r)
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		caller, err := guard(r)
		var route route
		if err == nil {
			route, err = choose(w, r, routes)
		}
		if err == nil && strings.HasPrefix(route.path, apiPrefix) {
			err = query.Check(r, route.takes)
		}
		if err == nil {
			ctx, closeScope := memory.Open(r.Context()) // What a reply is made from stays counted until it is sent.
			defer closeScope()
			own := *a
			own.Client = caller
			err = route.handle(&own, w, r.WithContext(ctx))
		}
		if err != nil {
			a.fail(w, r, err)
		}
	})
}

func (a *api) rescue(w http.ResponseWriter, r *http.Request) {
	switch cause := recover(); cause {
	case nil:
	case http.ErrAbortHandler:
		panic(cause)
	default:
		a.Log.Error().Bytes("stack", debug.Stack()).Msgf("a handler panicked: %v", cause)
		a.fail(w, r, evidence.Errorf(evidence.CodeInternal, "a fault of the program; the worker's log has the details"))
	}
}

func choose(w http.ResponseWriter, r *http.Request, routes []route) (route, error) {
	var methods []string
	for _, route := range routes {
		if route.method == "" || r.Method == route.method || r.Method == http.MethodHead && route.method == http.MethodGet {
			return route, nil
		}
		methods = append(methods, route.method)
	}
	w.Header().Set("Allow", strings.Replace(strings.Join(methods, ", "), http.MethodGet, "GET, HEAD", 1))
	return route{}, evidence.Errorf(codeMethodNotAllowed, "%.200q takes %s, not %.20s", r.URL.Path, strings.Join(methods, " or "), r.Method)
}

func unknown(_ *api, _ http.ResponseWriter, r *http.Request) error {
	return evidence.Errorf(evidence.CodeNotFound, "there is no route %.200q; /openapi.json lists them", r.URL.Path)
}

// pages mounts pages of the operator's, which answer their own errors, and take no body larger than a form.
func pages(mounted http.Handler) handler {
	limited := http.MaxBytesHandler(mounted, maxFormBytes)
	return operators(func(_ *api, w http.ResponseWriter, r *http.Request) error {
		if r.ContentLength > maxFormBytes {
			return tooLarge(w, maxFormBytes)
		}
		limited.ServeHTTP(w, r)
		return nil
	})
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
