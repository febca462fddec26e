package search

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestCompletedSearch(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		body := d.success(
			hit{"", "A card without a page", "x"},
			hit{" https://a.example/1 ", "The <strong>Pro</strong>\n speaker", "尺寸 <em>118</em> mm\r\nweight < 1 kg\x1b"},
			hit{"javascript:void(0)", "Not a page", "x"},
			hit{"http://b.example/2#specs", "", ""},
			hit{"https://c.example/3", "Past the count", "x"},
		)
		assert.Equal(t, Reply{
			Outcome: evidence.OutcomeReceived, Connected: true, HTTPStatus: 200, RequestID: d.requestID,
			Results: []evidence.Result{
				{Rank: 1, URL: "https://a.example/1", Title: "The Pro speaker", Snippet: "尺寸 118 mm\nweight < 1 kg"},
				{Rank: 2, URL: "http://b.example/2#specs"},
			},
			ResponseSHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(body))), Receipt: body, HasReceipt: true,
		}, sendTo(t, d.name, replying(200, body)))
	})
}

func TestWhatIsSentIsWhatIsRecorded(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		m := startMock(t, d.name, func(_ http.ResponseWriter, r *http.Request) {
			assert.Equal(t, "POST /search", r.Method+" "+r.RequestURI)
			assert.NotContains(t, r.UserAgent(), "Go-http-client", "SearXNG takes that for a bot")
			if d.keyHeader == "" {
				assert.Equal(t, testQuery.Query, r.PostFormValue("q"))
				assert.Equal(t, "json", r.PostFormValue("format"))
				assert.Contains(t, r.Header.Get("Accept"), "text/html")
			} else {
				body, _ := io.ReadAll(r.Body)
				assert.Equal(t, d.request, string(body))
				assert.Equal(t, "application/json", r.Header.Get("Content-Type"))
				assert.Equal(t, d.keyPrefix+testKey, r.Header.Get(d.keyHeader))
				r.Header.Del(d.keyHeader)
			}
			assert.NotContains(t, fmt.Sprint(r.Header), testKey)
		})
		m.Send(t.Context(), testQuery, nil)
		assert.EqualValues(t, 1, m.requests.Load())
		assert.JSONEq(t, d.request, string(m.Request(testQuery)))
		assert.Equal(t, d.name, m.Provider())
	})
}

func TestNoHitsIsACompletedSearch(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ provider, body string }{
		{"volc", `{"ResponseMetadata":{},"Result":{"WebResults":[]}}`},
		{"volc", `{"ResponseMetadata":{"Error":null},"Result":{"WebResults":null}}`},
		{"volc", `{"ResponseMetadata":{"Error":{"CodeN":0,"Code":"","Message":""}},"Result":{}}`},
		{"brave", `{"type":"search","query":{"original":"q"}}`},
		{"tavily", `{"results":[]}`},
		{"searxng", `{"results":[],"unresponsive_engines":[]}`},
	} {
		reply := sendTo(t, c.provider, replying(200, c.body))
		assert.Empty(t, reply.Code, c.body)
		assert.Equal(t, evidence.OutcomeReceived, reply.Outcome, c.body)
		assert.Empty(t, reply.Results, c.body)
	}
}

func TestAFlawedReplyThatWasPaidForIsStillRead(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		// A byte order mark, a repeated name, a byte that is not UTF-8, and half a surrogate pair.
		item := fmt.Sprintf(d.item, `"https://a.example/"`, "\"caf\xe9\"", `"cut \ud83d"`)
		reply := sendTo(t, d.name, replying(200, "\uFEFF"+`{"x":1,"x":2,`+fmt.Sprintf(d.envelope, item)[1:]))
		assert.Equal(t, []evidence.Result{{Rank: 1, URL: "https://a.example/", Title: "caf\uFFFD", Snippet: "cut \uFFFD"}}, reply.Results)
		assert.Contains(t, reply.Receipt, "caf\uFFFD")
	})
}

