package fleet

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

var built struct {
	sync.Once
	output []byte
	err    error
}

// Program returns the path of enqueue or worker, built once for the package. As in the image it has no
// debugging tables, which halves the time to link it.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	testkit.Slow(tb)
	dir := filepath.Join(testkit.SharedDir(tb), "bin")
	built.Do(func() {
		install := exec.Command("go", "install", "-ldflags=-s -w", "./cmd/...")
		install.Dir, install.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+dir)
		built.output, built.err = install.CombinedOutput()
	})
	require.NoError(tb, built.err, "%s", built.output)
	return filepath.Join(dir, name)
}

// Worker is a real worker process.
type Worker struct {
	*testkit.Process
	// URL is where it serves HTTP.
	URL string
}

var listening = regexp.MustCompile(`"listen":"([^"]+)"`)

// StartWorker starts a worker process on a free port, and returns once it serves.
func (f *Fleet) StartWorker(tb testing.TB, args ...string) *Worker {
	tb.Helper()
	w := &Worker{Process: testkit.Spawn(tb, f.Env, "", Program(tb, "worker"), append([]string{"--listen", "127.0.0.1:0"}, args...)...)}
	showOnFailure(tb, &w.Stderr)
	testkit.Until(tb, "the worker to serve", func() bool {
		select {
		case <-w.Exited:
			tb.Fatalf("the worker exited with %d", w.Status)
		default:
		}
		return listening.MatchString(w.Stderr.String())
	})
	w.URL = "http://" + listening.FindStringSubmatch(w.Stderr.String())[1]
	return w
}

// StartEnqueue starts an enqueue process.
func (f *Fleet) StartEnqueue(tb testing.TB, stdin string, args ...string) *testkit.Process {
	tb.Helper()
	return testkit.Spawn(tb, f.Env, stdin, Program(tb, "enqueue"), args...)
}

// Enqueue runs an enqueue process to its end.
func (f *Fleet) Enqueue(tb testing.TB, stdin string, args ...string) *testkit.Process {
	tb.Helper()
	process := f.StartEnqueue(tb, stdin, args...)
	process.Wait(tb)
	return process
}

// StartAgent returns an MCP client of an "enqueue mcp" process.
func (f *Fleet) StartAgent(tb testing.TB) *mcp.ClientSession {
	tb.Helper()
	server := exec.Command(Program(tb, "enqueue"), "mcp")
	server.Env = f.Env.List()
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(tb.Context(), &mcp.CommandTransport{Command: server}, nil)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = agent.Close() })
	return agent
}
