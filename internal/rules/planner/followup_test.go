package planner_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

// follow makes w's request a follow-up of the evidence that another world collected.
func (w *world) follow(before *world, doc *evidence.Evidence) *world {
	w.request.Intent, w.request.Text, w.request.Plan.Extends = "", "", doc.ID
	w.earlier = before.earlier.Extend(before.request.Links, doc, 0, w.request)
	for i, search := range w.earlier.Repeated(w.request.Plan.Queries) {
		if search != nil {
			w.searches[i] = *search
		}
	}
	return w
}

func (w *world) unread(url string, reason evidence.Reason, transient bool) {
	w.pages[url] = evidence.Page{Status: evidence.Unavailable, Reason: &reason, Transient: transient, ReadAt: evidence.At(time.Unix(1e9, 0))}
}

// rename gives a search other words than the world's before had under its id.
func (w *world) rename(index int, query string) {
	w.searches[index].Query, w.request.Plan.Queries[index].Query = query, query
}

func outlineOf(doc *evidence.Evidence) (pages []string) {
	for _, page := range doc.Pages {
		pages = append(pages, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", page.ID, urlpolicy.Site(page.URL), page.Purpose, evidence.OrZero(page.SearchID))))
	}
	return pages
}

func TestAFollowUpReadsNewLinksThenNewResultsThenWhatWasNeverRead(t *testing.T) {
	t.Parallel()
	first := newWorld(1, 6, site("kept"), site("crowded"))
	first.search(evidence.PurposeTeardown, 3, site("a1"), site("a2"), site("a3"))
	first.search(evidence.PurposeSimilar, 2, site("b1"), site("kept"))
	first.page(site("kept"), "kept", site("kept")+"a.png")
	before := first.collect(t)

	second := newWorld(6, 6, site("kept")+"#again", site("new"))
	second.search(evidence.PurposeIdentify, 2) // The words of s1, and no more results.
	second.search(evidence.PurposeIdentify, 2, site("c1"), site("a1"))
	second.rename(1, "other words")
	second.page(site("c1"), "c1", site("c1")+"a.png")
	doc := second.follow(first, before).collect(t)

	assert.Equal(t, []string{
		"p1 kept.example identify", "p2 new.example identify", "p3 c1.example identify s3", "p4 a1.example identify s3",
		"p5 crowded.example identify", "p6 b1.example similar s2", "p7 a2.example teardown s1",
	}, outlineOf(doc))
	assert.Equal(t, before.Pages[0], doc.Pages[0])
	require.Len(t, doc.Images, 2)
	assert.Equal(t, before.Images[0], doc.Images[0])
	assert.Equal(t, []string{"i2", "p3"}, []string{doc.Images[1].ID, doc.Images[1].PageID})
	assert.Equal(t, evidence.Budget{Queries: 3, Pages: 7, Images: 2}, doc.Budget)
	assert.Equal(t, []string{before.ID, before.ID, ""}, []string{doc.Searches[0].ReusedFrom, doc.Searches[1].ReusedFrom, doc.Searches[2].ReusedFrom})
	assert.Equal(t, []string{before.ID, before.Text}, []string{doc.Extends, doc.Text})
}

func TestAFollowUpReadsAgainOnlyWhatMayHaveBeenPassingTrouble(t *testing.T) {
	t.Parallel()
	first := newWorld(5, 0)
	first.search(evidence.PurposeIdentify, 5, site("busy"), site("wall"), site("down"), site("missing"), site("old")).Results[2].Snippet = "a snippet"
	first.unread(site("busy"), evidence.ReasonHTTPStatus, true)
	first.unread(site("wall"), evidence.ReasonWall, false)
	first.unread(site("down"), evidence.ReasonTimeout, true)
	first.unread(site("missing"), evidence.ReasonHTTPStatus, false)
	before := first.collect(t) // The record of "old" is as the first format has it.

	second := newWorld(0, 1)
	for _, name := range []string{"busy", "wall", "missing", "old"} {
		second.page(site(name), name, site(name)+"a.png")
	}
	second.unread(site("down"), evidence.ReasonTransport, true)
	doc := second.follow(first, before).collect(t)

	assert.Equal(t, outlineOf(before), outlineOf(doc))
	var reasons []evidence.Reason
	for _, page := range doc.Pages {
		reasons = append(reasons, evidence.OrZero(page.Reason))
	}
	assert.Equal(t, []evidence.Reason{"", evidence.ReasonWall, evidence.ReasonTransport, evidence.ReasonHTTPStatus, ""}, reasons)
	assert.Equal(t, "a snippet", *doc.Pages[2].Excerpt)
	require.Len(t, doc.Images, 1)
	assert.Equal(t, "p1", doc.Images[0].PageID)
}

func TestOnlyNewWordsOrMoreResultsMakeANewSearch(t *testing.T) {
	t.Parallel()
	earlier := planner.Earlier{Searches: []planner.Search{
		{Search: evidence.Search{Query: "failed", Count: 5, Status: evidence.SearchFailed}},
		{Search: evidence.Search{Query: "lamp", Count: 3, Purpose: evidence.PurposeIdentify}},
	}}
	assert.Equal(t, []int{1, 2, 0, 3}, earlier.Places([]evidence.Query{
		{Query: "lamp", Count: 2, Purpose: evidence.PurposeSimilar}, {Query: "lamp", Count: 4}, {Query: "failed", Count: 5}, {Query: "lamps", Count: 1},
	}))
}

func TestAnyChainKeepsItsIDsInAnyOrderOfReplies(t *testing.T) {
	t.Parallel()
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 2))
		w := randomWorld(random)
		w.request.Plan.MaxPages /= 3
		before := w.collect(t)
		for link := range 3 {
			next := randomWorld(random)
			next.request.Plan.MaxPages /= 2
			for i := range next.searches {
				next.rename(i, fmt.Sprint("query ", random.IntN(8)))
			}
			w = next.follow(w, before)
			doc := w.collect(t)
			got, _ := w.run(t, random.IntN)
			require.Equal(t, doc, got, "seed %d, link %d", seed, link)
			require.True(t, slices.Equal(outlineOf(before), outlineOf(doc)[:len(before.Pages)]), "seed %d", seed)
			require.Equal(t, before.Images, doc.Images[:len(before.Images)], "seed %d", seed)
			require.LessOrEqual(t, len(doc.Pages)-len(before.Pages), w.request.Plan.MaxPages)
			require.LessOrEqual(t, len(doc.Images)-len(before.Images), w.request.Plan.MaxImages)
			keys := map[string]bool{}
			for _, page := range doc.Pages {
				keys[urlpolicy.Key(page.URL)] = true
			}
			require.Len(t, keys, len(doc.Pages), "seed %d: a page is there twice", seed)
			before = doc
		}
	}
}

func TestAFollowUpKeepsWhatItsRequestLeavesOut(t *testing.T) {
	t.Parallel()
	before := &evidence.Evidence{Intent: evidence.IntentModify, Text: "a lamp", Keep: []string{"shade"}, Changeable: []string{"foot"}, Locale: evidence.English}
	briefOf := func(fields string) planner.Brief {
		request, _, err := document.ParseRequest([]byte(`{`+fields+`"plan": {"extends": "reference-evidence:ref-0123456789abcdef"}}`), nil)
		require.NoError(t, err)
		return planner.BriefOf(request, planner.Earlier{}.Extend(nil, before, 0, request))
	}
	want := planner.Brief{Intent: before.Intent, Text: before.Text, Keep: before.Keep, Changeable: before.Changeable, Locale: evidence.English}
	assert.Equal(t, want, briefOf(""))
	want.Text, want.Keep, want.Locale = "its foot", []string{"colour"}, ""
	assert.Equal(t, want, briefOf(`"text": "its foot", "keep": ["colour"], "locale": "zh",`))
}
