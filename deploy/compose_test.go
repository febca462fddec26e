package deploy_test

import (
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/worker"
)

// service is what the tests need of a service in the output of `compose config`.
type service struct {
	Command     []string    `json:"command"`
	Environment testkit.Env `json:"environment"`
	Grace       string      `json:"stop_grace_period"`
	Healthcheck struct {
		Test []string `json:"test"`
	} `json:"healthcheck"`
	Ports []struct {
		HostIP string `json:"host_ip"`
		Target int    `json:"target"`
	} `json:"ports"`
}

func newSecrets() testkit.Env {
	return testkit.Env{"REFLEET_TOKEN": rand.Text(), "REFLEET_REDIS_PASSWORD": rand.Text(), "REFLEET_S3_SECRET": rand.Text()}
}

// composeConfig resolves the file with .env.example and env. It needs no engine, and is pointed at none.
func composeConfig(t *testing.T, env testkit.Env) *testkit.Process {
	t.Helper()
	need(t, "docker-compose")
	env = env.With(testkit.Env{"DOCKER_HOST": "tcp://" + testkit.FreeAddr(t), "DOCKER_CONFIG": t.TempDir()})
	process := testkit.Spawn(t, env, "", "docker-compose", "-f", "compose.yaml", "--env-file", "../.env.example", "config", "--format", "json")
	process.Wait(t)
	return process
}

func composeServices(t *testing.T, env testkit.Env) map[string]service {
	t.Helper()
	process := composeConfig(t, env)
	require.Zero(t, process.Status, "%s", &process.Stderr)
	var project struct {
		Services map[string]service `json:"services"`
	}
	require.NoError(t, json.Unmarshal([]byte(process.Stdout.String()), &project))
	return project.Services
}

func TestComposeHasNoDefaultSecret(t *testing.T) {
	t.Parallel()
	for name := range newSecrets() {
		env := newSecrets()
		delete(env, name)
		process := composeConfig(t, env)
		assert.NotZero(t, process.Status)
		assert.Contains(t, process.Stderr.String(), name)
	}
}

func TestComposePublishesOneWorkerAndLetsAllDrain(t *testing.T) {
	t.Parallel()
	services := composeServices(t, newSecrets())
	require.ElementsMatch(t, []string{"front", "worker", "redis", "store"}, slices.Collect(maps.Keys(services)))
	for _, name := range []string{"worker", "redis", "store"} {
		assert.Empty(t, services[name].Ports, name)
	}
	require.Len(t, services["front"].Ports, 1)
	assert.Equal(t, "127.0.0.1", services["front"].Ports[0].HostIP)
	assert.Equal(t, 8080, services["front"].Ports[0].Target)
	for _, name := range []string{"front", "worker"} {
		grace, err := time.ParseDuration(services[name].Grace)
		require.NoError(t, err)
		assert.Greater(t, grace, worker.SearchGrace+10*time.Second)
	}
}

func TestComposesOptionalBrowserGetsNoKeyAndKeepsItsSandbox(t *testing.T) {
	t.Parallel()
	services := composeServices(t, newSecrets().With(testkit.Env{"COMPOSE_PROFILES": "browser", "WEB_SEARCH_API_KEY": "a-key"}))
	render := services["render"]
	assert.Subset(t, render.Command, []string{"--queues", "render"})
	assert.Equal(t, services["worker"].Environment.With(testkit.Env{"WEB_SEARCH_API_KEY": ""}), render.Environment)
	assert.NotContains(t, render.Environment, "REFLEET_BROWSER_SANDBOX")
	assert.Empty(t, render.Ports)
}

