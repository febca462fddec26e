package doctor

import (
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/tasks"
)

func TestWorkersThatDisagree(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	f.Work(t)
	other := f.Env["S3_BUCKET"] + "-b"
	assert.Contains(t, expect(t, examine(t, f, testkit.Env{"S3_BUCKET": other}), "workers.same_bucket", Problem).Message, "this host's")

	f.Env["WEB_SEARCH_DAILY_LIMIT"] = "70"
	f.Env["S3_ENDPOINT"] += "/"
	_, err := f.Open(t).StartWorker(t.Context(), map[tasks.Queue]int{tasks.Page: 1}, zerolog.Nop())
	require.NoError(t, err)
	expect(t, examine(t, f, nil), "workers.settings", OK) // A page worker has no use for the limit.

	f.Work(t)
	report := examine(t, f, nil)
	assert.True(t, report.Healthy)
	assert.Regexp(t, "WEB_SEARCH_DAILY_LIMIT: 70 on .*; no limit on ", expect(t, report, "workers.same_limits", Warning).Message)

	f.Env["S3_BUCKET"] = other
	f.Work(t)
	assert.Contains(t, expect(t, examine(t, f, nil), "workers.same_bucket", Problem).Message, other+" on ")
}

func TestASearxngEndpointWithoutSearch(t *testing.T) {
	t.Parallel()
	for path, status := range map[string]Status{
		"": Problem, "/": Problem, "/?to=/search": Problem, "/searxng": Warning, "/search/": Warning, "/search": OK, "/searxng/search?language=de": OK,
	} {
		var e examination
		e.Search = search.Config{Provider: "searxng", Endpoint: "http://localhost:8888" + path}
		assert.Equal(t, status, e.key()[0].Status, path)
	}
}

func TestAWorkersSearxngEndpointIsJudgedFromAnotherHost(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	host := f.Env.With(testkit.Env{"WEB_SEARCH_PROVIDER": f.Env["WEB_SEARCH_PROVIDER"]})
	f.Env["WEB_SEARCH_PROVIDER"], f.Env["WEB_SEARCH_ENDPOINT"] = "searxng", "http://"+testkit.FreeAddr(t)
	f.Work(t)
	assert.NotContains(t, expect(t, examine(t, f, host), "provider.endpoint", Problem).Message, "this host")
}
