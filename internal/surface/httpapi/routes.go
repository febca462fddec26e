package httpapi

import (
	"net/http"

	"example.com/refleet/internal/surface/query"
	"example.com/refleet/tasks/evidence"
)

// handler returns an error only if it has written nothing.
type handler func(*api, http.ResponseWriter, *http.Request) error

// route is one operation of the OpenAPI document.
type route struct {
	method, path string
	handle       handler
	// takes names the query's parameters. Under apiPrefix any other is refused.
	takes []string
}

func (a *api) probes() []route {
	return []route{{http.MethodGet, "/healthz", (*api).health, nil}, {http.MethodGet, "/readyz", (*api).readiness, nil}}
}

func (a *api) routes() []route {
	waits := []string{"wait"}
	return []route{
		{http.MethodPost, "/v1/research", (*api).research, waits},
		{http.MethodPost, "/v1/finalize", (*api).finalize, nil},
		{http.MethodPost, "/v1/images", (*api).image, nil},
		{http.MethodGet, "/v1/evidence/{id}", (*api).evidence, waits},
		{http.MethodDelete, "/v1/evidence/{id}", operators((*api).forget), []string{"dry_run"}},
		{http.MethodGet, "/v1/evidence/{id}/facts", (*api).facts, nil},
		{http.MethodGet, "/v1/evidence/{id}/passages", (*api).passages, []string{"find"}},
		{http.MethodGet, "/v1/evidence/{id}/pages/{page}/text", (*api).text, []string{"find"}},
		{http.MethodGet, "/v1/evidence/{id}/pages/{page}/links", (*api).links, nil},
		{http.MethodGet, "/v1/evidence/{id}/verify", (*api).verify, nil},
		{http.MethodPost, "/v1/evidence/{id}/recheck", (*api).recheck, waits},
		{http.MethodGet, "/v1/evidence/{id}/blobs/{ref}", (*api).evidenceBlob, nil},
		{http.MethodGet, "/v1/blobs/{ref}", (*api).blob, nil},
		{http.MethodGet, "/v1/jobs", (*api).list, query.FilterNames()},
		{http.MethodGet, "/v1/jobs/{id}", (*api).job, nil},
		{http.MethodGet, "/v1/jobs/{id}/events", (*api).events, nil},
		{http.MethodGet, "/v1/jobs/{id}/checkpoint", (*api).checkpoint, nil},
		{http.MethodGet, "/v1/jobs/{id}/report", (*api).report, []string{"lang"}},
		{http.MethodGet, "/v1/jobs/{id}/retry-cost", (*api).retryCost, nil},
		{http.MethodPost, "/v1/jobs/{id}/resume", (*api).resume, waits},
		{http.MethodPost, "/v1/jobs/{id}/retry", (*api).retry, waits},
		{http.MethodPost, "/v1/jobs/{id}/cancel", (*api).cancel, nil},
		{http.MethodGet, "/v1/usage", (*api).usage, []string{"since", "until", "scope", "by_scope"}},
		{http.MethodDelete, "/v1/scopes/{scope}", operators((*api).forgetScope), []string{"dry_run"}},
		{http.MethodPost, "/v1/scopes/{scope}/token", operators((*api).issueToken), []string{"expires"}},
		{http.MethodPost, "/v1/scopes/{scope}/revoke", operators((*api).revokeTokens), nil},
		{http.MethodPost, "/mcp", (*api).mcp, nil},
		{http.MethodGet, "/openapi.json", (*api).openAPI, nil},
		{http.MethodGet, "/metrics", operators((*api).metrics), nil},
	}
}

func unknown(_ *api, _ http.ResponseWriter, r *http.Request) error {
	return evidence.Errorf(evidence.CodeNotFound, "there is no route %.200q; /openapi.json lists them", r.URL.Path)
}

// pages mounts pages of the operator's, which answer their own errors, and take no body larger than a form.
func pages(mounted http.Handler) handler {
	limited := http.MaxBytesHandler(mounted, maxFormBytes)
	return operators(func(_ *api, w http.ResponseWriter, r *http.Request) error {
		if r.ContentLength > maxFormBytes {
			return tooLarge(w, maxFormBytes)
		}
		limited.ServeHTTP(w, r)
		return nil
	})
}
