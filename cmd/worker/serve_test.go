package main

import (
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func asking(query string) string {
	return `{"intent":"restore","text":"a speaker","plan":{"queries":[{"purpose":"identify","query":"` + query + `","count":1}]}}`
}

func TestReadyMeansThatTheBucketAndRedisAreThere(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	w := launch(t, f.Env.With(testkit.Env{"WEB_SEARCH_API_KEY": ""})).serving()
	w.get("/readyz")

	f.Redis.Kill()
	assert.NotContains(t, w.expect(http.StatusServiceUnavailable, http.MethodGet, "/readyz", ""), f.Redis.Addr)
	w.get("/healthz")
	f.Redis.Restart(t)
	testkit.Until(t, "the worker to be ready again", func() bool {
		status, _ := call(t, http.MethodGet, w.url+"/readyz", "")
		return status == http.StatusOK
	})

	store, err := minio.New(strings.TrimPrefix(f.Env["S3_ENDPOINT"], "http://"), &minio.Options{
		Creds: credentials.NewStaticV4(f.Env["AWS_ACCESS_KEY_ID"], f.Env["AWS_SECRET_ACCESS_KEY"], ""),
	})
	require.NoError(t, err)
	require.NoError(t, store.RemoveBucketWithOptions(t.Context(), f.Env["S3_BUCKET"], minio.RemoveBucketOptions{ForceDelete: true}))
	w.expect(http.StatusServiceUnavailable, http.MethodGet, "/readyz", "")
}

func TestDrainingAnswersWaitersAndRecordsTheSearchInFlight(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	w, hold := launch(t, f.Env).serving(), f.Web.Hold("slow")
	answered := make(chan string, 1)
	go func() {
		defer close(answered)
		answered <- w.expect(http.StatusAccepted, http.MethodPost, "/v1/research?wait=10m", asking("slow"))
	}()
	testkit.Await(t, hold.Arrived, "the search")

	w.stop()
	var job evidence.Job
	require.NoError(t, json.Unmarshal([]byte(testkit.Await(t, answered, "the waiter's answer")), &job))
	w.expect(http.StatusServiceUnavailable, http.MethodGet, "/readyz", "")
	w.get("/healthz")
	assert.Contains(t, w.get("/v1/jobs/"+job.ID+"/events"), `"state":"running"`)
	hold.Release()
	require.Zero(t, w.wait())
	assert.NotContains(t, w.stderr.String(), "cut off")

	assert.Contains(t, launch(t, f.Env).serving().get("/v1/evidence/"+job.ID+"?wait=10m"), `"outcome":"received"`)
	assert.Equal(t, map[string]int{"slow": 1}, f.Web.Searches())
}

func TestAsynqmonShowsTheQueuesAndLoadsNothingFromOutside(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	w := launch(t, f.Env, "--queues=page,image,assemble").serving()
	var job evidence.Job
	require.NoError(t, json.Unmarshal([]byte(w.expect(http.StatusAccepted, http.MethodPost, "/v1/research?wait=0", asking("one"))), &job))

	queues := w.get("/queues/api/queues")
	for _, name := range []string{"search", "page", "image", "assemble"} {
		assert.Contains(t, queues, `"queue":"`+name+`"`)
	}
	assert.Contains(t, w.get("/queues/api/queues/search/pending_tasks"), `"payload":"{\"job\":\"`+job.ID+`\"`)
	w.expect(http.StatusNoContent, http.MethodPost, "/queues/api/queues/page:pause", "")
	assert.Contains(t, w.get("/queues/api/queues/page"), `"paused":true`)

	for _, path := range []string{"/queues", "/queues/queues/search", "/queues/static/missing.js"} {
		page := w.get(path)
		assert.Contains(t, page, `<div id="root">`)
		assert.NotContains(t, page, "https://")
	}
	script := regexp.MustCompile(`<script src="([^"]+)"`).FindStringSubmatch(w.get("/queues/"))[1]
	got, err := http.Get(w.url + script)
	require.NoError(t, err)
	defer got.Body.Close()
	_, _ = io.Copy(io.Discard, got.Body)
	assert.Contains(t, got.Header.Get("Content-Type"), "javascript")
	assert.Contains(t, got.Header.Get("Content-Security-Policy"), "default-src 'self'")

	w.stop()
	require.Zero(t, w.wait())
	observer, err := f.Open(t).OpenState()
	require.NoError(t, err)
	testkit.Until(t, "the worker's connections to close", func() bool {
		return strings.Count(observer.Redis.ClientList(t.Context()).Val(), "\n") == 1
	})
}

func TestOnlyTheWorkerLinksAsynqmon(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	for program, links := range map[string]bool{".": true, "../enqueue": false} {
		packages, err := exec.Command("go", "list", "-deps", program).Output()
		require.NoError(t, err)
		assert.Equal(t, links, strings.Contains(string(packages), "hibiken/asynqmon"), program)
	}
}

func TestTheDemoIgnoresAFleetAndAKey(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	w := launch(t, f.Env.With(testkit.Env{"REDIS_URL": "redis://" + testkit.FreeAddr(t)}), "--demo").serving()
	assert.Contains(t, w.expect(http.StatusOK, http.MethodPost, "/v1/research?wait=10m", asking("Ondrelle Halo size")), "104 × 104 × 172 mm")
	assert.Contains(t, w.get("/v1/jobs"), `"scope":"demo"`)
	assert.Empty(t, f.Web.Searches())
}
