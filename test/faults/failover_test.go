//go:build unix

package faults

import (
	"net"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

const watchedName, redisPassword, sentinelPassword = "fleet", "of-the-servers", "of-the-sentinel"

// watched is a scene whose Redis is a primary, a replica and a Sentinel, all with passwords.
type watched struct {
	*scene
	primary            *testkit.Server
	toPrimary, replica *redis.Client
	sentinel           *redis.SentinelClient
}

func newWatched(t *testing.T) *watched {
	t.Helper()
	fleet.Program(t, "worker")
	options := []string{"--requirepass", redisPassword, "--masterauth", redisPassword, "--repl-diskless-sync-delay", "0"}
	w := &watched{primary: testkit.Redis(t, options...)}
	host, port, _ := net.SplitHostPort(w.primary.Addr)
	replica := testkit.Redis(t, append(options, "--replicaof", host, port)...)
	w.toPrimary = redis.NewClient(&redis.Options{Addr: w.primary.Addr, Password: redisPassword})
	w.replica = redis.NewClient(&redis.Options{Addr: replica.Addr, Password: redisPassword})
	t.Cleanup(func() { _, _ = w.toPrimary.Close(), w.replica.Close() })
	w.replicate(t) // The Sentinel asks for replicas as it starts, and then only every 10 s.

	// The Sentinel waits to be told, so that a busy machine starts no failover.
	sentinel := testkit.Sentinel(t, watchedName, w.primary, "requirepass "+sentinelPassword,
		"sentinel auth-pass "+watchedName+" "+redisPassword, "sentinel down-after-milliseconds "+watchedName+" 600000")
	w.sentinel = redis.NewSentinelClient(&redis.Options{Addr: sentinel.Addr, Password: sentinelPassword})
	t.Cleanup(func() { _ = w.sentinel.Close() })

	f := &fleet.Fleet{Web: fakeweb.Start(t)}
	f.Env = f.Web.Env.With(testkit.Bucket(t)).With(testkit.Env{
		"REDIS_URL": "redis://:" + sentinelPassword + "@" + sentinel.Addr + "/1?master_name=" + watchedName + "&password=" + redisPassword,
	})
	w.scene = sceneOf(t, f)
	return w
}

// replicate returns once the replica has all that was written so far.
func (w *watched) replicate(t *testing.T) {
	t.Helper()
	mark := w.toPrimary.Incr(t.Context(), "mark")
	require.NoError(t, mark.Err())
	testkit.Until(t, "the replica to catch up", func() bool {
		copied, _ := w.replica.Get(t.Context(), "mark").Int64()
		return copied == mark.Val()
	})
}

// stopReplicating leaves the replica with what it has now.
func (w *watched) stopReplicating() {
	w.t.Helper()
	require.NoError(w.t, w.replica.ConfigSet(w.t.Context(), "masterauth", "wrong").Err())
	require.NoError(w.t, w.replica.ClientKillByFilter(w.t.Context(), "type", "master").Err())
}

// failOver has the Sentinel promote the replica, and returns once the test's own connections lead there.
func (w *watched) failOver() {
	w.t.Helper()
	ctx := w.t.Context()
	testkit.Until(w.t, "the Sentinel to begin", func() bool { return w.sentinel.Failover(ctx, watchedName).Err() == nil })
	promoted := w.replica.InfoMap(ctx, "server").Item("Server", "run_id")
	require.NotEmpty(w.t, promoted)
	testkit.Until(w.t, "the new primary to answer", func() bool {
		return w.state.Redis.InfoMap(ctx, "server").Item("Server", "run_id") == promoted && w.host.Ping(ctx) == nil
	})
}

func TestASentinelFailsOverWhileJobsAreInFlight(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ dies, behind bool }{
		"the primary dies":                        {dies: true},
		"the primary dies ahead of its replica":   {dies: true, behind: true},
		"the old primary goes on taking commands": {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWatched(t)
			search, page := w.Web.Hold("slow"), w.Web.Hold(fakeweb.ProductPath("reading", 1))
			searching, reading := w.submit("quick", "slow"), w.submit("reading")
			if w.replicate(t); c.behind {
				w.stopReplicating() // The new primary will hold both jobs as never begun.
			}
			workers := []*fleet.Worker{w.StartWorker(t), w.StartWorker(t)}
			testkit.Await(t, search.Arrived, "the slow search")
			testkit.Await(t, page.Arrived, "the page")
			w.untilSearched(searching.ID, 1)
			if !c.behind {
				w.replicate(t)
			}

			if c.dies {
				w.primary.Kill()
			} else { // The Sentinel cannot demote it, so nothing drives away a client that does not follow by itself.
				require.NoError(t, w.toPrimary.ACLSetUser(t.Context(), "default", "-slaveof", "-replicaof").Err())
			}
			w.failOver()
			w.until(searching.ID, "the job to go on", func(job *evidence.Job) bool { return job.Progress.Pages.Done == 2 })
			search.Release()
			page.Release()
			after := w.submit("after")
			w.collect(searching)
			w.collect(reading)
			w.collect(after)
			assert.Equal(t, map[string]int{"quick": 1, "slow": 1, "reading": 1, "after": 1}, w.Web.Searches())

			testkit.Until(t, "idle workers to wait at the new primary", func() bool {
				return strings.Contains(w.replica.ClientList(t.Context()).Val(), "cmd=blmove")
			})
			for _, worker := range workers {
				assert.NotRegexp(t, redisPassword+"|"+sentinelPassword+"|FailoverClient", worker.Stderr.String())
			}
		})
	}
}
