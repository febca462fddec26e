package browser

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// pids returns the running Chromium's processes of one type, as it lists them itself.
func (s *site) pids(t *testing.T, kind string) []int {
	running, err := s.process(t.Context())
	require.NoError(t, err)
	info, err := cdp.Call(t.Context(), running, systeminfo.GetProcessInfo, cdp.Empty{})
	require.NoError(t, err)
	var pids []int
	for _, process := range info.ProcessInfo {
		if process.Type == kind && process.ID > 0 {
			pids = append(pids, int(process.ID))
		}
	}
	return pids
}

func TestAPageThatRunsWildCostsOnlyItself(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	browser := s.pids(t, "browser")
	require.Len(t, browser, 1)

	for i, script := range []string{
		`const kept = []; for (;;) kept.push(new Array(1e6).fill(1.5))`,
		`const kept = []; try { for (;;) kept.push(new ArrayBuffer(1e8)) } catch { out.append(kept.length < 16 ? " refused" : " unbounded") }`,
	} {
		page := s.render(t, s.page(fmt.Sprint("/greedy", i), "<p id=out>Memory</p><script>"+script+"</script>"))
		if i == 0 || page.Reason != "" {
			assert.Equal(t, evidence.ReasonTooLarge, page.Reason, page.Cause)
		} else {
			assert.Equal(t, "Memory refused", read(t, page).Text)
		}
	}

	spinning := make(chan struct{})
	s.mux.HandleFunc("/spinning", func(http.ResponseWriter, *http.Request) { close(spinning) })
	endless := s.page("/endless", `<p>Lumo<script>fetch("/spinning"); for (;;);</script>`)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := s.Render(ctx, Request{URL: endless})
		ended <- err
	}()
	testkit.Await(t, spinning, "the endless script")
	assert.Equal(t, lampText, s.text(t, shop+"/lamp"))
	cancel()
	require.ErrorIs(t, testkit.Await(t, ended, "the read to end"), context.Canceled)

	s.limits.total = time.Second
	assert.Equal(t, evidence.ReasonTimeout, s.render(t, s.page("/mute", `<p>Lumo<script>for (;;);</script>`)).Reason)
	s.limits.settle, s.limits.total = time.Second, testkit.Deadline
	assert.Contains(t, s.text(t, s.page("/restless", `<p id=out>Lumo</p><script>setInterval(() => out.append(" and"), 20)</script>`)), "Lumo")

	assert.Equal(t, browser, s.pids(t, "browser"), "the browser stays warm")
	testkit.Until(t, "the pages' processes to end", func() bool { return len(s.pids(t, "renderer")) == 0 })
}

func TestABrowserThatDiesCostsOnlyThePageAtFault(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	arrived := make(chan struct{})
	first := sync.OnceFunc(func() { close(arrived) })
	s.mux.HandleFunc("/innocent", func(out http.ResponseWriter, req *http.Request) {
		if len(s.asked("/innocent")) == 1 {
			first()
			<-req.Context().Done()
		}
		fmt.Fprint(out, "<p>Lumo")
	})
	s.mux.HandleFunc("/deadly", func(_ http.ResponseWriter, req *http.Request) {
		<-arrived
		assert.NoError(t, syscall.Kill(s.pids(t, "browser")[0], syscall.SIGKILL))
		<-req.Context().Done()
	})
	var reads sync.WaitGroup
	reads.Go(func() { assert.Equal(t, "Lumo", s.text(t, shop+"/innocent")) })
	assert.Equal(t, evidence.ReasonTooLarge, s.render(t, shop+"/deadly").Reason)
	reads.Wait()
	assert.Len(t, s.asked("/deadly"), 2)
}

// TestAWorkerToKill is the other process of the next test.
func TestAWorkerToKill(t *testing.T) {
	if os.Getenv("WORKER_SECRET") == "" {
		t.Skip("another test runs this one")
	}
	s := newSite(t)
	s.mux.HandleFunc("/spinning", func(http.ResponseWriter, *http.Request) { fmt.Println("spinning") })
	t.Fatal("the read ended: ", s.render(t, s.page("/endless", `<script>fetch("/spinning"); for (;;);</script>`)))
}

// startedIn returns the live processes that work in dir, or name it in their command.
func startedIn(t *testing.T, dir string) procfs.Procs {
	all, err := procfs.AllProcs()
	require.NoError(t, err)
	return slices.DeleteFunc(all, func(process procfs.Proc) bool {
		line, _ := process.CmdLine()
		cwd, _ := process.Cwd()
		return !strings.Contains(cwd+strings.Join(line, " "), dir)
	})
}

func TestTheBrowserHasNoSecretOfItsWorkerAndDoesNotOutliveIt(t *testing.T) {
	t.Parallel()
	program := testkit.Browser(t)
	dir, err := os.MkdirTemp("", "") //nolint:usetesting // A test's own folder is too long a path for Chromium's socket.
	require.NoError(t, err)
	defer os.RemoveAll(dir)
	worker := testkit.Spawn(t, testkit.Env{"WORKER_SECRET": "hunter2", "TMPDIR": dir, "REFLEET_BROWSER": program}, "", os.Args[0], "-test.run=TestAWorkerToKill")
	testkit.Until(t, "the worker's page", func() bool { return worker.Stdout.String() != "" })
	require.Equal(t, "spinning\n", worker.Stdout.String())

	started := startedIn(t, dir)
	require.Greater(t, len(started), 3)
	for _, process := range started {
		environment, _ := process.Environ()
		assert.NotContains(t, strings.Join(environment, " "), "hunter2")
	}
	worker.Kill()
	testkit.Until(t, "the browser to end", func() bool { return len(startedIn(t, dir)) == 0 })
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestTheSandboxIsNeverDroppedSilently(t *testing.T) {
	program := testkit.Browser(t)
	start := func(program string) error {
		b := New(Config{Program: program})
		defer b.Close()
		_, err := b.Start(t.Context())
		return err
	}
	if err := start(program); os.Geteuid() == 0 || err != nil {
		assert.ErrorIs(t, err, ErrSandbox)
	}
	// This test is not parallel: a file cannot be run while a process that was forked meanwhile holds it open.
	launcher := filepath.Join(t.TempDir(), "launcher")
	require.NoError(t, os.WriteFile(launcher, []byte("#!/bin/sh\nexec "+program+` --no-sandbox "$@"`), 0o700))
	assert.ErrorContains(t, start(launcher), "adds --no-sandbox")

	require.NoError(t, os.WriteFile(launcher, []byte("#!/bin/sh\necho libnss3 is missing >&2"), 0o700))
	assert.ErrorContains(t, start(launcher), "libnss3 is missing")
	assert.ErrorContains(t, start(launcher+"-gone"), "launcher-gone")
}
