package httpapi

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestNoParameterIsIgnored(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), "")
	for _, route := range s.routes() {
		if strings.HasPrefix(route.path, apiPrefix) {
			refusal := s.do(s.request(route.method, route.filled(unknownID)+"?tenant=acme", "")).refused(http.StatusBadRequest, evidence.CodeValidation)
			assert.Contains(t, refusal.Message, "tenant: is not a parameter", route.path)
		}
	}
	for query, want := range map[string]string{
		"scopes=acme":             "scopes: is not a parameter of this route, which takes state, scope, since, degraded, limit, cursor",
		"Scope=acme":              "Scope: is not a parameter",
		"scope=":                  "scope: is empty",
		"scope":                   "scope: is empty",
		"scope=+":                 "scope: is empty",
		"scope=acme&scope=other":  "scope: is given more than once",
		"scope=acme;state=failed": "the query string cannot be read",
	} {
		assert.Contains(t, s.get("/v1/jobs?"+query).refused(http.StatusBadRequest, evidence.CodeValidation).Message, want)
	}
	assert.Len(t, s.get("/v1/jobs?a&b&c&d&e&f&g&h&i&j&k").refused(http.StatusBadRequest, evidence.CodeValidation).Failures, 10)
	s.get("/v1/jobs?state=&cursor=&since=2027-01-31T09:00:00+08:00&").is(http.StatusOK)
	s.get("/healthz?from=balancer").is(http.StatusOK)

	s.post("/v1/research?wiat=0", s.asking("lamp")).refused(http.StatusBadRequest, evidence.CodeValidation)
	assert.Empty(t, parse[evidence.JobList](s.get("/v1/jobs")).Jobs, "a refused request starts nothing")
}
