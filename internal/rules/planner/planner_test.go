package planner_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// world is what the web would answer a job.
type world struct {
	request  *document.Request
	earlier  planner.Earlier
	searches []planner.Search
	// pages are by URL key. A missing one is a dead link.
	pages map[string]evidence.Page
}

func newWorld(maxPages, maxImages int, links ...string) *world {
	return &world{pages: map[string]evidence.Page{}, request: &document.Request{
		Intent: evidence.IntentRestore, Text: "a speaker", Keep: []string{}, Changeable: []string{}, Links: links,
		Plan: document.Plan{MaxPages: maxPages, MaxImages: maxImages},
	}}
}

func (w *world) search(purpose evidence.Purpose, count int, urls ...string) *planner.Search {
	id := planner.SearchID(len(w.searches))
	search := evidence.Search{
		ID: id, Purpose: purpose, Query: "query " + id, Count: count, Status: evidence.SearchCompleted,
		Request: []byte("{}"), DispatchState: evidence.DispatchSent, Results: []evidence.Result{},
	}
	for i, url := range urls {
		search.Results = append(search.Results, evidence.Result{Rank: i + 1, URL: url})
	}
	w.request.Plan.Queries = append(w.request.Plan.Queries, search.Asked())
	w.searches = append(w.searches, planner.Search{Search: search})
	return &w.searches[len(w.searches)-1]
}

func (w *world) page(url, title string, candidates ...string) {
	page := evidence.Page{FinalURL: &url, Title: evidence.OrNull(title), ImageCandidates: candidates}
	_, _ = planner.SetText(&page, "text of "+url)
	w.pages[url] = page
}

func (w *world) read(state planner.State, step tasks.Step) planner.Read {
	if step.Queue() == tasks.Image {
		url, _ := state.URL(planner.PageStepOf(step))
		blob := document.RawBlob([]byte(url))
		return planner.Read{Image: &evidence.Image{
			URL: w.pages[url].ImageCandidates[0], Status: evidence.Read, BlobRef: &blob.Ref, SHA256: &blob.SHA256, MediaType: new("image/png"),
		}}
	}
	url, _ := state.URL(step)
	page, alive := w.pages[url]
	if !alive {
		page = evidence.Page{Status: evidence.Unavailable, Reason: new(evidence.ReasonHTTPStatus)}
	}
	return planner.Read{Page: &page}
}

// run plays the job, letting pick choose which of n outstanding replies comes next. It returns how many pages and
// images were fetched.
func (w *world) run(t *testing.T, pick func(n int) int) (*evidence.Evidence, int) {
	t.Helper()
	results := planner.Results{Request: w.request, Earlier: w.earlier, Searches: make([]planner.Search, len(w.searches)), Reads: map[tasks.Step]planner.Read{}}
	var promised []tasks.Step
	for {
		state := results.State()
		next := planner.Next(state)
		require.Subset(t, next, promised, "a step that was started is no longer wanted")
		if slices.Equal(next, []tasks.Step{planner.AssembleStep}) {
			break
		}
		promised = slices.DeleteFunc(next, func(step tasks.Step) bool { return step == planner.DispatchStep })
		var out []int
		for i, search := range results.Searches {
			if !search.Settled() {
				out = append(out, i)
			}
		}
		if at := pick(len(out)+len(promised)) - len(out); at < 0 {
			results.Searches[out[at+len(out)]] = w.searches[out[at+len(out)]]
		} else {
			results.Reads[promised[at]] = w.read(state, promised[at])
			promised = slices.Delete(promised, at, at+1)
		}
	}
	assembly, err := planner.Assemble(results)
	require.NoError(t, err)
	return assembly.Evidence, len(results.Reads)
}

// collect runs the job stage by stage.
func (w *world) collect(t *testing.T) *evidence.Evidence {
	t.Helper()
	doc, _ := w.run(t, func(int) int { return 0 })
	_, err := document.MarshalEvidence(doc)
	require.NoError(t, err)
	require.NoError(t, planner.Answers(doc, w.request))
	return doc
}

