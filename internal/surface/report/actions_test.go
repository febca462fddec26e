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
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func lamps(count int) (requests []evidence.Request) {
	for i := range count {
		requests = append(requests, fleet.Request(fmt.Sprint("lamp ", i), fmt.Sprint("lamp ", i)))
	}
	return requests
}

func (s *site) inState(t *testing.T, state evidence.JobState) (ids []string) {
	t.Helper()
	list, err := s.List(t.Context(), evidence.JobFilter{State: state})
	require.NoError(t, err)
	for _, job := range list.Jobs {
		ids = append(ids, job.ID)
	}
	return ids
}

func TestADoubleClickReachesOneJob(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t))
	b := openTab(t, s.url)
	failed := s.fail(t, lamps(12)...)

	b.visit(s.url + "/?state=failed")
	evaluate[chromedp.Void](b, "scrollTo(0, 300)")
	aimed := b.middleOf("#resume-" + failed[8] + " button")
	b.click(aimed, 1)
	b.awaitWords("#toast", "Resumed lamp 8 "+failed[8])
	b.awaitWords("#live", "Holding still")
	b.click(aimed, 2)
	b.click(aimed, 1) // One too slow to count as double.
	assert.Equal(t, 300, evaluate[int](b, "scrollY"))
	assert.Equal(t, "Queued", b.says("#state-"+failed[8]))
	assert.Equal(t, s.url+"/jobs/"+failed[8], evaluate[string](b, `document.querySelector("#toast a").href`))

	b.click(b.middleOf("#cancel-"+failed[7]+" button"), 1)
	b.awaitWords("#toast", "Cancelled lamp 7 "+failed[7])
	assert.Equal(t, failed[8:9], s.inState(t, evidence.JobQueued))
	assert.Equal(t, failed[7:8], s.inState(t, evidence.JobCancelled), "a failed job can be cancelled")

	// Without a script the first click leads to a page that has no button.
	b.withoutScripts()
	b.visit(s.url + "/?state=failed")
	aimed = b.middleOf("#resume-" + failed[11] + " button")
	b.load(chromedp.MouseClickXY(aimed.X, aimed.Y))
	assert.Contains(t, b.says("#outcome"), "Resumed lamp 11 "+failed[11])
	assert.Empty(t, b.texts("main button"))
}

func TestTheListHoldsStillUnderThePointer(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t))
	b := openTab(t, s.url)
	requests := lamps(2)
	first := s.submit(t, requests[0])
	b.visit(s.url + "/")
	aimed := b.middleOf("#cancel-" + first + " button")
	b.moveTo(aimed)
	b.awaitWords("#live", "Holding still")
	evaluate[chromedp.Void](b, `crossedAt = -Infinity; document.getElementById("live").className = ""; document.getElementById("live").textContent = ""`) // It has rested long.
	second := s.submit(t, requests[1])
	b.awaitWords("#live", "Holding still")
	b.click(aimed, 1)
	b.awaitWords("#toast", "Cancelled lamp 0")
	assert.Equal(t, []string{first}, s.inState(t, evidence.JobCancelled))

	// A finger gives no warning. Its tap is refused if the button has only just come.
	evaluate[chromedp.Void](b, `new MutationObserver((_, observer) => {
		const button = document.querySelector("#cancel-`+second+` button");
		if (button) observer.disconnect();
		button?.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1}));
	}).observe(document.getElementById("main"), {childList: true, subtree: true})`)
	b.moveTo(point{1, 1})
	b.awaitWords("#toast", "nothing was done")
	assert.Equal(t, []string{second}, s.inState(t, evidence.JobQueued))
}

func TestAButtonSaysWhenItChangedNothing(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t))
	b := openTab(t, s.url)
	b.excuse("status of 409")
	failed := s.fail(t, fleet.Request("kettle", "kettle"))[0]
	ended := s.submit(t, fleet.Request("lamp"))
	b.visit(s.url + "/")
	evaluate[chromedp.Void](b, `document.getElementById("live").click()`)
	retry, err := s.Retry(t.Context(), failed)
	require.NoError(t, err)
	s.work(t).await(t, ended, evidence.JobCollected)

	b.click(b.middleOf("#cancel-"+ended+" button"), 1)
	b.awaitWords("#toast.refused", "Not cancelled lamp "+ended+" Nothing was changed: it had already ended as “Collected”.")
	b.click(b.middleOf("#resume-"+failed+" button"), 1)
	b.awaitWords("#toast.refused", "Not resumed kettle "+failed+" Nothing was changed: it has been retried as "+retry.ID)
	assert.Equal(t, []string{failed}, s.inState(t, evidence.JobFailed))
}

func TestTheRetryPageOffersOnlyWhatCanBeDone(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t))
	b := openTab(t, s.url)

	// A job whose retry is in doubt itself.
	request := fleet.Request("kettle", "kettle")
	request.Plan.RetryOf = s.fail(t, request)[0]
	retry := s.loseReply(t, request)
	s.work(t).await(t, retry, evidence.JobNeedsReconciliation)
	path := "/jobs/" + request.Plan.RetryOf + "/retry"
	b.visit(s.url + path)
	assert.Equal(t, "This job has been retried already", b.says("h1"))
	assert.Equal(t, []string{"Open " + retry}, b.texts("main button, main .button"))
	assert.Equal(t, "/jobs/"+retry, s.post(t, path, url.Values{"pays": {"1"}}).header.Get("Location"))

	// A job that was cancelled with a search in flight.
	held := s.Web.Hold("lamp")
	id := s.submit(t, fleet.Request("lamp", "lamp"))
	testkit.Await(t, held.Arrived, "the search")
	_, err := s.Cancel(t.Context(), id)
	require.NoError(t, err)
	b.visit(s.url + "/jobs/" + id + "/retry")
	assert.Equal(t, "This job cannot be retried yet", b.says("h1"))
	assert.Empty(t, b.texts("main button"))
	assert.Equal(t, http.StatusConflict, s.post(t, "/jobs/"+id+"/retry", url.Values{"pays": {"1"}}).status)
	held.Release()
	b.awaitWords("h1", "This retry pays for no search")
	b.press("#confirm button")
	s.await(t, b.says("#summary code"), evidence.JobCollected)
	assert.Equal(t, map[string]int{"lamp": 1}, s.Web.Searches())
}
