//go:build unix

package faults

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/testkit/relay"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// recoveryBound is the promised time from a worker's death to its jobs going on. asynq alone takes a minute or more.
const recoveryBound = 20 * time.Second

func TestMain(m *testing.M) {
	// These tests mostly wait for heartbeats to run out, so far more of them can overlap than there are cores.
	if err := flag.Set("test.parallel", "20"); err != nil {
		panic(err)
	}
	fleet.Main(m)
}

// scene is a fleet with a host in this process. Its workers reach Redis and the store through relays; the host does not.
type scene struct {
	*fleet.Fleet
	t                *testing.T
	host             *client.Client
	state            *state.State
	toRedis, toStore *relay.Relay
}

func newScene(t *testing.T) *scene {
	t.Helper()
	fleet.Program(t, "worker")
	return sceneOf(t, fleet.OnServers(t))
}

func sceneOf(t *testing.T, f *fleet.Fleet) *scene {
	t.Helper()
	opened := f.Open(t)
	s := &scene{Fleet: f, t: t, host: opened.Client}
	var err error
	s.state, err = opened.OpenState()
	require.NoError(t, err)
	if f.Redis != nil {
		s.toRedis, s.toStore = relay.Start(t, f.Redis.Addr), relay.Start(t, strings.TrimPrefix(f.Env["S3_ENDPOINT"], "http://"))
		f.Env = f.Env.With(testkit.Env{"REDIS_URL": "redis://" + s.toRedis.Addr, "S3_ENDPOINT": "http://" + s.toStore.Addr})
	}
	return s
}

// request has a search for each query, and is named after them.
func request(queries ...string) evidence.Request {
	return fleet.Request("about "+strings.Join(queries, " and "), queries...)
}

func parsed(tb testing.TB, asked evidence.Request) *document.Request {
	tb.Helper()
	raw, err := document.MarshalRequest(asked)
	require.NoError(tb, err)
	normal, _, err := document.ParseRequest(raw, func(string) error { return nil })
	require.NoError(tb, err)
	return normal
}

func (s *scene) submit(queries ...string) *client.Ticket {
	s.t.Helper()
	ticket, err := s.host.Submit(s.t.Context(), request(queries...))
	require.NoError(s.t, err)
	return ticket
}

func (s *scene) wait(ticket *client.Ticket) (*evidence.Evidence, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), testkit.Deadline)
	defer cancel()
	return ticket.Wait(ctx)
}

// collect requires evidence that verifies and lacks nothing, and for which each search was sent exactly once.
func (s *scene) collect(ticket *client.Ticket) *evidence.Evidence {
	s.t.Helper()
	doc, err := s.wait(ticket)
	require.NoError(s.t, err)
	for _, search := range doc.Searches {
		assert.Equal(s.t, evidence.SearchCompleted, search.Status, search.Query)
		assert.Equal(s.t, 1, s.Web.Searches()[search.Query], "times that %q was sent", search.Query)
	}
	require.NotEmpty(s.t, doc.Images)
	for _, page := range doc.Pages {
		assert.Nil(s.t, page.Reason, page.URL)
	}
	for _, image := range doc.Images {
		assert.Nil(s.t, image.Reason, image.URL)
	}
	verification, err := s.host.Verify(s.t.Context(), doc.ID)
	require.NoError(s.t, err)
	assert.Empty(s.t, verification.Differences)
	return doc
}

// doubt requires that a job stops in doubt of exactly the given searches.
func (s *scene) doubt(ticket *client.Ticket, searches ...string) {
	s.t.Helper()
	_, err := s.wait(ticket)
	require.Equal(s.t, evidence.CodeReconciliationRequired, evidence.CodeOf(err), "%v", err)
	var doubtful []string
	for _, search := range s.job(ticket.ID).Doubtful {
		doubtful = append(doubtful, search.ID)
	}
	assert.Equal(s.t, searches, doubtful)
}

func (s *scene) job(id string) *evidence.Job {
	s.t.Helper()
	job, err := s.host.Job(s.t.Context(), id)
	require.NoError(s.t, err)
	return job
}

func (s *scene) until(id, what string, holds func(*evidence.Job) bool) {
	s.t.Helper()
	testkit.Until(s.t, what, func() bool {
		job, err := s.host.Job(s.t.Context(), id)
		return err == nil && holds(job)
	})
}

func (s *scene) untilSearched(id string, done int) {
	s.t.Helper()
	s.until(id, "searches to be recorded", func(job *evidence.Job) bool { return job.Progress.Searches.Done == done })
}

func (s *scene) untilLogged(process *testkit.Process, text string) {
	s.t.Helper()
	testkit.Until(s.t, "the log to say "+text, func() bool { return strings.Contains(process.Stderr.String(), text) })
}

func (s *scene) signal(process *testkit.Process, signal os.Signal) {
	s.t.Helper()
	require.NoError(s.t, process.Signal(signal))
}

// wipe empties Redis, of its scripts too.
func (s *scene) wipe() {
	s.t.Helper()
	_, err := s.state.Redis.TxPipelined(s.t.Context(), func(pipe redis.Pipeliner) error {
		pipe.FlushAll(s.t.Context())
		pipe.ScriptFlush(s.t.Context())
		return nil
	})
	require.NoError(s.t, err)
}

// backUp copies Redis's files, and returns what restarts it from that copy.
func (s *scene) backUp() (restore func()) {
	s.t.Helper()
	files, backup := filepath.Join(s.Redis.Dir, "appendonlydir"), s.t.TempDir()
	require.NoError(s.t, os.CopyFS(backup, os.DirFS(files)))
	return func() {
		s.Redis.Kill()
		require.NoError(s.t, os.RemoveAll(files))
		require.NoError(s.t, os.CopyFS(files, os.DirFS(backup)))
		s.restartRedis()
	}
}

// restartRedis is kill -9 and a new start. It returns once the test's own connections work again.
func (s *scene) restartRedis() {
	s.t.Helper()
	s.Redis.Restart(s.t)
	testkit.Until(s.t, "Redis to answer", func() bool {
		return s.state.PingRedis(s.t.Context()) == nil && s.host.Ping(s.t.Context()) == nil
	})
}
