package httpapi

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestEachCodeHasItsStatus(t *testing.T) {
	t.Parallel()
	for status, codes := range map[int][]evidence.Code{
		400: {evidence.CodeValidation}, 404: {evidence.CodeNotFound}, 500: {evidence.CodeInternal},
		409: {evidence.CodeReconciliationRequired, evidence.CodeCheckpointConflict, evidence.CodeCancelled},
		503: {
			evidence.CodeConfig, evidence.CodeCheckpointRequired, evidence.CodeHost, evidence.CodeDNS, evidence.CodeTransport,
			evidence.CodeTimeout, evidence.CodeAuth, evidence.CodeQuota, evidence.CodeRateLimit, evidence.CodeRejected, evidence.CodeResponse,
		},
	} {
		for _, code := range codes {
			assert.Equal(t, status, statusOf(code), code)
		}
	}
}

func TestEveryMistakeGetsTheJSONBody(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	s := serveFleet(t, f, "")
	for _, route := range append(s.routes(), s.probes()...) {
		wrong := s.do(s.request(http.MethodPut, route.filled(unknownID), ""))
		wrong.refused(405, codeMethodNotAllowed)
		assert.Contains(t, wrong.header.Get("Allow"), route.method)
		if strings.Contains(route.path, "{id}") || strings.Contains(route.path, "{ref}") {
			s.do(s.request(route.method, route.filled(unknownID), "")).refused(404, evidence.CodeNotFound)
			s.do(s.request(route.method, route.filled("%FF-is-no-id-of-ours"), "")).refused(400, evidence.CodeValidation)
		}
	}
	for _, path := range []string{"/v1", "/v1/", "/v1/jobs/", "/v2/research", "/%FF", "/healthz/more"} {
		s.get(path).refused(404, evidence.CodeNotFound)
	}
	for path, field := range map[string]string{
		"/v1/jobs?state=done": "state", "/v1/jobs?limit=0": "limit", "/v1/jobs?limit=1001": "limit", "/v1/jobs?limit=ten": "limit",
		"/v1/jobs?degraded=maybe": "degraded", "/v1/jobs?cursor=x": "cursor", "/v1/jobs?since=%FF": "since", "/v1/jobs?scope=100%": "",
		"/v1/usage?scope=": "scope", "/v1/usage?until=soon": "until", "/v1/usage?since=1d&until=2d": "until", "/v1/evidence/" + unknownID + "?wait=x": "wait",
	} {
		assert.Equal(t, field, s.get(path).refused(400, evidence.CodeValidation).Failures[0].Field, path)
	}
	for _, wait := range []string{"10m1s", "601", "-1s", "soon", "NaN"} {
		assert.Equal(t, "wait", s.post("/v1/research?wait="+wait, s.asking("one")).refused(400, evidence.CodeValidation).Failures[0].Field)
	}
	for _, path := range []string{"/v1/research", "/v1/finalize", "/v1/images"} {
		assert.Contains(t, s.post(path, "").refused(400, evidence.CodeValidation).Message, "empty")
		assert.Contains(t, s.post(path, "x", "Content-Encoding", "gzip").refused(400, evidence.CodeValidation).Message, "compressed")
	}
	assert.Empty(t, parse[evidence.JobList](s.get("/v1/jobs")).Jobs)

	assert.NotContains(t, s.get(QueuesPath+"panic").refused(500, evidence.CodeInternal).Message, "private")
	assert.Contains(t, s.log.String(), "a private detail")
}

func TestAJobThatCannotSearchNamesTheSetting(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env = f.Env.With(testkit.Env{"WEB_SEARCH_API_KEY": ""})
	s := serveFleet(t, f, "")
	failure := s.post("/v1/research"+patiently, s.asking("one")).refused(503, evidence.CodeConfig)
	assert.Contains(t, failure.Message, "WEB_SEARCH_API_KEY")
	assert.Equal(t, failure, s.get("/v1/evidence/"+failure.JobID).refused(503, evidence.CodeConfig))
}

func TestAStoresNameAndAddressAreOnlyInTheLog(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	s := serveFleet(t, f, "")
	f.Env = f.Env.With(testkit.Env{"AWS_SECRET_ACCESS_KEY": "not-the-secret"})
	s.Client = f.Open(t).Client

	assert.Equal(t, "the store cannot be used", s.get("/v1/evidence/"+unknownID).refused(503, evidence.CodeHost).Message)
	assert.Contains(t, s.log.String(), f.Env["S3_BUCKET"])
}

func TestWithoutRedisStoredEvidenceIsStillServed(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	s := serveFleet(t, f, "")
	id := parse[evidence.Evidence](s.post("/v1/research"+patiently, s.asking("one")).is(200)).ID
	f.Redis.Kill()

	s.post("/v1/research", s.asking("one")).is(200)
	s.get("/v1/evidence/" + id + patiently).is(200)
	s.post("/v1/finalize", asJSON(t, claiming(id, 150))).is(200)
	s.post("/v1/research", s.asking("two")).refused(503, evidence.CodeHost)
	assert.Equal(t, "Redis cannot be used", s.get("/v1/jobs").refused(503, evidence.CodeHost).Message)
	assert.Contains(t, s.log.String(), f.Redis.Addr)
	assert.Contains(t, s.get("/metrics").is(200).body, "refleet_redis_up 0")
	for range 2 {
		assert.Equal(t, "not ready", s.get("/readyz").refused(503, evidence.CodeHost).Message)
	}
	assert.Equal(t, 1, strings.Count(s.log.String(), `"not ready"`))
	s.get("/healthz").is(200)
}