// The servers run with compose's own commands and settings. Only addresses and paths are changed.
func TestComposesServersHoldAFleet(t *testing.T) {
	t.Parallel()
	need(t, "sh", "redis-server", "redis-cli", "weed", "wget")
	web, redisPort, storePort := fakeweb.Start(t), freePort(t), freePort(t)
	services := composeServices(t, newSecrets().With(web.Env))
	here := strings.NewReplacer("0.0.0.0", "127.0.0.1", "$$", "$", "/etc/redis.conf", `"$CONF"`, "/data", t.TempDir(),
		"redis:6379", "127.0.0.1:"+redisPort, "6379", redisPort, "store:8333", "127.0.0.1:"+storePort, "8333", storePort)
	startRedis(t, services["redis"], here)
	startStore(t, services["store"], here)

	f := &fleet.Fleet{Web: web, Env: testkit.Env{"SSL_CERT_FILE": web.Env["SSL_CERT_FILE"]}}
	maps.Copy(f.Env, services["worker"].Environment)
	f.Env["REDIS_URL"], f.Env["S3_ENDPOINT"] = here.Replace(f.Env["REDIS_URL"]), here.Replace(f.Env["S3_ENDPOINT"])
	process, _ := f.Work(t)
	doc, err := process.Client.Research(t.Context(), fleet.Request("a lamp", "lamp"))
	require.NoError(t, err)
	assertWhole(t, doc)
	assert.Equal(t, map[string]int{"lamp": 1}, web.Searches())

	state, err := process.OpenState()
	require.NoError(t, err)
	assert.Subset(t, state.Redis.ConfigGet(t.Context(), "*").Val(), map[string]string{"appendonly": "yes", "maxmemory-policy": "noeviction"})
	assert.Contains(t, succeed(t, nil, "", "redis-cli", "-p", redisPort, "ping"), "NOAUTH")
	assert.Equal(t, 403, status(f.Env["S3_ENDPOINT"]+"/refleet/"))
	require.NoError(t, store.CheckCreateOnly(t.Context(), state.Store))
	assertOneRacerWins(t, state.Store)
}

func startRedis(t *testing.T, redis service, here *strings.Replacer) {
	t.Helper()
	env := redis.Environment.With(testkit.Env{"CONF": filepath.Join(testkit.Root(), "deploy", "redis.conf"), "DATA": t.TempDir()})
	server := testkit.Spawn(t, env, "", "sh", "-c", `cd "$DATA" && `+here.Replace(redis.Command[2]))
	awaitHealth(t, server, redis, here)
}

func startStore(t *testing.T, seaweed service, here *strings.Replacer) {
	t.Helper()
	args := []string{"-logtostderr"}
	for _, arg := range seaweed.Command {
		args = append(args, here.Replace(arg))
	}
	for _, port := range []string{"s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"} {
		args = append(args, "-"+port+"="+freePort(t))
	}
	t.Cleanup(func() { // It names its sockets after its ports, in a folder that cannot be changed.
		for _, port := range matches(t, `port(?:\.grpc)?=(\d+)`, strings.Join(args, " ")) {
			sockets, _ := filepath.Glob("/tmp/seaweedfs-*-" + port + ".sock")
			for _, socket := range sockets {
				_ = os.Remove(socket)
			}
		}
	})
	server := testkit.Spawn(t, seaweed.Environment, "", "weed", args...)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(server.Stderr.String())
		}
	})
	awaitHealth(t, server, seaweed, here)
}

func awaitHealth(t *testing.T, server *testkit.Process, checked service, here *strings.Replacer) {
	t.Helper()
	await(t, server, "its health check", func() bool {
		return testkit.Spawn(t, checked.Environment, "", "sh", "-c", here.Replace(checked.Healthcheck.Test[1])).Wait(t) == 0
	})
}

// assertOneRacerWins catches a store that looks for the key and then writes, which CheckCreateOnly would pass.
func assertOneRacerWins(t *testing.T, s store.Store) {
	t.Helper()
	var winners [20]atomic.Int32
	var racers sync.WaitGroup
	for race := range winners {
		key := "probes/race-" + strconv.Itoa(race)
		for racer := range 3 {
			racers.Go(func() {
				mine := []byte(strconv.Itoa(racer))
				if err := s.Create(t.Context(), key, store.Object{Data: mine}); err != nil {
					assert.ErrorIs(t, err, store.ErrExists)
					return
				}
				winners[race].Add(1)
				stored, err := s.Get(t.Context(), key)
				assert.NoError(t, err)
				assert.Equal(t, mine, stored)
			})
		}
	}
	racers.Wait()
	for race := range winners {
		assert.EqualValues(t, 1, winners[race].Load())
	}
}
