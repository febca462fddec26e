package report_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

func TestProgressIsLive(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t))
	b := openTab(t, s.url)
	// More jobs than a browser has connections.
	var ids []string
	for i := range 8 {
		ids = append(ids, s.submit(t, fleet.Request(fmt.Sprint("lamp ", i), fmt.Sprint("lamp ", i))))
	}
	b.visit(s.url + "/")
	row := "#" + ids[7]
	assert.Equal(t, []string{"Queued"}, b.texts(row+" .pill"))
	evaluate[chromedp.Void](b, `document.querySelector("[name=scope]").value = "half typed"; document.querySelector("`+row+` button").focus()`)

	// One stage gets a worker at a time, so that the jobs stand still in between.
	s.work(t, tasks.Search)
	ids = append(ids, s.submit(t, fleet.Request("a newcomer", "kettle")))
	b.awaitText(row+" .progress span", "1/1", "0/2", "")
	b.awaitText(".job:first-child .text", "a newcomer")
	b.awaitText("#waits strong", "Waiting for a worker on the page queue")
	assert.Len(t, b.texts(".pill.running"), len(ids))
	assert.Equal(t, "half typed", evaluate[string](b, `document.querySelector("[name=scope]").value`))
	assert.Equal(t, "cancel-"+ids[7], evaluate[string](b, `document.activeElement.form.id`), "focus stays with its job")

	b.press("#text-" + ids[0])
	evaluate[chromedp.Void](b, `document.getElementById("live").click()`)
	assert.Equal(t, []string{"Paused"}, b.texts("#live"))
	evaluate[chromedp.Void](b, `document.getElementById("live").click(); document.getElementById("s1").open = true`)
	s.work(t, tasks.Page, tasks.Image, tasks.Assemble)
	b.awaitText("#summary .pill", "Collected")
	assert.Len(t, b.texts(".card"), 2)
	assert.True(t, evaluate[bool](b, `document.getElementById("s1").open && document.getElementById("live").hidden`))

	for _, id := range ids {
		s.await(t, id, evidence.JobCollected)
	}
	b.visit(s.url + "/?state=collected")
	assert.Empty(t, b.complaints.String())
	s.Redis.Kill()
	b.excuse("status of 503")
	b.refresh()
	b.awaitText("#live", "Not updating")
	assert.Len(t, b.texts(".job"), len(ids), "the last good list stays")
}

func TestActionsNeedOnlyAKeyboard(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t))
	b := openTab(t, s.url)
	b.withoutScripts()
	s.Web.Handle("broken", fakeweb.Refusal(fakeweb.ServerBug))
	id := s.submit(t, fleet.Request("lamp", "sound", "broken"))

	b.visit(s.url + "/?since=1h")
	assert.True(t, evaluate[bool](b, `document.getElementById("live").hidden`), "no script has run")
	b.press("#cancel-" + id + " button")
	assert.Contains(t, b.says("#outcome"), "Cancelled lamp "+id)
	b.press("#back")
	assert.Equal(t, s.url+"/?since=1h#"+id, evaluate[string](b, "location.href"))
	assert.Equal(t, []string{"Cancelled"}, b.texts(".pill"))
	b.press("#resume-" + id + " button")
	assert.Equal(t, []string{"Queued"}, b.texts(".pill"))
	s.work(t).await(t, id, evidence.JobCollected)

	b.press("#outcome a")
	b.press("#retry-" + id)
	assert.Equal(t, []string{"broken"}, b.texts("#pays bdi"))
	assert.Equal(t, map[string]int{"sound": 1, "broken": 1}, s.Web.Searches())
	b.press("#confirm button")
	s.await(t, b.texts("#summary code")[0], evidence.JobCollected)
	assert.Equal(t, map[string]int{"sound": 1, "broken": 2}, s.Web.Searches())
}

func TestEveryPageIsSoundInABrowser(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t))
	b := openTab(t, s.url)
	doubtful := s.loseReply(t, fleet.Request(markup, "<img data-injected src=x>"))
	s.work(t).await(t, doubtful, evidence.JobNeedsReconciliation)
	final := s.judgeMarkup(t)

	b.excuse("status of 400")
	grounds := map[string]string{"light": "rgb(246, 246, 243)", "dark": "rgb(18, 20, 23)"}
	for _, address := range []string{
		s.url + "/", s.url + "/?since=" + url.QueryEscape(markup), s.url + "/jobs/" + doubtful, s.url + "/jobs/" + final + "/retry",
		s.url + "/jobs/" + final, s.url + "/jobs/" + doubtful + "/resumed", s.saved(t, final),
	} {
		for scheme, language := range map[string]string{"light": "en", "dark": "zh-CN"} {
			b.emulate(320, scheme, language)
			b.visit(address)
			evaluate[chromedp.Void](b, `document.querySelectorAll("details").forEach(d => d.open = true)`)
			assert.Contains(t, b.texts("main")[0], "<img data-injected", address)
			assert.Empty(t, b.texts("[data-injected], [onerror]"), address)
			assert.Empty(t, evaluate[[]string](b, `[...document.links].filter(a => !/^(https?|file):$/.test(a.protocol)).map(a => a.href)`), address)
			assert.Empty(t, evaluate[[]string](b, `[...document.links].filter(a => a.host != location.host && !a.relList.contains("noreferrer")).map(a => a.href)`), address)
			assert.Empty(t, evaluate[[]string](b, `[...document.images].filter(i => !i.naturalWidth).map(i => i.src)`), address)
			assert.Equal(t, grounds[scheme], evaluate[string](b, `getComputedStyle(document.body).backgroundColor`), address)
			for _, width := range []int64{320, 700, 970} {
				require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 800)))
				assert.Zero(t, evaluate[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`), "%s at %d px", address, width)
			}
		}
	}
	assert.Len(t, b.texts("img"), 2)
	assert.Equal(t, []string{markup + " " + fakeweb.Size, markup + " " + fakeweb.Size}, b.texts("mark"))

	referrer := make(chan string, 1)
	s.Web.Handle("/markup", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case referrer <- r.Referer():
		default:
		}
	})
	b.visit(s.url + "/jobs/" + final)
	b.excuse(s.Web.URL("/"))
	evaluate[chromedp.Void](b, `document.querySelector("#p1 .source a").click()`)
	assert.Empty(t, testkit.Await(t, referrer, "the source to be opened"))
}
