package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { fleet.Main(m) }

// running is the command, run in this process.
type running struct {
	t              *testing.T
	stdout, stderr testkit.Output
	// stop is SIGTERM.
	stop   func()
	exited chan struct{}
	status int
	url    string
}

func launch(t *testing.T, env testkit.Env, args ...string) *running {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	w := &running{t: t, stop: stop, exited: make(chan struct{})}
	go func() {
		defer close(w.exited)
		w.status = run(ctx, append([]string{"--listen", "127.0.0.1:0"}, args...), env.Get, &w.stdout, &w.stderr)
	}()
	t.Cleanup(func() { w.wait() })
	return w
}

func (w *running) wait() int {
	testkit.Await(w.t, w.exited, "the worker to exit")
	return w.status
}

// serving returns once the worker has logged its address.
func (w *running) serving() *running {
	w.t.Helper()
	listening := regexp.MustCompile(`"listen":"([^"]+)"`)
	testkit.Until(w.t, "the worker to serve", func() bool {
		select {
		case <-w.exited:
			w.t.Fatalf("the worker exited: %s", &w.stderr)
		default:
		}
		return listening.MatchString(w.stderr.String())
	})
	w.url = "http://" + listening.FindStringSubmatch(w.stderr.String())[1]
	return w
}

// failure waits for the worker to refuse to run.
func (w *running) failure(status int, code evidence.Code) string {
	w.t.Helper()
	require.Equal(w.t, status, w.wait(), w.stderr.String())
	var body evidence.ErrorBody
	require.NoError(w.t, json.Unmarshal([]byte(w.stdout.String()), &body))
	assert.Equal(w.t, code, body.Error.Code)
	assert.Contains(w.t, w.stderr.String(), body.Error.Message)
	return body.Error.Message
}

func call(t *testing.T, method, url, body string) (int, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Close = true
	got, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer got.Body.Close()
	answer, err := io.ReadAll(got.Body)
	require.NoError(t, err)
	return got.StatusCode, string(answer)
}

func (w *running) expect(status int, method, path, body string) string {
	w.t.Helper()
	got, answer := call(w.t, method, w.url+path, body)
	require.Equal(w.t, status, got, "%s: %.300s", path, answer)
	return answer
}

func (w *running) get(path string) string {
	w.t.Helper()
	return w.expect(http.StatusOK, http.MethodGet, path, "")
}

func embedded(t *testing.T) testkit.Env { return testkit.Env{"REFLEET_DATA_DIR": t.TempDir()} }

func TestHelpNamesEveryFlag(t *testing.T) {
	t.Parallel()
	w := launch(t, embedded(t), "--help")
	require.Zero(t, w.wait())
	for _, flag := range []string{"--queues", "--listen", "--slots", "--demo"} {
		assert.Contains(t, w.stdout.String(), flag)
	}
}

func TestWrongUsageExitsWith2(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"--queue=page": "--queue", "--queues=pages": "pages", "--queues=": "--queues", "extra": "extra",
		"--slots=page=0": "from 1 to", "--slots=page=10001": "from 1 to", "--queues=page --slots=image=2": "one that is served",
	} {
		assert.Contains(t, launch(t, embedded(t), strings.Fields(args)...).failure(2, evidence.CodeValidation), want, args)
	}
	_, err := flags{Queues: []tasks.Queue{tasks.Page}, Slots: map[tasks.Queue]int{tasks.Page: maxSlots}}.slots()
	assert.NoError(t, err)
}

func TestAskingForTheRenderQueueNeedsABrowser(t *testing.T) {
	t.Parallel()
	assert.Contains(t, launch(t, embedded(t), "--queues=render").failure(1, evidence.CodeConfig), "REFLEET_BROWSER")
}

func TestEveryBadSettingIsNamedAtOnce(t *testing.T) {
	t.Parallel()
	bad := testkit.Env{
		"REDIS_URL": "http://:hunter2@host", "WEB_SEARCH_QPS": "fast", "WEB_SEARCH_PROVIDER": "other", "REFLEET_DNS_SERVERS": "a name",
		"ABELIEN_REFERENCE_IMAGE_CONVERTER": "relative", "REFLEET_ALLOW_NETWORKS": "all", "S3_ENDPOINT": "",
	}
	message := launch(t, bad).failure(1, evidence.CodeConfig)
	for name := range bad {
		assert.Contains(t, message, name)
	}
	assert.NotContains(t, message, "hunter2")
	assert.Contains(t, launch(t, embedded(t), "--queues=page").failure(1, evidence.CodeConfig), "REDIS_URL")
}

func TestWithoutATokenOnlyLoopbackIsListenedOn(t *testing.T) {
	t.Parallel()
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", ""} {
		assert.Contains(t, launch(t, embedded(t), "--listen="+address).failure(1, evidence.CodeConfig), "REFLEET_TOKEN", address)
		_, err := resolve(address, true)
		assert.NoError(t, err, address)
	}
	assert.Contains(t, launch(t, embedded(t), "--listen=8080").failure(1, evidence.CodeConfig), "HOST:PORT")

	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	assert.Contains(t, launch(t, embedded(t), "--listen="+taken.Addr().String()).failure(1, evidence.CodeConfig), "--listen")

	w := launch(t, embedded(t).With(testkit.Env{"REFLEET_TOKEN": "secret"}), "--listen=localhost:0").serving()
	w.expect(http.StatusUnauthorized, http.MethodGet, "/queues/api/queues", "")
	w.get("/readyz")
	w.url = strings.Replace(w.url, "//", "//anyone:secret@", 1)
	w.get("/queues/api/queues")
}

func TestAServerThatCannotBeReachedIsNamed(t *testing.T) {
	t.Parallel()
	f, nowhere := fleet.OnServers(t), testkit.FreeAddr(t)
	noRedis := launch(t, f.Env.With(testkit.Env{"REDIS_URL": "redis://:hunter2@" + nowhere}))
	noStore := launch(t, f.Env.With(testkit.Env{"S3_ENDPOINT": "http://" + nowhere}))
	impatient := launch(t, f.Env.With(testkit.Env{"REDIS_URL": "redis://" + nowhere}))
	impatient.stop()
	assert.Zero(t, impatient.wait())
	assert.Equal(t, "Redis cannot be used", noRedis.failure(1, evidence.CodeHost))
	assert.Contains(t, noRedis.stderr.String(), "The worker cannot run: REFERENCE_HOST: Redis cannot be used: "+nowhere)
	assert.NotContains(t, noRedis.stderr.String(), "hunter2")
	assert.Equal(t, "the store cannot be used", noStore.failure(1, evidence.CodeHost))
	assert.Regexp(t, "The worker cannot run: .*"+nowhere, noStore.stderr.String())
}
