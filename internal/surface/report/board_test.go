package report_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// all returns the first group of each match, as a browser would read it.
func all(pattern, page string) []string {
	found := []string{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

func listed(page reply) []string { return all(`<li id="(ref-\w+)"`, page.body) }

func offered(page reply, id string) []string { return all(`id="(resume|retry|cancel)-`+id, page.body) }

func TestFiltersAndPaging(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t))
	assert.Contains(t, s.get(t, "/").body, "No jobs yet")
	var ids []string
	for i := range 5 {
		request := fleet.Request(fmt.Sprint("lamp ", i), "lamp")
		request.Scope = []string{"a&b 甲", "other"}[i%2]
		ids = append(ids, s.submit(t, request))
	}
	_, err := s.Cancel(t.Context(), ids[0])
	require.NoError(t, err)

	var walked []string
	for next := []string{"/?limit=2&scope=" + url.QueryEscape("a&b 甲")}; len(next) > 0; {
		page := s.get(t, next[0])
		assert.LessOrEqual(t, len(listed(page)), 2)
		walked, next = append(walked, listed(page)...), all(`rel="next" href="([^"]+)"`, page.body)
	}
	assert.ElementsMatch(t, []string{ids[0], ids[2], ids[4]}, walked)
	assert.Equal(t, ids[:1], listed(s.get(t, "/?state=cancelled&since=1h")))
	assert.Contains(t, s.get(t, "/?since=2999-01-01").body, "No job matches")
	assert.Contains(t, s.get(t, "/").body, "Waiting for a worker on the search queue")
	assert.Contains(t, s.get(t, "/", "Accept-Language", "zh").body, "正在等待处理 search 队列的 worker")

	back := s.post(t, "/jobs/"+ids[1]+"/cancel", url.Values{"from": {"//elsewhere.example/?scope=other"}})
	assert.Equal(t, []string{"/?scope=other#" + ids[1]}, all(`id="back".*?href="(.*?)"`, s.get(t, back.header.Get("Location")).body), "only the query is taken")
	assert.Equal(t, "/jobs/"+ids[1], s.get(t, "/jobs/?id=+reference-evidence:"+ids[1]).header.Get("Location"))
}

func TestJobsThatNeedAnOperatorComeFirst(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t))
	doubtful := s.loseReply(t, fleet.Request("lamp", "台灯", "shade"))
	var requests []evidence.Request
	for i := range 6 {
		requests = append(requests, fleet.Request(fmt.Sprint("kettle ", i), "kettle"))
	}
	failed := s.fail(t, requests...)
	s.work(t).await(t, doubtful, evidence.JobNeedsReconciliation)
	s.Web.Handle("radio", fakeweb.Refusal(fakeweb.ServerBug))
	degraded, sound := s.collect(t, fleet.Request("radio", "radio")).ID, s.collect(t, fleet.Request("nothing")).ID

	page := s.get(t, "/?limit=2")
	slices.Reverse(failed)
	assert.Equal(t, slices.Concat([]string{doubtful}, failed[:5], []string{sound, degraded}), listed(page), "although they are on later pages")
	assert.Contains(t, page.body, "There are more:")
	assert.Subset(t, all(`<code>([^<]*)</code>`, page.body), []string{"2026-10-12T08:30:00.250Z", `{"Query": "台灯", "SearchType": "web", "Count": 2}`})
	for id, want := range map[string][]string{doubtful: {"retry"}, failed[0]: {"resume", "retry", "cancel"}, degraded: {"retry"}, sound: {}} {
		assert.Equal(t, want, offered(page, id))
	}
	assert.Equal(t, []string{degraded}, listed(s.get(t, "/?degraded=true")))
	assert.Equal(t, http.StatusConflict, s.post(t, "/jobs/"+doubtful+"/resume", nil).status)
	assert.Contains(t, s.report(t, doubtful), lostAt.String())

	_, err := s.Retry(t.Context(), failed[0])
	require.NoError(t, err)
	page = s.get(t, "/")
	assert.Equal(t, failed[1:], listed(page)[1:6], "a retried job needs nobody")
	assert.Len(t, listed(page), 10, "no job is listed twice")
	assert.NotContains(t, page.body, "There are more:")
	assert.Empty(t, offered(page, failed[0]), "resuming it would pay a second time")
}

