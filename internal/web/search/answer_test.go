package search

import (
	"compress/gzip"
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/tasks/evidence"
)

// class is a failure's code and what it means for the bill.
type class struct {
	code    evidence.Code
	outcome evidence.Outcome
}

var (
	auth      = class{evidence.CodeAuth, evidence.OutcomeRejected}
	quota     = class{evidence.CodeQuota, evidence.OutcomeRejected}
	rateLimit = class{evidence.CodeRateLimit, evidence.OutcomeRejected}
	rejected  = class{evidence.CodeRejected, evidence.OutcomeRejected}
	inDoubt   = class{evidence.CodeResponse, evidence.OutcomeUnknown}
)

func assertFailed(t *testing.T, want class, reply Reply, about ...any) {
	t.Helper()
	assert.Equal(t, want, class{reply.Code, reply.Outcome}, about...)
	assert.Equal(t, []evidence.Result{}, reply.Results, about...)
	assert.NotEmpty(t, reply.Detail, about...)
}

func TestFailuresCommonToAllProviders(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		success := d.success(hit{url: "https://a.example/"})
		for _, c := range []struct {
			status int
			body   string
			want   class
		}{
			{401, "", auth},
			{403, "<h1>Forbidden</h1>", auth},
			{429, "Too Many Requests", rateLimit},
			{404, "not found", inDoubt},
			{502, "<h1>Bad Gateway</h1>", inDoubt},
			{500, success, inDoubt},
			{200, success[:len(success)-1], inDoubt},
			{200, "", inDoubt},
			{200, "{}", inDoubt},
			{200, "null", inDoubt},
			{200, "<html>Sign in to this network</html>", inDoubt},
		} {
			reply := sendTo(t, d.name, replying(c.status, c.body))
			assertFailed(t, c.want, reply, c)
			assert.True(t, reply.Connected && reply.HasReceipt, c)
			assert.Equal(t, c.status, reply.HTTPStatus, c)
			assert.Equal(t, c.body, reply.Receipt, c)
		}
	})
}

func TestVolcErrorsAtAnyStatus(t *testing.T) {
	t.Parallel()
	for want, codes := range map[class][]int{
		rejected:  {10400, 10402},
		auth:      {10401, 10403, 700901, 100013},
		quota:     {10406, 10407, 10408, 10409, 10410, 10412},
		rateLimit: {700429, 100018},
		inDoubt:   {10500, 10501},
	} {
		for _, code := range codes {
			for _, status := range []int{200, 429, 500} {
				said := volc.answer(status, fmt.Sprintf(`{"ResponseMetadata":{"Error":{"CodeN":%d,"Code":"AccessDenied"}},"Result":null}`, code))
				assert.Equal(t, want, class{said.code, said.outcome}, "%d at HTTP %d", code, status)
			}
		}
	}
}

func TestErrorBodies(t *testing.T) {
	t.Parallel()
	volcError := func(fields string) string {
		return `{"ResponseMetadata":{"RequestId":"e1","Error":{` + fields + `,"Message":"why"}},"Result":null}`
	}
	braveError := func(code string) string {
		return `{"type":"ErrorResponse","error":{"id":"e1","status":1,"code":"` + code + `","detail":"why","meta":{}},"time":1}`
	}
	const tavilyError = `{"detail":{"error":"why"},"request_id":"e1"}`
	for _, c := range []struct {
		provider string
		status   int
		body     string
		want     class
		detail   string
	}{
		{"volc", 200, volcError(`"CodeN":700429,"Code":"700429"`), rateLimit, "error 700429: why"},
		{"volc", 200, volcError(`"Code":"invalid_api_key"`), auth, "error invalid_api_key: why"},
		{"volc", 200, volcError(`"CodeN":"","Code":10406`), quota, "error 10406: why"},
		{"volc", 200, volcError(`"CodeN":12345`), inDoubt, "HTTP 200: error 12345: why"},
		{"volc", 401, volcError(`"CodeN":12345`), auth, "HTTP 401: error 12345: why"},
		{"volc", 200, `{"ResponseMetadata":{"RequestId":"e1"},"Result":null}`, inDoubt, "HTTP 200: not a search reply of volc"},

		{"brave", 422, braveError("SUBSCRIPTION_TOKEN_INVALID"), auth, "error SUBSCRIPTION_TOKEN_INVALID: why"},
		{"brave", 422, braveError("VALIDATION"), rejected, "error VALIDATION: why"},
		{"brave", 429, braveError("RATE_LIMITED"), rateLimit, "error RATE_LIMITED: why"},
		{"brave", 429, braveError("QUOTA_LIMITED"), quota, "error QUOTA_LIMITED: why"},
		{"brave", 402, braveError("CAP"), quota, "error CAP: why"},
		{"brave", 403, braveError("PLAN"), auth, "error PLAN: why"},
		{"brave", 500, braveError("INTERNAL"), rejected, "error INTERNAL: why"},

		{"tavily", 400, tavilyError, rejected, "HTTP 400: why"},
		{"tavily", 432, tavilyError, quota, "HTTP 432: why"},
		{"tavily", 433, `{"detail":"why"}`, quota, "HTTP 433: why"},
		{"tavily", 500, tavilyError, inDoubt, "HTTP 500: why"},

		{"searxng", 400, `{"error":"why"}`, rejected, "HTTP 400: why"},
		{"searxng", 403, "Forbidden", auth, "HTTP 403: the instance must list json under search.formats in its settings.yml"},
		{"searxng", 200, `{"results":[],"unresponsive_engines":[["a","timeout"]]}`, rejected, `no results, and engines did not answer: [["a","timeout"]]`},
	} {
		reply := sendTo(t, c.provider, replying(c.status, c.body))
		assertFailed(t, c.want, reply, c)
		assert.Equal(t, c.detail, reply.Detail)
		assert.Equal(t, strings.Contains(c.body, `"e1"`), reply.RequestID == "e1", c)
	}
}

