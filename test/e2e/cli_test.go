//go:build unix

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestTheDemoRunsAnywhereAndItsCommandsWorkAsTyped(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env["REFLEET_DATA_DIR"] = filepath.Join(t.TempDir(), "it's a folder")
	onFleet := f.Env.With(testkit.Env{"REDIS_URL": "redis://" + testkit.FreeAddr(t)})
	shell := func(line string) *testkit.Process {
		return testkit.Spawn(t, onFleet, "", "sh", "-c", `cd "$0" && `+line, t.TempDir())
	}
	demo := shell(fleet.Program(t, "enqueue") + " demo")
	doc := decode[evidence.Evidence](t, output(t, demo))
	assert.Equal(t, evidence.StatusCollected, doc.Status)

	var last string
	for line := range strings.Lines(demo.Stderr.String()) {
		if strings.HasPrefix(line, "  ") {
			last = output(t, shell(line))
		}
	}
	final := decode[evidence.Evidence](t, last)
	assert.Equal(t, evidence.StatusFinal, final.Status)
	rechecked := decode[evidence.Recheck](t, output(t, f.Enqueue(t, "", "recheck", final.ID)))
	assert.Equal(t, 3, rechecked.Count(evidence.ClaimHolds), "the demo's pages are read again on the made-up web")
	more := decode[evidence.Evidence](t, output(t, f.Enqueue(t, "", "demo", "--follow-up")))
	assert.Equal(t, doc.Pages, more.Pages[:len(doc.Pages)])
	assert.Contains(t, *more.Pages[len(doc.Pages)].Title, "manual")

	assert.Empty(t, f.Web.Searches(), "the real provider is not asked")
	assert.Zero(t, decode[evidence.Usage](t, output(t, f.Enqueue(t, "", "usage"))).Total)
	assert.Equal(t, evidence.DemoScope, decode[evidence.JobList](t, output(t, f.Enqueue(t, "", "list"))).Jobs[0].Scope)
	assert.Equal(t, evidence.CodeValidation, failure(t, f.Enqueue(t, "", "retry", doc.ID), 2).Code)
	posing := f.Enqueue(t, `{"intent":"create","text":"real","scope":"demo"}`, "research")
	assert.Equal(t, "scope", failure(t, posing, 2).Failures[0].Field)
}

func TestEachFailureHasItsCodeAndExitStatus(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	delete(f.Env, "WEB_SEARCH_API_KEY")
	request := encode(t, fleet.Request("a speaker", "one"))
	for _, tc := range []struct {
		args, stdin string
		status      int
		code        evidence.Code
		says        string
	}{
		{"", "", 2, evidence.CodeValidation, "--help"},
		{"research --colour", "", 2, evidence.CodeValidation, "--colour"},
		{"research", "", 2, evidence.CodeValidation, "empty"},
		{"research missing.json", "", 2, evidence.CodeValidation, "missing.json"},
		{"research --no-wait", request, 2, evidence.CodeValidation, "needs a fleet"},
		{"research", `{"intent":"create","text":"x","\u001b[2J":1}`, 2, evidence.CodeValidation, `\x1b[2J: is not a known field`},
		{"research", request, 1, evidence.CodeConfig, "WEB_SEARCH_API_KEY"},
		{"get ../../etc", "", 2, evidence.CodeValidation, "is not an id"},
		{"get ref-0000000000000000", "", 1, evidence.CodeNotFound, "ref-0000000000000000"},
		{"blob sha256:" + strings.Repeat("0", 64), "", 1, evidence.CodeNotFound, "no blob"},
		{"list --since yesterday", "", 2, evidence.CodeValidation, "since"},
	} {
		command := f.Enqueue(t, tc.stdin, strings.Fields(tc.args)...)
		assert.Equal(t, tc.code, failure(t, command, tc.status).Code, tc.args)
		assert.Contains(t, command.Stderr.String(), tc.says)
	}

	f.Env["WEB_SEARCH_QPS"], f.Env["REFLEET_DNS_SERVERS"] = "fast", "resolver"
	assert.Regexp(t, "WEB_SEARCH_QPS.*REFLEET_DNS_SERVERS", failure(t, f.Enqueue(t, request, "research"), 1).Message)
}

func TestAServerThatIsDownIsNamed(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	healthy, nowhere := f.Env, testkit.FreeAddr(t)
	request := encode(t, fleet.Request("a speaker", "one"))
	for setting, url := range map[string]string{"REDIS_URL": "redis://:hunter2@" + nowhere, "S3_ENDPOINT": "http://" + nowhere} {
		f.Env = healthy.With(testkit.Env{setting: url})
		for _, input := range []string{request, request + "\n" + request} {
			command := f.Enqueue(t, input, "research")
			assert.Equal(t, evidence.CodeHost, failure(t, command, 1).Code)
			assert.Contains(t, command.Stderr.String(), nowhere)
			assert.NotContains(t, command.Stdout.String(), nowhere)
			assert.NotContains(t, command.Stdout.String()+command.Stderr.String(), "hunter2")
		}
	}
}

