package demo

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// visitor reads the demo's web with the real client and reader.
type visitor struct {
	web    *Web
	client *search.Client
	reader *fetch.Reader
}

func visit(t testing.TB) visitor {
	t.Helper()
	web, err := Start()
	require.NoError(t, err)
	t.Cleanup(web.Close)
	client, err := search.New(web.Search())
	require.NoError(t, err)
	t.Cleanup(client.Close)
	reader := fetch.New(web.Fetch())
	t.Cleanup(reader.Close)
	return visitor{web, client, reader}
}

func (v visitor) page(t testing.TB, url string) fetch.Page {
	t.Helper()
	page, err := v.reader.Page(t.Context(), fetch.Request{URL: url})
	require.NoError(t, err)
	return page
}

func (v visitor) search(t testing.TB, query evidence.Query) (urls []string) {
	t.Helper()
	reply := v.client.Send(t.Context(), query, nil)
	require.Empty(t, reply.Code, reply.Detail)
	for _, result := range reply.Results {
		urls = append(urls, result.URL)
	}
	return urls
}

func TestRequestIsValidAndFindsEachPageOnce(t *testing.T) {
	t.Parallel()
	v, request := visit(t), Request()
	raw, err := document.MarshalRequest(request)
	require.NoError(t, err)
	parsed, _, err := document.ParseRequest(raw, urlpolicy.Policy{}.CheckLink)
	require.NoError(t, err)
	assert.Equal(t, "ref-6f1831171b78634f", parsed.ID())
	assert.Equal(t, evidence.DemoScope, request.Scope)
	assert.Equal(t, request, Request())

	found := map[evidence.Purpose][]string{}
	for _, query := range request.Plan.Queries {
		found[query.Purpose] = v.search(t, query)
	}
	assert.Equal(t, map[evidence.Purpose][]string{
		evidence.PurposeIdentify: {haloURL, spireURL, listingURL},
		evidence.PurposeTeardown: {teardownURL, threadURL},
		evidence.PurposeSimilar:  {bedsideURL, radioURL},
	}, found)
}

func TestAnyQueryIsAnswered(t *testing.T) {
	t.Parallel()
	v := visit(t)
	for query, first := range map[string]string{
		"Ondrelle SPIRE size":              spireURL,
		"what is inside a smart speaker?":  teardownURL,
		"smart speaker teardown":           teardownURL,
		"retro wooden radio":               radioURL,
		"story speaker for kids":           bedsideURL,
		"products similar to a smart lamp": bedsideURL,
		"小爱音箱拆解":                           teardownURL,
		"床头故事机":                            bedsideURL,
		"小爱音箱":                             haloURL,
		"🙂 ?!":                             haloURL,
	} {
		urls := v.search(t, evidence.Query{Query: query, Count: 5})
		require.Len(t, urls, 5, query)
		assert.Equal(t, first, urls[0], query)
	}
}

func TestSearchEndpointRefusesAsVolcDoes(t *testing.T) {
	t.Parallel()
	v := visit(t)
	assert.Equal(t, evidence.CodeRejected, v.client.Send(t.Context(), evidence.Query{Count: 1}, nil).Code)

	config := v.web.Search()
	config.Key = "another-key"
	stranger, err := search.New(config)
	require.NoError(t, err)
	defer stranger.Close()
	assert.Equal(t, evidence.CodeAuth, stranger.Send(t.Context(), evidence.Query{Query: "halo", Count: 1}, nil).Code)
}

func TestPagesReadAsTheStudyNeeds(t *testing.T) {
	t.Parallel()
	v := visit(t)
	want := map[string]struct {
		reason evidence.Reason
		format string
	}{
		haloURL: {format: "jpeg"}, spireURL: {format: "jpeg"}, teardownURL: {format: "jpeg"},
		bedsideURL: {format: "png"}, radioURL: {format: "jpeg"},
		manualURL:  {},
		listingURL: {reason: evidence.ReasonNoText},
		threadURL:  {reason: evidence.ReasonHTTPStatus},
	}
	require.Len(t, index, len(want))
	for _, listed := range index {
		t.Run(listed.URL, func(t *testing.T) {
			t.Parallel()
			page := v.page(t, listed.URL)
			require.Equal(t, want[listed.URL].reason, page.Reason)
			assert.Equal(t, listed.URL == threadURL, listed.Snippet == "", "only the dead link has no snippet")
			if page.Reason != "" {
				assert.Empty(t, page.ImageCandidates)
				return
			}
			if assert.Contains(t, page.Text, "made-up"); want[listed.URL].format == "" {
				assert.Empty(t, page.ImageCandidates)
				return
			}
			require.Len(t, page.ImageCandidates, 1)
			download, err := v.reader.Image(t.Context(), fetch.Request{URL: page.ImageCandidates[0]}, page.FinalURL)
			require.NoError(t, err)
			require.Empty(t, download.Reason)
			picture, format, err := image.Decode(bytes.NewReader(download.Body))
			require.NoError(t, err)
			assert.Equal(t, want[listed.URL].format, format)
			assert.GreaterOrEqual(t, min(picture.Bounds().Dx(), picture.Bounds().Dy()), 200)
			assert.Equal(t, evidence.Measured, silhouette.Measure(raster.Of(picture)).Status, "the background is plain")
		})
	}
	assert.Equal(t, spireMovedURL, v.page(t, spireURL).FinalURL)
}

