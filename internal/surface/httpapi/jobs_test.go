package httpapi

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// follow opens a job's events. The function returns the next job, or nil at the stream's end.
func (s *site) follow(id string) func() *evidence.Job {
	stream, err := http.DefaultClient.Do(s.request(http.MethodGet, "/v1/jobs/"+id+"/events", ""))
	require.NoError(s.tb, err)
	s.tb.Cleanup(func() { _ = stream.Body.Close() })
	lines := bufio.NewScanner(stream.Body)
	return func() *evidence.Job {
		for lines.Scan() {
			if data, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
				require.NoError(s.tb, spec(s.tb).validate(s.tb, "#/components/schemas/Job", data))
				return new(parse[evidence.Job](response{tb: s.tb, body: data}))
			}
		}
		require.NoError(s.tb, lines.Err())
		return nil
	}
}

// held submits a job, and returns once its only search has arrived and is kept waiting.
func (s *site) held(f *fleet.Fleet) (string, *fakeweb.Hold) {
	hold := f.Web.Hold("slow")
	id := parse[evidence.Job](s.post("/v1/research?wait=0", s.asking("slow")).is(202)).ID
	testkit.Await(s.tb, hold.Arrived, "the search")
	return id, hold
}

func TestEventsFollowAJobToItsEnd(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	s, page := serveFleet(t, f, ""), f.Web.Hold(fakeweb.ProductPath("slow", 1))
	id, search := s.held(f)
	events := "/v1/jobs/" + id + "/events"
	s.do(s.request(http.MethodHead, events, "")).is(200)
	next := s.follow(id)
	job := next()
	assert.Equal(t, evidence.Count{Total: 1}, job.Progress.Searches)
	for search.Release(); job.Progress.Pages.Done < 1; {
		job = next()
	}
	assert.Equal(t, evidence.JobRunning, job.State)
	for page.Release(); job.State.Active(); {
		job = next()
	}
	assert.Equal(t, evidence.Count{Done: 2, Total: 2}, job.Progress.Images)
	assert.Nil(t, next())

	assert.Regexp(t, `^id: end\ndata: \{.*"state":"collected".*\}\n\n$`, s.get(events).is(200).body)
	s.get(events, "Last-Event-ID", "end").is(204)
}

func TestDrainingEndsWaitsAndStreams(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	s := serveFleet(t, f, "")
	id, hold := s.held(f)
	defer hold.Release()
	posted, read := s.later(http.MethodPost, "/v1/research"+patiently, s.asking("slow")), s.later(http.MethodGet, "/v1/evidence/"+id+patiently, "")
	next := s.follow(id)
	require.NotNil(t, next())
	s.get("/readyz").is(200)

	s.drain()
	posted().is(202)
	read().is(202)
	for job := next(); job != nil; job = next() {
		assert.True(t, job.State.Active())
	}
	s.get("/readyz").refused(503, evidence.CodeHost)
	s.get("/healthz").is(200)
}

func TestCancelAndResume(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	s, page := serveFleet(t, f, ""), f.Web.Hold(fakeweb.ProductPath("one", 1))
	waiting := s.later(http.MethodPost, "/v1/research"+patiently, s.asking("one"))
	testkit.Await(t, page.Arrived, "the page")
	id := parse[evidence.JobList](s.get("/v1/jobs")).Jobs[0].ID

	assert.Equal(t, evidence.JobCancelled, parse[evidence.Job](s.post("/v1/jobs/"+id+"/cancel", "").is(200)).State)
	assert.Equal(t, id, waiting().refused(409, evidence.CodeCancelled).JobID)
	assert.Equal(t, id, s.get("/v1/evidence/"+id+patiently).refused(409, evidence.CodeCancelled).JobID)
	page.Release()
	assert.Equal(t, id, parse[evidence.Evidence](s.post("/v1/jobs/"+id+"/resume"+patiently, "").is(200)).ID)
	assert.Equal(t, map[string]int{"one": 1}, f.Web.Searches())
}

func TestRetryPaysForWhatItSaidAndListsCanBeFiltered(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	s := serveFleet(t, f, "")
	f.Web.Handle("bad", fakeweb.Refusal(fakeweb.ServerBug))
	old := parse[evidence.Evidence](s.post("/v1/research"+patiently, asJSON(t, fleet.Request("a speaker", "good", "bad"))).is(200)).ID
	f.Web.Handle("bad", nil)

	cost := parse[evidence.RetryCost](s.get("/v1/jobs/" + old + "/retry-cost").is(200))
	require.Len(t, cost.Pays, 1)
	assert.Equal(t, "bad", cost.Pays[0].Query)
	for range 2 {
		assert.Equal(t, cost.ID, parse[evidence.Evidence](s.post("/v1/jobs/"+old+"/retry"+patiently, "").is(200)).ID)
	}
	assert.Equal(t, map[string]int{"good": 1, "bad": 2}, f.Web.Searches())
	assert.Equal(t, cost.ID, parse[evidence.Job](s.get("/v1/jobs/"+old)).RetriedAs)

	next := parse[evidence.JobList](s.get("/v1/jobs?limit=1")).Next
	for query, want := range map[string][]string{
		"": {cost.ID, old}, "state=&limit=&degraded=false": {cost.ID, old}, "state=collected&since=1h&limit=1000": {cost.ID, old},
		"limit=1": {cost.ID}, "limit=1&cursor=" + next: {old}, "degraded": {old}, "degraded=true": {old},
		"state=failed": nil, "scope=other": nil, "since=2999-01-01": nil,
	} {
		var ids []string
		for _, job := range parse[evidence.JobList](s.get("/v1/jobs?" + query).is(200)).Jobs {
			ids = append(ids, job.ID)
		}
		assert.Equal(t, want, ids, query)
	}
}
