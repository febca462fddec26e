package client_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// followUp returns a request that gives nothing but what it extends, and its queries.
func followUp(id string, queries ...string) evidence.Request {
	request := evidence.Request{Plan: fleet.Request("", queries...).Plan}
	request.Plan.Extends = id
	return request
}

func requireVerified(t *testing.T, c *client.Client, id string) {
	t.Helper()
	verification, err := c.Verify(t.Context(), id)
	require.NoError(t, err)
	require.Empty(t, verification.Differences, id)
	require.Empty(t, verification.Notes, id)
}

func TestAFollowUpKeepsWhatWasCollectedAndPaysOnlyForNewQueries(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		c, request := working(t, f), fleet.Request("a lamp", "old", "broken")
		f.Web.Handle("broken", fakeweb.Refusal(fakeweb.ServerBug))
		request.Locale, request.UserImage = evidence.English, &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: fakeweb.Picture()}
		first := research(t, c, request)
		doc := research(t, c, followUp(first.ID, "broken", "new", "old"))

		assert.Equal(t, map[string]int{"old": 1, "broken": 1, "new": 1}, f.Web.Searches())
		for path, count := range f.Web.Reads() {
			assert.Equal(t, 1, count, path)
		}
		assert.Equal(t, evidence.Budget{Queries: 3, Pages: 4, Images: 4}, doc.Budget)
		assert.Equal(t, first.Pages, doc.Pages[:2])
		assert.Equal(t, first.Images, doc.Images[:2])
		assert.Equal(t, first.Items, doc.Items[:3])
		assert.Equal(t, first.UserImage, doc.UserImage)
		assert.Equal(t, first.Unknowns, doc.Unknowns)
		assert.Equal(t, []string{"s3", "new", "s3"}, []string{doc.Searches[2].ID, doc.Searches[2].Query, *doc.Pages[3].SearchID})
		assert.Equal(t, []string{"a lamp", "a lamp"}, list(t, c, evidence.JobFilter{}))
		sequels, err := c.Sequels(t.Context(), first.ID)
		require.NoError(t, err)
		require.Len(t, sequels, 1)
		assert.Equal(t, doc.ID, sequels[0].ID)

		final, err := c.Finalize(t.Context(), evidence.Judgement{EvidenceID: doc.ID, Specs: []evidence.Spec{
			{Title: "Kept", Value: "150 mm", Quote: evidence.Quote{PageID: "p1", Text: fakeweb.Size}},
			{Title: "Added", Value: "150 mm", Quote: evidence.Quote{PageID: "p4", Text: fakeweb.Size}},
		}})
		require.NoError(t, err)
		requireVerified(t, c, final.ID)
	})
}

func TestABareFollowUpGetsPastWallsWithNoKey(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Web.Handle(fakeweb.ProductPath("lamp", 1), http.NotFound)
	request := fleet.Request("a lamp", "lamp")
	request.Plan.MaxPages = new(1)
	first := research(t, working(t, f), request)

	delete(f.Env, "WEB_SEARCH_API_KEY")
	doc := research(t, working(t, f), followUp(first.ID))
	require.Len(t, doc.Pages, 2)
	assert.Equal(t, first.Pages[0], doc.Pages[0])
	assert.Contains(t, *doc.Pages[1].Excerpt, fakeweb.Size)
	assert.Len(t, first.Unknowns, 1, "only snippets")
	assert.Empty(t, doc.Unknowns)
}

func TestRetryingAFollowUpPaysAgainOnlyForItsOwnFailures(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	c := working(t, f)
	f.Web.Handle("lost before", fakeweb.Refusal(fakeweb.ServerBug))
	f.Web.Handle("lost now", fakeweb.Refusal(fakeweb.ServerBug))
	first := research(t, c, fleet.Request("a lamp", "old", "lost before"))
	second := research(t, c, followUp(first.ID, "lost before", "new", "lost now"))
	f.Web.Handle("lost now", nil)

	cost, err := c.RetryCost(t.Context(), second.ID)
	require.NoError(t, err)
	require.Len(t, cost.Pays, 1)
	assert.Equal(t, "lost now", cost.Pays[0].Query)
	ticket, err := c.Retry(t.Context(), second.ID)
	require.NoError(t, err)
	retried, err := ticket.Wait(t.Context())
	require.NoError(t, err)
	assert.Equal(t, first.Pages, retried.Pages[:2])
	assert.Equal(t, []string{"s3", second.ID}, []string{retried.Searches[2].ID, retried.Searches[2].ReusedFrom})
	assert.Len(t, retried.Pages, 6)

	afresh := fleet.Request("the same, from the start", "old", "new")
	afresh.Plan.RetryOf = second.ID
	for _, id := range []string{retried.ID, research(t, c, afresh).ID} {
		requireVerified(t, c, id)
	}
	assert.Equal(t, map[string]int{"old": 1, "lost before": 1, "new": 1, "lost now": 2}, f.Web.Searches())
}