func TestRetryPaysOnlyWhatWasShown(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t)).work(t)
	s.Web.Handle("broken", fakeweb.Refusal(fakeweb.ServerBug))
	path := "/jobs/" + s.collect(t, fleet.Request("lamp", "sound", "broken")).ID + "/retry"

	page := s.get(t, path).body
	assert.Contains(t, page, "This retry pays for 1 search<")
	assert.Equal(t, []string{"broken"}, all(`id="pays".*?<bdi>(.*?)<`, page))
	assert.Equal(t, []string{"sound"}, all(`id="reuses".*?<bdi>(.*?)<`, page))
	for _, unconfirmed := range []url.Values{nil, {"pays": {"0"}}} {
		refusal := s.post(t, path, unconfirmed)
		assert.Equal(t, http.StatusConflict, refusal.status)
		assert.Contains(t, refusal.body, "Nothing was started")
	}
	assert.Len(t, listed(s.get(t, "/")), 1)

	for range 2 { // A second click joins the first.
		started := s.post(t, path, url.Values{"pays": {"1"}})
		require.Equal(t, http.StatusSeeOther, started.status)
		id := started.header.Get("Location")[len("/jobs/"):]
		s.await(t, id, evidence.JobCollected)
		assert.Contains(t, s.get(t, "/jobs/"+id, "Accept-Language", "en").body, "Reused from")
	}
	assert.Equal(t, map[string]int{"sound": 1, "broken": 2}, s.Web.Searches())
	assert.Contains(t, s.get(t, path).body, "retried already")
}

func TestErrorsArePages(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t)).work(t)
	id := s.collect(t, fleet.Request("lamp")).ID
	check := func(path string, status int, cause string) {
		page := s.get(t, path)
		assert.Equal(t, status, page.status, path)
		assert.Contains(t, page.body, cause, path)
		assert.Equal(t, "text/html; charset=utf-8", page.header.Get("Content-Type"), path)
		assert.Contains(t, page.header.Get("Content-Security-Policy"), "default-src 'none'", path)
		assert.Equal(t, "same-origin", page.header.Get("Referrer-Policy"), path)
	}
	check("/jobs/ref-0000000000000000", http.StatusNotFound, "ref-0000000000000000")
	check("/jobs/"+id+"-f00000000", http.StatusNotFound, "no evidence has the id")
	check("/jobs/"+id+"/cancel", http.StatusNotFound, "no GET")
	check("/assets/job.html", http.StatusNotFound, "job.html")
	check("/jobs/lamp", http.StatusBadRequest, "is not an id")
	check("/?state=asleep", http.StatusBadRequest, "state: must be one of")
	check("/?since=soon", http.StatusBadRequest, "since:")
	check("/?limit=many", http.StatusBadRequest, "limit:")
	check("/?limit=0", http.StatusBadRequest, "limit:")
	check("/?degraded=maybe", http.StatusBadRequest, "degraded: must be true or false")
	check("/?scopes=acme", http.StatusBadRequest, "scopes: is not a parameter")
	check("/?scope=a&scope=b", http.StatusBadRequest, "scope: is given more than once")
	check("/?lang=xx", http.StatusBadRequest, "lang: must be en or zh")
	check("/jobs/"+id+"?view=final", http.StatusBadRequest, "view: must be collected")
	check("/jobs/"+id+"/retry?pays=1", http.StatusBadRequest, "pays: is not a parameter")
	s.Redis.Kill()
	check("/", http.StatusServiceUnavailable, "REFERENCE_HOST")
	assert.Contains(t, s.log.String(), "a request failed")
	check("/jobs/"+id, http.StatusOK, "lamp")
}

func TestLanguage(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t))
	english := fleet.Request("台灯")
	english.Locale = evidence.English
	queued := map[string]string{s.submit(t, fleet.Request("台灯")): "zh-Hans", s.submit(t, fleet.Request("lamp")): "en"}
	language := func(page string) string { return all(`<html lang="(.*?)"`, page)[0] }
	for id, want := range queued {
		assert.Equal(t, want, language(s.report(t, id)))
	}
	s.work(t)
	inChinese, inEnglish := s.collect(t, fleet.Request("lamp")).ID, s.collect(t, english).ID
	assert.Equal(t, "zh-Hans", language(s.report(t, inChinese)))
	assert.Equal(t, "en", language(s.report(t, inEnglish)))
	for _, c := range []struct{ path, accept, want string }{
		{"/", "", "en"}, {"/", "zh-TW,en;q=0.5", "zh-Hans"}, {"/", "zh;q=0.2,en-GB", "en"}, {"/?lang=zh", "en", "zh-Hans"}, {"/?lang=xx", ";;", "en"},
		{"/jobs/" + inChinese, "fr", "zh-Hans"}, {"/jobs/" + inChinese, "en", "en"}, {"/jobs/" + inEnglish, "zh-CN", "zh-Hans"},
	} {
		assert.Equal(t, c.want, language(s.get(t, c.path, "Accept-Language", c.accept).body), c)
	}
	cookie, err := http.ParseSetCookie(s.get(t, "/?lang=zh").header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.Equal(t, "zh-Hans", language(s.get(t, "/", "Accept-Language", "en", "Cookie", cookie.Name+"="+cookie.Value).body))
}