func site(name string) string { return "https://" + name + ".example/" }

func randomWorld(random *rand.Rand) *world {
	urls := func(most int) []string {
		list := make([]string, random.IntN(most+1))
		for i := range list {
			list[i] = site(fmt.Sprint("s", random.IntN(14))) + []string{"", "", "#specs"}[random.IntN(3)]
		}
		return list
	}
	w := newWorld(random.IntN(13), random.IntN(13), urls(3)...)
	for range random.IntN(7) {
		count := 1 + random.IntN(5)
		for i := range w.search(evidence.PurposeIdentify, count, urls(count)...).Results {
			w.searches[len(w.searches)-1].Results[i].Snippet = []string{"", fmt.Sprint("snippet ", random.Int())}[random.IntN(2)]
		}
	}
	for n := range 11 {
		url := site(fmt.Sprint("s", n))
		w.page(url, "title", []string{url + "a.png"}[:random.IntN(2)]...)
	}
	return w
}

func TestAnyOrderOfRepliesGivesOneDocumentAndFetchesNothingElse(t *testing.T) {
	t.Parallel()
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := randomWorld(random)
		want := w.collect(t)
		for _, pick := range []func(int) int{random.IntN, random.IntN, func(n int) int { return n - 1 }} {
			got, fetched := w.run(t, pick)
			require.Equal(t, want, got, "seed %d", seed)
			require.Equal(t, len(want.Pages)+len(want.Images), fetched, "seed %d", seed)
		}
	}
}

func TestLinksComeFirstThenResultsInTurns(t *testing.T) {
	t.Parallel()
	w := newWorld(5, 2, site("link")+"#top")
	w.search(evidence.PurposeTeardown, 5, site("a1"), site("link"), site("a3"), site("a4"))
	w.search(evidence.PurposeSimilar, 5, "http://a1.example/#specs", site("b2"), site("b3"))
	w.page(site("link"), "")
	for _, name := range []string{"a1", "a3", "b3"} {
		w.page(site(name), name, site(name)+"1.png", site(name)+"2.png")
	}
	doc := w.collect(t)

	var pages, images []string
	for i, page := range doc.Pages {
		item := doc.Items[i+1]
		pages = append(pages, strings.Join([]string{page.ID, page.URL, evidence.OrZero(page.SearchID), string(item.Kind), string(item.Status), item.Title}, " "))
	}
	for _, image := range doc.Images {
		images = append(images, image.ID+" "+image.PageID+" "+image.URL)
	}
	assert.Equal(t, []string{
		"p1 https://link.example/#top  candidate ready link.example",
		"p2 https://a1.example/ s1 teardown ready a1",
		"p3 https://b2.example/ s2 similar unavailable b2.example",
		"p4 https://a3.example/ s1 teardown ready a3",
		"p5 https://b3.example/ s2 similar ready b3",
	}, pages)
	assert.Equal(t, []string{"i1 p2 https://a1.example/1.png", "i2 p4 https://a3.example/1.png"}, images)
	assert.Equal(t, *doc.Images[1].BlobRef, doc.Items[4].Image.BlobRef)
	assert.Nil(t, doc.Items[5].Image)
	assert.Equal(t, evidence.Budget{Queries: 2, Pages: 5, Images: 2}, doc.Budget)

	w.request.Intent = evidence.IntentCreate
	assert.Equal(t, evidence.KindSimilar, w.collect(t).Items[1].Kind)
}