func TestOnlyCollectedEvidenceOfTheSameScopeCanBeExtended(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	c, request := working(t, f), fleet.Request("a lamp")
	request.Scope = "north"
	first := research(t, c, request)
	refusal := func(scope, id string) *evidence.Error {
		request := followUp(id)
		request.Scope = scope
		_, err := c.Submit(t.Context(), request)
		require.Error(t, err)
		return evidence.AsError(err)
	}
	const nobodys = "ref-0000000000000000"
	for _, scope := range []string{"south", ""} {
		foreign, unknown := refusal(scope, first.ID), refusal(scope, nobodys)
		assert.Equal(t, evidence.CodeNotFound, foreign.Code)
		assert.Equal(t, unknown.Message, strings.ReplaceAll(foreign.Message, first.ID, nobodys))
	}
	assert.Contains(t, refusal("north", first.ID+"-f00000000").Message, "extend the collected evidence, "+first.ID)

	defer f.Web.Hold("slow").Release()
	running := submit(t, c, fleet.Request("a slow one", "slow"))
	assert.Contains(t, refusal("", running.ID).Message, "has no collected evidence")
	assert.Len(t, list(t, c, evidence.JobFilter{}), 2, "a refused follow-up leaves nothing")
}

func TestAChainHasALimitAndEachLinkVerifiesAlone(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	c := working(t, f)
	chain := []*evidence.Evidence{research(t, c, fleet.Request("a lamp", "q"))}
	for i := range planner.MaxFollowUps {
		request := followUp(chain[i].ID, strings.Repeat("q", i+2))
		request.Plan.MaxImages = new(0)
		chain = append(chain, research(t, c, request))
	}
	last := chain[len(chain)-1]
	_, err := c.Submit(t.Context(), followUp(last.ID))
	assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
	assert.ErrorContains(t, err, "5 follow-ups")

	folder := f.Env["REFLEET_DATA_DIR"]
	for _, doc := range chain[:len(chain)-1] {
		requireVerified(t, c, doc.ID)
		require.NoError(t, filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
			if err == nil && strings.HasPrefix(entry.Name(), doc.ID) {
				err = os.Remove(path)
			}
			return err
		}))
		_, err := c.Evidence(t.Context(), doc.ID)
		require.Equal(t, evidence.CodeNotFound, evidence.CodeOf(err))
	}
	requireVerified(t, c, last.ID)
	ticket, err := c.Retry(t.Context(), last.ID)
	require.NoError(t, err)
	retried, err := ticket.Wait(t.Context())
	require.NoError(t, err)
	assert.Equal(t, last.Budget, retried.Budget)
}

func TestAlteredEvidenceIsNeitherExtendedNorHiddenInAFollowUp(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	c := working(t, f)
	first := research(t, c, fleet.Request("a lamp", "lamp"))
	second := research(t, c, followUp(first.ID))
	alter := func(key, from, to string) {
		path := filepath.Join(f.Env["REFLEET_DATA_DIR"], key)
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Contains(t, string(data), from)
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(data), from, to, 1)), 0o600))
	}
	alter("evidence/"+first.ID, "Result 1", "Result 9")
	_, err := c.Submit(t.Context(), followUp(first.ID, "more"))
	assert.ErrorContains(t, err, "digest")

	alter("requests/"+second.ID, "Result 1", "Result 9")
	alter("requests/"+second.ID, `"title":"Product`, `"title":"Another`)
	verification, err := c.Verify(t.Context(), second.ID)
	require.NoError(t, err)
	var fields []string
	for _, difference := range verification.Differences {
		fields = append(fields, difference.Field)
	}
	assert.Subset(t, fields, []string{"searches[0].results[0].title", "pages[0].title"})
}

func TestAFollowUpReadsAgainWhatPassingTroubleCost(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	var mended atomic.Bool
	flaky := func(path, mediaType string, body []byte) {
		f.Web.Handle(path, func(out http.ResponseWriter, _ *http.Request) {
			if out.Header().Set("Content-Type", mediaType); !mended.Load() {
				out.WriteHeader(http.StatusBadGateway)
			}
			_, _ = out.Write(body)
		})
	}
	flaky(fakeweb.ProductPath("lamp", 1), "text/html", []byte(`<title>Lamp</title><meta property="og:image" content="/products/late.png"><p>`+fakeweb.Size))
	flaky(fakeweb.ProductPath("lamp", 2)+".png", "image/png", fakeweb.Picture())
	process := f.Open(t)
	process.Limits = worker.DefaultLimits()
	process.Limits.FirstPause = time.Millisecond
	_, err := process.StartWorker(t.Context(), worker.DefaultSlots(), zerolog.Nop())
	require.NoError(t, err)
	c := process.Client
	first := research(t, c, fleet.Request("a lamp", "lamp"))
	require.True(t, first.Pages[0].Transient && first.Images[0].Transient)

	mended.Store(true)
	request := followUp(first.ID)
	request.Plan.MaxPages = new(0)
	doc := research(t, c, request)
	assert.False(t, doc.Degraded())
	assert.Empty(t, doc.Unknowns)
	assert.Equal(t, []string{"p1", "s1", ""}, []string{doc.Pages[0].ID, *doc.Pages[0].SearchID, string(doc.Pages[0].TextSource)})
	assert.Equal(t, first.Pages[1], doc.Pages[1])
	require.Len(t, doc.Images, 2)
	for i, want := range []string{"i1 p2 read", "i2 p1 read"} {
		assert.Equal(t, want, doc.Images[i].ID+" "+doc.Images[i].PageID+" "+string(doc.Images[i].Status))
	}
	assert.Equal(t, 1, f.Web.Reads()[fakeweb.ProductPath("lamp", 2)])
	requireVerified(t, c, doc.ID)
}
