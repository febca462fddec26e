package httpapi

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestAForgottenIDIsGoneOnEveryRoute(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	e := newEstate(t, fleet.OnServers(t))
	erase := func(path string) evidence.Erasure {
		return parse[evidence.Erasure](e.as(token, http.MethodDelete, path, "").is(200))
	}
	scope := "/v1/scopes/" + url.PathEscape(ownerScope)
	assert.Len(t, erase(scope+"?dry_run").Plans, 3)
	e.as(token, http.MethodDelete, scope+"?dryrun", "").refused(400, evidence.CodeValidation)
	e.as(token, http.MethodDelete, "/v1/evidence/"+unknownID, "").refused(404, evidence.CodeNotFound)
	assert.Equal(t, "GET, HEAD, DELETE", e.as(token, http.MethodPut, "/v1/evidence/"+e.collected, "").is(405).header.Get("Allow"))

	assert.Equal(t, []evidence.ErasedPlan{{ID: e.collected, Finals: []string{e.final}}}, erase("/v1/evidence/"+e.collected).Plans)
	assert.Len(t, erase(scope).Plans, 2)
	for _, route := range e.guarded() {
		if !strings.Contains(route.path, "{id}") || route.method == http.MethodDelete {
			continue
		}
		for _, id := range []string{e.collected, e.final, e.running} {
			path := e.path(route, id, e.photo)
			if route.method == http.MethodPost && !strings.HasPrefix(path, apiPrefix) { // The board's forms need more than an id.
				continue
			}
			assert.Equal(t, http.StatusGone, e.as(token, route.method, path, "").status, path)
			if strings.HasPrefix(path, apiPrefix) {
				e.as(e.owner, route.method, path, "").refused(410, evidence.CodeForgotten)
				e.as(e.stranger, route.method, path, "").refused(404, evidence.CodeNotFound)
			}
		}
	}
	e.as(token, http.MethodPost, "/v1/finalize", asJSON(t, claiming(e.collected, 150))).refused(410, evidence.CodeForgotten)
	assert.NotContains(t, e.as(token, http.MethodGet, "/", "").is(200).body, "heirloom")
}
