// Package deploy_test runs as much of the deployment files as can be run without a container engine.
package deploy_test

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { fleet.Main(m) }

func need(t *testing.T, programs ...string) {
	t.Helper()
	testkit.Slow(t)
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			testkit.Missing(t, program+" on the PATH")
		}
	}
}

// read returns a file, by its path from the repository's root.
func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testkit.Root(), path))
	require.NoError(t, err)
	return string(data)
}

// matches returns the first group of each match, of which there must be one.
func matches(t *testing.T, pattern, text string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	require.NotEmpty(t, found, "nothing matches %s", pattern)
	return found
}

// succeed runs a program to its end, and returns its stdout.
func succeed(t *testing.T, env testkit.Env, stdin, program string, args ...string) string {
	t.Helper()
	process := testkit.Spawn(t, env, stdin, program, args...)
	require.Zero(t, process.Wait(t), "%s%s", &process.Stdout, &process.Stderr)
	return process.Stdout.String()
}

// await waits for something that a process brings about, and fails at once if the process ends first.
func await(t *testing.T, process *testkit.Process, what string, holds func() bool) {
	t.Helper()
	testkit.Until(t, what, func() bool {
		select {
		case <-process.Exited:
			t.Fatalf("it exited while the test waited for %s:\n%s%s", what, &process.Stdout, &process.Stderr)
		default:
		}
		return holds()
	})
}

// lastPort counts from below the ports that the system hands out, which another test could get before a slow server binds.
var lastPort atomic.Int64

func freePort(t *testing.T) string {
	t.Helper()
	const first, tries = 21000, 1000
	for range tries {
		port := strconv.FormatInt(first+lastPort.Add(1), 10)
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			require.NoError(t, listener.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return ""
}

// status returns a URL's status, or 0 if nothing answers.
func status(url string) int {
	reply, err := (&http.Client{Timeout: 10 * time.Second}).Get(url)
	if err != nil {
		return 0
	}
	defer reply.Body.Close()
	return reply.StatusCode
}

// withGo adds the settings of the go command, so that a child builds from the same caches.
func withGo(env testkit.Env) testkit.Env {
	env = env.With(nil)
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOFLAGS", "GOPROXY", "GOTOOLCHAIN", "XDG_CACHE_HOME"} {
		env[name] = os.Getenv(name)
	}
	return env
}

// assertWhole checks the evidence of a fleet.Request with one query.
func assertWhole(t *testing.T, doc *evidence.Evidence) {
	t.Helper()
	assert.Equal(t, evidence.StatusCollected, doc.Status)
	require.Len(t, doc.Pages, 2)
	require.NotEmpty(t, doc.Images)
	assert.Nil(t, doc.Pages[0].Reason)
	assert.Equal(t, evidence.Read, doc.Images[0].Status)
}