func TestNoConnectionIsNeverBilled(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		m := startMock(t, d.name, replying(200, d.success()))
		failing := func(err error) Config {
			config := m.config
			config.Dial = func(context.Context, string, string) (net.Conn, error) {
				return nil, &net.OpError{Op: "dial", Err: err}
			}
			return config
		}
		untrusted := m.config
		untrusted.RootCAs = x509.NewCertPool()
		for _, c := range []struct {
			config Config
			want   evidence.Code
		}{
			{failing(&net.DNSError{Err: "no such host", IsNotFound: true}), evidence.CodeDNS},
			{failing(&net.DNSError{Err: "no answer", IsTimeout: true}), evidence.CodeDNS},
			{failing(context.DeadlineExceeded), evidence.CodeTimeout},
			{failing(net.ErrClosed), evidence.CodeTransport},
			{untrusted, evidence.CodeTransport},
		} {
			reply := newClient(t, c.config).Send(t.Context(), testQuery, nil)
			assertFailed(t, class{c.want, evidence.OutcomeRejected}, reply)
			assert.False(t, reply.Connected || reply.HasReceipt)
			assert.Zero(t, reply.HTTPStatus)
		}

		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		assertFailed(t, class{evidence.CodeTransport, evidence.OutcomeRejected}, m.Send(cancelled, testQuery, nil))
		assert.Zero(t, m.requests.Load())
	})
}

func TestTimeOutAfterSendingIsInDoubt(t *testing.T) {
	t.Parallel()
	for _, status := range []int{0, 200} {
		t.Run(fmt.Sprint("after status ", status), func(t *testing.T) {
			t.Parallel()
			m := startMock(t, "volc", func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				if status != 0 {
					w.(http.Flusher).Flush()
				}
				<-r.Context().Done()
				panic(http.ErrAbortHandler)
			})
			assert.Equal(t, 30*time.Second, m.timeout)
			m.timeout = 2 * time.Second
			reply := m.Send(t.Context(), testQuery, nil)
			assertFailed(t, class{evidence.CodeTimeout, evidence.OutcomeUnknown}, reply)
			assert.Equal(t, status, reply.HTTPStatus)
			assert.True(t, reply.Connected)
		})
	}
}

func TestReplyThatBreaksOff(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		for status, want := range map[int]class{200: {evidence.CodeTransport, evidence.OutcomeUnknown}, 401: auth} {
			reply := sendTo(t, d.name, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Length", "9999")
				replying(status, `{"echo":"`+testKey[:10])(w, r)
			})
			assertFailed(t, want, reply)
			assert.Equal(t, status, reply.HTTPStatus)
			assert.False(t, reply.HasReceipt, "a part of a reply may end in a part of the key")
			assert.Empty(t, reply.Receipt+reply.ResponseSHA256)
		}
	})
}

func TestReplyLimitsApplyAfterDecompression(t *testing.T) {
	t.Parallel()
	for _, over := range []int{0, 1} {
		m := startMock(t, "volc", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = zipped.Write(make([]byte, maxReplyBytes+over))
			_ = zipped.Close()
		})
		got := m.post(t.Context(), volcRequest(testQuery), nil)
		if over == 0 {
			assert.NoError(t, got.err)
			continue
		}
		assert.Equal(t, unreadable("the reply is larger than 8 MB"), volc.interrupted(got))
	}
	assertFailed(t, inDoubt, sendTo(t, "volc", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		replying(200, "this is not gzip at all")(w, r)
	}))
}

func TestHeadersAreBounded(t *testing.T) {
	t.Parallel()
	for size, want := range map[int]evidence.Outcome{maxHeaderBytes - 1024: evidence.OutcomeReceived, maxHeaderBytes: evidence.OutcomeUnknown} {
		assert.Equal(t, want, sendTo(t, "volc", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Padding", strings.Repeat("x", size))
			replying(200, dialects[0].success())(w, r)
		}).Outcome)
	}
}
