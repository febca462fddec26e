package deploy_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// goremanPatience is how long goreman lets a process stop before it kills it.
const goremanPatience = 10 * time.Second

// localFleet is the Procfile's fleet, on free ports and in a folder of its own.
type localFleet struct {
	web *fakeweb.Web
	env testkit.Env
}

func newLocalFleet(t *testing.T) localFleet {
	t.Helper()
	need(t, "bash", "goreman", "redis-server", "redis-cli", "minio", "curl")
	fleet.Program(t, "worker") // Fills the build cache, so that no deadline below has to cover a cold build.
	f := localFleet{web: fakeweb.Start(t), env: testkit.Env{"FLEET_DIR": filepath.Join(t.TempDir(), "a fleet")}}
	// goreman leaves alone what is set, so the checkout's own .env changes nothing here.
	for _, name := range matches(t, `(?m)^(\w+)=`, read(t, ".env.example")) {
		f.env[name] = ""
	}
	for _, name := range []string{"WORKER1", "WORKER2", "REDIS", "S3"} {
		f.env["FLEET_"+name+"_PORT"] = freePort(t)
	}
	f.env = withGo(f.env.With(f.web.Env).With(testkit.Env{"AWS_SESSION_TOKEN": "of the user's other work"}))
	return f
}

func (f localFleet) up(t *testing.T) *testkit.Process {
	t.Helper()
	runner := testkit.Spawn(t, f.env, "", "./local", "up")
	t.Cleanup(func() { // Killing the runner would leave its children behind.
		_ = runner.Signal(os.Interrupt)
		runner.Wait(t)
	})
	for _, port := range []string{f.env["FLEET_WORKER1_PORT"], f.env["FLEET_WORKER2_PORT"]} {
		await(t, runner, "a worker to be ready", func() bool { return status("http://127.0.0.1:"+port+"/readyz") == 200 })
	}
	return runner
}

func (f localFleet) research(t *testing.T, query string, args ...string) string {
	t.Helper()
	request, err := json.Marshal(fleet.Request("a lamp", query))
	require.NoError(t, err)
	return succeed(t, f.env, string(request), "./local", append([]string{"enqueue", "research"}, args...)...)
}

func (f localFleet) assertCollects(t *testing.T, query string) {
	t.Helper()
	var doc evidence.Evidence
	require.NoError(t, json.Unmarshal([]byte(f.research(t, query)), &doc))
	assertWhole(t, &doc)
}

func TestTheProcfileRunsAFleetThatKeepsItsWork(t *testing.T) {
	t.Parallel()
	f := newLocalFleet(t)
	runner := f.up(t)
	f.assertCollects(t, "quick")

	redisPort := f.env["FLEET_REDIS_PORT"]
	assert.Contains(t, succeed(t, nil, "", "redis-cli", "-p", redisPort, "ping"), "NOAUTH")
	assert.Equal(t, 403, status("http://127.0.0.1:"+f.env["FLEET_S3_PORT"]+"/refleet/"))
	settings, err := os.Stat(filepath.Join(f.env["FLEET_DIR"], "env"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), settings.Mode())

	// The worker that is reading a page is killed, and the other reads it again.
	page := f.web.Hold(fakeweb.ProductPath("taken over", 1))
	workers := matches(t, `worker \d is process (\d+)`, runner.Stdout.String())
	require.Len(t, workers, 2)
	succeed(t, nil, "", "bash", "-c", "kill -STOP "+workers[1])
	f.research(t, "taken over", "--no-wait")
	testkit.Await(t, page.Arrived, "the page")
	succeed(t, nil, "", "bash", "-c", "kill -KILL "+workers[0]+"; kill -CONT "+workers[1])
	page.Release()
	f.assertCollects(t, "taken over")
	assert.Contains(t, runner.Stdout.String(), "was killed. The other takes over")
	assert.Equal(t, 2, f.web.Reads()[fakeweb.ProductPath("taken over", 1)])

	// Ctrl-C with a search in flight, whose reply comes only after goreman has lost patience and killed.
	slow := f.web.Hold("slow")
	f.research(t, "slow", "--no-wait")
	testkit.Await(t, slow.Arrived, "the search")
	require.NoError(t, runner.Signal(os.Interrupt))
	time.Sleep(goremanPatience + time.Second) // Its kill leaves no line in its log to wait for.
	slow.Release()
	runner.Wait(t)
	assert.FileExists(t, filepath.Join(f.env["FLEET_DIR"], "redis", "appendonlydir", "appendonly.aof.manifest"))

	f.up(t)
	f.assertCollects(t, "slow")
	f.assertCollects(t, "quick")
	assert.Equal(t, map[string]int{"quick": 1, "slow": 1, "taken over": 1}, f.web.Searches())
}
