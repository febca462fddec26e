package report_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestNoFilterGetsLost(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t))
	b := openTab(t, s.url)
	request := fleet.Request("lamp", "lamp")
	request.Scope = "a&b"
	s.submit(t, request)

	b.visit(s.url + "/?state=queued&since=24h")
	assert.Equal(t, []string{"Submitted in the last 24 hours"}, b.texts("option:checked"))
	b.press(".scope")
	assert.Equal(t, "?scope=a%26b&since=24h&state=queued", evaluate[string](b, "location.search"))

	evaluate[chromedp.Void](b, `(box => { box.focus(); box.select() })(document.querySelector("[name=scope]"))`)
	require.NoError(t, chromedp.Do(b.ctx, chromedp.KeyEvent("acme")))
	b.press("#filters a[href*=failed]")
	assert.Equal(t, "?scope=acme&since=24h&state=failed", evaluate[string](b, "location.search"))

	b.visit(s.url + "/?since=2020-01-31T09:00:00+08:00&degraded=false")
	b.press("#filter button")
	assert.Equal(t, []string{"Submitted since 2020-01-31T09:00:00+08:00"}, b.texts("option:checked"))
	assert.Len(t, b.texts(".job"), 1)
}

func TestAListThatWasOpenedInAnOutageComesBack(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t))
	b := openTab(t, s.url)
	b.excuse("status of 503")
	s.Redis.Kill()
	b.visit(s.url + "/?scope=acme")
	assert.Equal(t, "Redis, the store or the workers’ own network cannot be used", b.says("h1"))
	assert.Equal(t, "Not updating", b.says("#live"))
	s.Redis.Restart(t)
	b.awaitWords("main", "No job matches")
	assert.Equal(t, "Jobs · Refleet Live acme", evaluate[string](b, `[document.title, document.getElementById("live").textContent, document.forms.filter.scope.value].join(" ")`))
}

func TestAWrongTokenGivesABrowserAPage(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env["REFLEET_TOKEN"] = "the-right-token-of-this-worker"
	s := serve(t, f)
	b := openTab(t, s.url)
	b.excuse("status of 401")
	b.declinePasswords()
	b.emulate(1280, "light", "zh-CN")
	b.visit(s.url + "/")
	assert.Contains(t, b.says("main"), "以 worker 的 REFLEET_TOKEN 作为密码")
	assert.Equal(t, "rgb(246, 246, 243)", b.style("body", "backgroundColor"), "it needs no asset")

	for path, want := range map[string]string{"/queues/": "text/html; charset=utf-8", "/v1/jobs": "application/json"} {
		refusal := s.get(t, path, "Accept", "text/html", "Authorization", "Basic dTp3cm9uZw==")
		assert.Equal(t, http.StatusUnauthorized, refusal.status)
		assert.Equal(t, want, refusal.header.Get("Content-Type"))
		assert.Contains(t, refusal.header.Get("WWW-Authenticate"), "Basic", "the browser asks again")
	}
}

func TestAPausedQueueIsNamed(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		s := serve(t, f).work(t)
		b := openTab(t, s.url)
		const queue = "/queues/api/queues/search"
		require.Equal(t, http.StatusNoContent, s.post(t, queue+":pause", nil).status)
		deletion := s.do(t, http.MethodDelete, queue, "")
		assert.Equal(t, http.StatusBadRequest, deletion.status)
		assert.Contains(t, deletion.body, "cannot be deleted")

		id := s.submit(t, fleet.Request("lamp", "lamp"))
		testkit.Until(t, "the job to name the pause", func() bool {
			job, err := s.Job(t.Context(), id)
			return err == nil && job.WaitingFor == "the search queue, which is paused"
		})
		b.visit(s.url + "/")
		assert.Equal(t, "Waiting for the search queue, which is paused. Resume it under Queues, and its jobs go on.", b.says("#waits"))
		b.visit(s.url + "/jobs/" + id + "?lang=zh")
		assert.Contains(t, b.says("#status"), "search 队列已暂停")

		require.Equal(t, http.StatusNoContent, s.post(t, queue+":resume", nil).status)
		s.await(t, id, evidence.JobCollected)
	})
}
