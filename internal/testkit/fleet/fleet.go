// Package fleet runs Refleet for tests: on real Redis and MinIO or embedded, in this process or as real programs,
// against a fakeweb.
package fleet

import (
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/trace"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks/evidence"
)

// Main must be called by the TestMain of a package that uses a Fleet.
func Main(m *testing.M) {
	picture.ServeChild()
	testkit.Main(m)
}

// Fleet is the surroundings of one test. It has no worker until the test starts one.
type Fleet struct {
	Web *fakeweb.Web
	// Redis is nil in the embedded mode.
	Redis *testkit.Server
	// Env is what its processes are given. A test may change it between them.
	Env testkit.Env
	// Traces, unless nil, is the provider of the apps that it opens in this process.
	Traces trace.TracerProvider
}

// OnServers returns a fleet with a Redis and a bucket of its own. It skips the test where those cannot be had.
func OnServers(tb testing.TB) *Fleet {
	tb.Helper()
	f := &Fleet{Web: fakeweb.Start(tb), Redis: testkit.Redis(tb)}
	f.Env = f.Web.Env.With(f.Redis.Env).With(testkit.Bucket(tb))
	return f
}

// Embedded returns a fleet in a folder of its own.
func Embedded(tb testing.TB) *Fleet {
	tb.Helper()
	f := &Fleet{Web: fakeweb.Start(tb)}
	f.Env = f.Web.Env.With(testkit.Env{"REFLEET_DATA_DIR": tb.TempDir()})
	return f
}

// InBothModes runs test side by side on servers and embedded.
func InBothModes(t *testing.T, test func(*testing.T, *Fleet)) {
	t.Helper()
	for name, start := range map[string]func(testing.TB) *Fleet{"servers": OnServers, "embedded": Embedded} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start(t))
		})
	}
}

// Open returns an app in this process, with no worker.
func (f *Fleet) Open(tb testing.TB) *app.App {
	tb.Helper()
	settings, err := app.Load(f.Env.Get, true)
	require.NoError(tb, err)
	settings.Client.TracerProvider = f.Traces
	opened, err := app.Open(settings)
	require.NoError(tb, err)
	tb.Cleanup(opened.Close)
	return opened
}

// Work returns an app in this process, with a worker on every queue.
func (f *Fleet) Work(tb testing.TB) (*app.App, *worker.Worker) {
	tb.Helper()
	var log testkit.Output
	showOnFailure(tb, &log)
	opened := f.Open(tb)
	started, err := opened.StartWorker(tb.Context(), worker.DefaultSlots(), zerolog.New(&log))
	require.NoError(tb, err)
	return opened, started
}

func showOnFailure(tb testing.TB, log *testkit.Output) {
	tb.Cleanup(func() {
		if text := log.String(); tb.Failed() {
			tb.Logf("the end of a worker's log:\n%s", text[max(0, len(text)-4000):])
		}
	})
}

// Request returns a request with an identify search of two results for each query.
func Request(text string, queries ...string) evidence.Request {
	request := evidence.Request{Intent: evidence.IntentRestore, Text: text}
	for _, query := range queries {
		request.Plan.Queries = append(request.Plan.Queries, evidence.Query{Purpose: evidence.PurposeIdentify, Query: query, Count: 2})
	}
	return request
}