func TestTwoRunsGiveTheSameRecords(t *testing.T) {
	t.Parallel()
	first, second := visit(t), visit(t)
	query := evidence.Query{Query: "halo", Count: 5}
	assert.Equal(t, first.client.Send(t.Context(), query, nil), second.client.Send(t.Context(), query, nil))
	assert.Equal(t, first.page(t, spireURL), second.page(t, spireURL))
}

func TestNothingElseIsReached(t *testing.T) {
	t.Parallel()
	v, other := visit(t), visit(t)
	assert.Equal(t, evidence.ReasonDNS, v.page(t, "https://elsewhere.example/").Reason)
	assert.Equal(t, evidence.ReasonHTTPStatus, v.page(t, "https://www.ondrelle.example/support").Reason)
	// Had the other server been reached, its certificate would have been the reason.
	assert.Equal(t, evidence.ReasonTransport, v.page(t, "https://"+other.web.addr.String()+"/").Reason)
}

func TestJudgementIsHonest(t *testing.T) {
	t.Parallel()
	v := visit(t)
	collected := &evidence.Evidence{ID: "ref-0123456789abcdef"}
	for i, listed := range index {
		collected.Pages = append(collected.Pages, evidence.Page{ID: fmt.Sprint("p", len(index)-i), URL: listed.URL, Status: evidence.Read})
	}
	assertQuoted := func(quote evidence.Quote) {
		text := v.page(t, collected.Page(quote.PageID).URL).Text
		assert.Contains(t, strings.Join(strings.Fields(text), " "), quote.Text)
	}
	photo := silhouette.MeasurePhotoPNG(Request().UserImage.PNG)
	require.Equal(t, evidence.Measured, photo.Status)
	miss := func(c evidence.Candidate) float64 {
		spec := c.DimensionsMM.Height / c.DimensionsMM.Width
		return math.Abs(photo.AspectHOverW-spec) / spec
	}

	judgement := Judgement(collected)
	assert.Equal(t, collected.ID, judgement.EvidenceID)
	require.Len(t, judgement.Identity.Candidates, 2)
	fits, misses := judgement.Identity.Candidates[0], judgement.Identity.Candidates[1]
	assert.Equal(t, fits.ItemID, *judgement.Identity.ChosenItemID)
	assert.Less(t, miss(fits), 0.02)
	assert.Greater(t, miss(misses), 0.2)
	assert.Contains(t, fits.Quote.Text, fmt.Sprintf("%g × %g mm", fits.DimensionsMM.Width, fits.DimensionsMM.Height))
	assert.Contains(t, misses.Quote.Text, fmt.Sprintf("%g x %g cm", misses.DimensionsMM.Width/10, misses.DimensionsMM.Height/10))
	assertQuoted(fits.Quote)
	assertQuoted(misses.Quote)

	require.Len(t, judgement.Specs, 1)
	assertQuoted(judgement.Specs[0].Quote)
	assert.Contains(t, judgement.Specs[0].Quote.Text, judgement.Specs[0].Value)
	require.Len(t, judgement.Similar, 1)
	assert.Equal(t, bedsideURL, collected.Page(judgement.Similar[0].ItemID).URL)
}

func TestJudgementClaimsNothingOfUnreadPages(t *testing.T) {
	t.Parallel()
	collected := &evidence.Evidence{ID: "ref-0123456789abcdef", Pages: []evidence.Page{
		{ID: "p1", URL: haloURL, Status: evidence.Read, TextSource: evidence.SearchSnippet},
		{ID: "p2", URL: teardownURL, Status: evidence.Unavailable},
	}}
	assert.Equal(t, evidence.Judgement{EvidenceID: collected.ID}, Judgement(collected))
}

// BenchmarkDemo is all that this package adds to a demo: the server, the user's photo and the five pictures.
func BenchmarkDemo(b *testing.B) {
	for b.Loop() {
		v := visit(b)
		Request()
		for _, listed := range index {
			for _, url := range v.page(b, listed.URL).ImageCandidates {
				_, err := v.reader.Image(b.Context(), fetch.Request{URL: url}, listed.URL)
				require.NoError(b, err)
			}
		}
	}
}