func TestVolcPrefersTheSummary(t *testing.T) {
	t.Parallel()
	reply := sendTo(t, "volc", replying(200, `{"Result":{"LogId":"log-1","WebResults":[
		{"Url":"https://a.example/","Snippet":"short","Summary":"long"},
		{"Url":"https://b.example/","Snippet":"short","Summary":" "}]}}`))
	require.Len(t, reply.Results, 2)
	assert.Equal(t, "long", reply.Results[0].Snippet)
	assert.Equal(t, "short", reply.Results[1].Snippet)
	assert.Equal(t, "log-1", reply.RequestID)
}

func TestBraveEntitiesBecomeText(t *testing.T) {
	t.Parallel()
	reply := sendTo(t, "brave", replying(200,
		`{"web":{"results":[{"url":"https://a.example/?a=1&copy=2","title":"B&amp;O&#x27;s","description":"<strong>4.6&quot;</strong> W"}]}}`))
	assert.Equal(t, []evidence.Result{{Rank: 1, URL: "https://a.example/?a=1&copy=2", Title: "B&O's", Snippet: `4.6" W`}}, reply.Results)
}

func TestSearxngSearchesForWordsThatItWouldObey(t *testing.T) {
	t.Parallel()
	record := searxngRequest(evidence.Query{Query: "!!g speaker <100 mm :fr site:a.example wow!"}).record
	assert.JSONEq(t, `{"format":"json","q":"! ! g speaker < 100 mm : fr site:a.example wow!"}`, string(record))
}

func TestOverlong(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		provider, unit string
		limit          int
	}{{"volc", "音", 100}, {"brave", "音", 400}, {"brave", "a ", 50}, {"tavily", "音", 400}} {
		client := newClient(t, Config{Provider: c.provider})
		over := evidence.Query{Query: strings.Repeat(c.unit, c.limit+1)}
		assert.False(t, client.Overlong(evidence.Query{Query: strings.Repeat(c.unit, c.limit)}), c)
		assert.True(t, client.Overlong(over), c)
		assert.Contains(t, string(client.Request(over)), over.Query, "it is sent whole")
	}
	assert.False(t, searxng.overlong(strings.Repeat("a ", 1000)))
}

func TestResultsAreBounded(t *testing.T) {
	t.Parallel()
	for _, over := range []int{0, 1} {
		address := "https://a.example/" + strings.Repeat("x", maxURLBytes-len("https://a.example/")+over)
		assert.Equal(t, over == 0, usable(address))

		body := dialects[0].success(hit{"https://a.example/", strings.Repeat("题", maxTitleChars+over), strings.Repeat("文", maxSnippetChars+over)})
		reply := sendTo(t, "volc", replying(200, strings.Replace(body, "req-1", strings.Repeat("r", maxRequestIDChars+over), 1)))
		require.Len(t, reply.Results, 1)
		assert.Equal(t, strings.Repeat("题", maxTitleChars), reply.Results[0].Title)
		assert.Equal(t, strings.Repeat("文", maxSnippetChars), reply.Results[0].Snippet)
		assert.Len(t, reply.RequestID, maxRequestIDChars)

		message := strings.Repeat("e", maxDetailChars-len("HTTP 400: ")+over)
		detail := sendTo(t, "searxng", replying(400, `{"error":"`+message+`"}`)).Detail
		assert.Equal(t, over == 0, strings.HasSuffix(detail, message))
		assert.LessOrEqual(t, len(detail), maxDetailChars)
	}
}

func TestUnusableURLs(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"", "/specs", "a.example/specs", "https://", "ftp://a.example/", "https://u:p@a.example/", "https://a.example/#\x1b[2J"} {
		assert.False(t, usable(address), address)
	}
}

func TestClipNeverChangesANumberOrAUnit(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "215 mm", clip("215 mm tall", 6))
	assert.Equal(t, "215", clip("215 mm tall", 5))
	assert.Equal(t, "height", clip("height 1,200 mm", 10))
	assert.Equal(t, "宽118毫米", clip("宽118毫米，高215毫米", 10))
}
