package search

import (
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// testKey has characters that JSON, URLs and HTML each escape.
const testKey = "sk-Zq81/Lm+4v&Tr="

var testQuery = evidence.Query{Purpose: evidence.PurposeIdentify, Query: `小音箱 "Pro" & size`, Count: 2}

// dialect is how a provider's mock speaks, written apart from the code that reads it.
type dialect struct {
	name string
	// keyHeader and keyPrefix are where the key must arrive, if anywhere.
	keyHeader, keyPrefix string
	// request is the record of testQuery.
	request string
	// envelope and item are the formats of a successful reply and of its url, title and snippet.
	envelope, item string
	requestID      string
}

var dialects = []dialect{
	{
		name: "volc", keyHeader: "Authorization", keyPrefix: "Bearer ", requestID: "req-1",
		request: `{"Query":"小音箱 \"Pro\" & size","SearchType":"web","Count":2,"Filter":{"NeedUrl":true,"NeedContent":false},` +
			`"ContentFormats":"markdown","QueryControl":{"QueryRewrite":false}}`,
		envelope: `{"ResponseMetadata":{"RequestId":"req-1","Action":""},"Result":{"TimeCost":240,"CardResults":null,"WebResults":[%s]}}`,
		item:     `{"SortId":7,"Url":%s,"Title":%s,"Snippet":%s,"Summary":null,"RankScore":0.9}`,
	},
	{
		name: "brave", keyHeader: "X-Subscription-Token",
		request:  `{"q":"小音箱 \"Pro\" & size","count":2,"search_lang":"zh-hans","spellcheck":false,"text_decorations":false}`,
		envelope: `{"type":"search","query":{"original":"q"},"web":{"type":"search","results":[%s]}}`,
		item:     `{"url":%s,"title":%s,"description":%s,"thumbnail":{"src":""}}`,
	},
	{
		name: "tavily", keyHeader: "Authorization", keyPrefix: "Bearer ", requestID: "req-1",
		request:  `{"query":"小音箱 \"Pro\" & size","max_results":2,"search_depth":"basic"}`,
		envelope: `{"query":"q","answer":null,"results":[%s],"request_id":"req-1","response_time":0.8}`,
		item:     `{"url":%s,"title":%s,"content":%s,"score":0.7,"raw_content":null}`,
	},
	{
		name:     "searxng",
		request:  `{"q":"小音箱 \"Pro\" & size","format":"json"}`,
		envelope: `{"query":"q","results":[%s],"answers":[],"unresponsive_engines":[]}`,
		item:     `{"url":%s,"title":%s,"content":%s,"engines":["a"],"publishedDate":null}`,
	},
}

func eachProvider(t *testing.T, test func(*testing.T, dialect)) {
	t.Helper()
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			test(t, d)
		})
	}
}

func (d dialect) success(hits ...hit) string {
	items := make([]string, len(hits))
	for i, h := range hits {
		items[i] = fmt.Sprintf(d.item, quoted(h.url), quoted(h.title), quoted(h.snippet))
	}
	return fmt.Sprintf(d.envelope, strings.Join(items, ","))
}

func quoted(text string) string {
	literal, _ := json.Marshal(text)
	return string(literal)
}

// mock is a provider on loopback, which offers HTTP/2 as the real ones do, and a client of it.
type mock struct {
	*Client
	server                *httptest.Server
	config                Config
	requests, connections atomic.Int64
}

func startMock(t testing.TB, provider string, handler http.HandlerFunc) *mock {
	t.Helper()
	m := &mock{}
	m.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		handler(w, r)
	}))
	m.server.EnableHTTP2 = true
	m.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	m.server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			m.connections.Add(1)
		}
	}
	m.server.StartTLS()
	t.Cleanup(m.server.Close)

	m.config = Config{Provider: provider, Endpoint: m.server.URL + "/search", Key: testKey, RootCAs: x509.NewCertPool()}
	m.config.RootCAs.AddCert(m.server.Certificate())
	m.Client = newClient(t, m.config)
	return m
}

func newClient(t testing.TB, config Config) *Client {
	t.Helper()
	client, err := New(config)
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// sendTo returns what comes of testQuery when the provider answers with handler, which must be asked exactly once.
func sendTo(t *testing.T, provider string, handler http.HandlerFunc) Reply {
	t.Helper()
	m := startMock(t, provider, handler)
	reply := m.Send(t.Context(), testQuery, nil)
	require.EqualValues(t, 1, m.requests.Load())
	require.NotNil(t, reply.Results)
	return reply
}