func TestAnInterruptedWaiterLeavesItsJobToTheFleet(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	request := encode(t, fleet.Request("a speaker", "one"))
	waiter := f.StartEnqueue(t, request, "research")
	testkit.Until(t, "word of the missing worker", func() bool { return strings.Contains(waiter.Stderr.String(), "a worker on the search queue") })
	require.NoError(t, waiter.Signal(os.Interrupt))
	assert.Contains(t, failure(t, waiter, 1).Message, "interrupted")

	job := decode[evidence.Job](t, output(t, f.Enqueue(t, request, "research", "--no-wait")))
	assert.Equal(t, evidence.JobQueued, job.State)
	assert.Equal(t, job, decode[evidence.Job](t, output(t, f.Enqueue(t, "", "get", job.ID))))
	assert.Equal(t, evidence.JobCancelled, decode[evidence.Job](t, output(t, f.Enqueue(t, "", "cancel", job.ID))).State)
	assert.Equal(t, evidence.JobQueued, decode[evidence.Job](t, output(t, f.Enqueue(t, "", "resume", job.ID))).State)

	f.StartWorker(t)
	assert.Equal(t, evidence.JobCollected, decode[evidence.Job](t, output(t, f.Enqueue(t, "", "resume", "--wait", job.ID))).State)
	assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
}

func TestACommandSaysWhatPassingTroubleCost(t *testing.T) {
	t.Parallel()
	f, request := fleet.Embedded(t), fleet.Request("a speaker")
	request.Links = []string{"https://" + testkit.FreeAddr(t), f.Web.URL("/missing")}
	command := f.Enqueue(t, encode(t, request), "research")
	id := decode[evidence.Evidence](t, output(t, command)).ID
	assert.Regexp(t, `lost 1 of 2 pages to passing trouble \(p1: transport\).*enqueue retry `+id, command.Stderr.String())
	assert.Equal(t, id, decode[evidence.JobList](t, output(t, f.Enqueue(t, "", "list", "--degraded"))).Jobs[0].ID)
}

func TestAnOperatorSeesAFailedSearchAndPaysForOnlyThat(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Web.Handle("flaky", fakeweb.Refusal(fakeweb.ServerBug))
	request := encode(t, fleet.Request("a speaker", "flaky", "good"))
	id := decode[evidence.Evidence](t, output(t, f.Enqueue(t, request, "research"))).ID
	again := f.Enqueue(t, request, "research")
	assert.Regexp(t, "saved evidence.*enqueue retry "+id, again.Stderr.String())
	assert.Equal(t, id, decode[evidence.JobList](t, output(t, f.Enqueue(t, "", "list", "--degraded"))).Jobs[0].ID)

	f.Web.Handle("flaky", nil)
	cost := decode[evidence.RetryCost](t, output(t, f.Enqueue(t, "", "retry", "--dry-run", id)))
	retry := f.Enqueue(t, "", "retry", id)
	assert.Equal(t, cost.ID, decode[evidence.Evidence](t, output(t, retry)).ID)
	assert.Contains(t, retry.Stderr.String(), `pays for "flaky".`)
	assert.Contains(t, f.Enqueue(t, "", "retry", id).Stderr.String(), "pays for nothing")
	assert.Equal(t, cost.ID, decode[evidence.Job](t, output(t, f.Enqueue(t, "", "get", "--job", id))).RetriedAs)
	assert.Equal(t, 3, decode[evidence.Usage](t, output(t, f.Enqueue(t, "", "usage", "--since", "1h"))).Total)
	assert.Zero(t, decode[evidence.Usage](t, output(t, f.Enqueue(t, "", "usage", "--scope", "nobody", "--by-scope"))).Total)
	for _, command := range []string{"usage", "list"} {
		assert.Equal(t, "scope", failure(t, f.Enqueue(t, "", command, "--scope", ""), 2).Failures[0].Field)
	}
	costs := f.Enqueue(t, "", "retry", "--dry-run", "lamp", id)
	assert.Equal(t, 2, costs.Status)
	assert.Regexp(t, `^\{"error".*\n\{"id":"`+cost.ID, costs.Stdout.String(), "a bad id does not hide the rest")
}

func TestAModuleOutsideTheCheckoutRunsAJob(t *testing.T) {
	t.Parallel()
	f, dir := fleet.OnServers(t), t.TempDir()
	f.StartWorker(t)
	for _, file := range []string{"examples/research/main.go", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(testkit.Root(), file))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, filepath.Base(file)), data, 0o600))
	}
	// The host starts from Refleet's own requirements, so that nothing is fetched.
	requirements, err := os.ReadFile(filepath.Join(testkit.Root(), "go.mod"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), requirements, 0o600))
	for _, args := range [][]string{
		{"mod", "edit", "-module=example.org/host", "-require=example.com/refleet@v0.0.0", "-replace=example.com/refleet=" + testkit.Root()},
		{"mod", "edit", "-dropreplace=github.com/ebitengine/purego@v0.8.3"},
		{"list", "-deps"},
		// With those requirements shown to do, a workspace spares compiling Refleet's packages again under a version.
		{"work", "init", ".", testkit.Root()},
		{"build", "-ldflags=-s -w", "-o", "host", "."},
	} {
		command := exec.Command("go", args...)
		command.Dir, command.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOPROXY=off")
		said, err := command.CombinedOutput()
		require.NoError(t, err, "%s", said)
	}

	assert.Contains(t, output(t, testkit.Spawn(t, f.Env, "", filepath.Join(dir, "host"), "a query")), "p3 candidate ready")
	assert.Equal(t, map[string]int{"a query": 1}, f.Web.Searches())
}