func TestStepsStartAsSoonAsTheyAreSure(t *testing.T) {
	t.Parallel()
	page := planner.PageStep
	state := planner.State{Outline: planner.Outline{Links: []string{"link"}, Counts: []int{2, 2}, MaxPages: 4, MaxImages: 2}}
	assert.Equal(t, []tasks.Step{planner.DispatchStep}, planner.Next(state), "no link is read before the settings are found good")

	state.Cleared, state.Found = true, map[string][]string{"s2": {"b1", "b2"}}
	assert.Equal(t, []tasks.Step{planner.DispatchStep, page("link"), page("b1")}, planner.Next(state), "s1 may still push b2 out")

	state.Done = map[tasks.Step]bool{page("b1"): true}
	assert.Equal(t, []tasks.Step{planner.DispatchStep, page("link")}, planner.Next(state), "the link and s1 may still take both images")

	state.Done[page("link")] = false
	assert.Equal(t, []tasks.Step{planner.DispatchStep, planner.ImageStep(page("b1"))}, planner.Next(state))
	assert.Equal(t, evidence.Progress{
		Searches: evidence.Count{Done: 1, Total: 2}, Pages: evidence.Count{Done: 2, Total: 2}, Images: evidence.Count{Total: 1},
	}, planner.Progress(state))
}

func TestASnippetStandsInForAPageThatGaveNoText(t *testing.T) {
	t.Parallel()
	w := newWorld(8, 6)
	result := &w.search(evidence.PurposeIdentify, 1, site("dead")).Results[0]
	result.Title, result.Snippet = "From the result", strings.Repeat("高", 1201)
	doc := w.collect(t)

	page, item := doc.Pages[0], doc.Items[1]
	assert.Equal(t, evidence.Read, page.Status)
	assert.Equal(t, evidence.ReasonHTTPStatus, *page.Reason)
	assert.Equal(t, document.Digest([]byte(result.Snippet)), *page.TextSHA256)
	assert.Equal(t, strings.Repeat("高", 1200), *page.Excerpt)
	assert.Equal(t, []evidence.TextSource{evidence.SearchSnippet, evidence.SearchSnippet}, []evidence.TextSource{page.TextSource, item.TextSource})
	assert.Equal(t, "From the result", item.Title)
	assert.Equal(t, []string{"所有页面都未能直接读取，可引用的只有搜索摘要"}, doc.Unknowns)
}

func TestUnknownsSayWhatTheEvidenceLacks(t *testing.T) {
	t.Parallel()
	w := newWorld(8, 6)
	w.request.Locale = evidence.English
	assert.Equal(t, []string{"The plan has no queries and no links, so nothing was looked up"}, w.collect(t).Unknowns)

	failed := w.search(evidence.PurposeIdentify, 1)
	failed.Status, failed.ErrorCode = evidence.SearchFailed, new(evidence.CodeTimeout)
	w.search(evidence.PurposeSimilar, 1)
	w.search(evidence.PurposeSimilar, 2, site("alive"), site("dead")).Overlong = true
	w.page(site("alive"), "")
	doc := w.collect(t)
	assert.Equal(t, []string{
		"The search “query s1” failed (REFERENCE_WEB_TIMEOUT)",
		"The search “query s2” found nothing",
		"The query “query s3” is longer than the search provider reads, so its end may have been ignored",
		"No page about a candidate product could be read, so the model is not identified",
	}, doc.Unknowns)
	assert.Equal(t, []string{"Your input", "Similar product"}, []string{doc.Items[0].Title, doc.Items[1].Role})
}

func TestAssemblyRefusesAJobThatIsNotFinished(t *testing.T) {
	t.Parallel()
	_, err := planner.Assemble(planner.Results{Request: newWorld(1, 0, site("unread")).request})
	require.ErrorContains(t, err, "before the steps")
}

func TestADocumentMustAnswerItsRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(0, 0)
	w.search(evidence.PurposeIdentify, 1)
	for want, alter := range map[string]func(*evidence.Evidence){
		"request_digest": func(doc *evidence.Evidence) { doc.RequestDigest = document.Digest(nil) },
		"text":           func(doc *evidence.Evidence) { doc.Text += "!" },
		"user_image": func(doc *evidence.Evidence) {
			doc.UserImage = &evidence.Photo{ImageRef: evidence.ImageRef{SHA256: "a"}}
		},
		"has 0 searches": func(doc *evidence.Evidence) { doc.Searches = nil },
		"search s1":      func(doc *evidence.Evidence) { doc.Searches[0].Count++ },
	} {
		doc := w.collect(t)
		alter(doc)
		assert.ErrorContains(t, planner.Answers(doc, w.request), want)
	}
}
