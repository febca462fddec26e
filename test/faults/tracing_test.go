//go:build unix

package faults

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/collector"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// The span of a host that traces.
const (
	callersTrace, callersSpan = "5ca1ab1e0ddba11c0ffeedeadbeef042", "0123456789abcdef"
	traceparent               = "00-" + callersTrace + "-" + callersSpan + "-01"
)

// trace gives the scene's programs a collector.
func (s *scene) trace() *collector.Collector {
	c := collector.Start(s.t)
	s.Env = s.Env.With(c.Env)
	return c
}

func (s *scene) post(url string, header http.Header, body []byte) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, url, bytes.NewReader(body))
	require.NoError(s.t, err)
	request.Header = header
	reply, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer reply.Body.Close()
	require.Less(s.t, reply.StatusCode, http.StatusMultipleChoices)
}

// drain stops workers, which then send their last spans.
func (s *scene) drain(workers ...*fleet.Worker) {
	s.t.Helper()
	for _, worker := range workers {
		s.signal(worker.Process, syscall.SIGTERM)
		assert.Zero(s.t, worker.Wait(s.t))
	}
}

// describe gives each span as its name and those of some attributes that it has, in order.
func describe(spans []collector.Span, keys ...string) (lines []string) {
	for _, span := range spans {
		words := []string{strings.TrimPrefix(span.Name, "refleet.")}
		for _, key := range keys {
			if value, has := span.Attributes[key]; has {
				words = append(words, value)
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	slices.Sort(lines)
	return lines
}

func TestAJobIsOneTraceAcrossWorkersAWaitAndAKill(t *testing.T) {
	t.Parallel()
	const word = "axolotl" // It is in all that a user, a site or the provider says.
	s := newScene(t)
	traces, hooks := s.trace(), s.hook()
	s.Env["OTEL_BSP_SCHEDULE_DELAY"] = "20"
	s.Web.Handle(word+" lamp", fakeweb.Results(fakeweb.Hit{URL: s.Web.URL("/" + word + "-gone"), Title: word, Snippet: word}))
	s.Web.Handle(word+" vase", func(out http.ResponseWriter, _ *http.Request) { http.Error(out, word, http.StatusBadRequest) })
	path := "/" + word
	busy := make(chan *fakeweb.Hold, 1)
	s.Web.Handle(path, func(out http.ResponseWriter, _ *http.Request) {
		s.Web.Page(path, `<title>`+word+`</title><meta property="og:image" content="`+s.Web.File(path+".png", "image/png", fakeweb.Picture())+`"><p>`+fakeweb.Size)
		busy <- s.Web.Hold(path)
		http.Error(out, word, http.StatusServiceUnavailable)
	})
	asked := request(word+" lamp", word+" vase")
	asked.Scope, asked.Links = word+"-inc", []string{s.Web.URL(path + "?" + word)}
	raw, err := document.MarshalRequest(asked)
	require.NoError(t, err)
	id := parsed(t, asked).ID()

	front, victim := s.StartWorker(t, "--queues", "search,assemble"), s.StartWorker(t, "--queues", "page,image")
	s.post(front.URL+"/v1/research?wait=0s", http.Header{"Traceparent": {traceparent}, "Tracestate": {"a=" + word}, "Baggage": {"b=" + word}}, raw)
	second := testkit.Await(t, busy, "the first try at the link")
	testkit.Await(t, second.Arrived, "the second try")
	testkit.Until(t, "the spans of the pages' first tries", func() bool { return len(traces.Spans("refleet.page")) == 2 })
	victim.Kill()
	second.Release()
	heir := s.StartWorker(t, "--queues", "page,image")
	post := hooks.Taken(id, evidence.JobCollected)
	s.drain(front, heir)

	assert.Equal(t, []string{
		"assemble done", "dispatch done", "image done read 200", "page done http_status 404", "page done read 200", "page put_off site 503",
		"search received 200", "search unknown 400", "submit started", "webhook collected 204",
	}, describe(traces.Spans(), "refleet.outcome", "refleet.result", "refleet.wait.reason", "refleet.job.state", "http.response.status_code"))
	pages := traces.Spans("refleet.page")
	assert.Equal(t, []string{"page 0 0", "page 0 0", "page 2 1"}, describe(pages, "refleet.step.attempt", "refleet.step.deaths"))

	submit, dispatch := traces.Spans("refleet.submit")[0], traces.Spans("refleet.dispatch")[0]
	parents, processes := map[string]string{"refleet.submit": callersSpan, "refleet.search": dispatch.ID}, map[string]bool{}
	for _, span := range traces.Spans() {
		parent, special := parents[span.Name]
		if !special {
			parent = submit.ID
		}
		assert.Equal(t, []string{callersTrace, parent, id, "refleet-worker"},
			[]string{span.Trace, span.Parent, span.Attributes["refleet.job.id"], span.Attributes["service.name"]}, span.Name)
		assert.Equal(t, span.Attributes["refleet.outcome"] == "unknown", span.Failed, span.Name)
		processes[span.Attributes["process.pid"]] = true
	}
	assert.Equal(t, map[string]bool{fmt.Sprint(front.Pid): true, fmt.Sprint(victim.Pid): true, fmt.Sprint(heir.Pid): true}, processes)
	assert.Equal(t, "00-"+callersTrace+"-"+traces.Spans("refleet.webhook")[0].ID+"-01", post.Traceparent)

	require.Contains(t, traces.Raw(), id)
	for _, private := range []string{word, "127.0.0.1", fakeweb.Key} {
		assert.NotContains(t, traces.Raw(), private)
	}
	assert.Empty(t, s.Stored(t).Holding(callersTrace, submit.ID), "the store knows nothing of traces")
}

func TestMCPContinuesTheTraceOfAHeaderOrOfACall(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	traces := s.trace()
	worker := s.StartWorker(t)
	arguments, err := document.MarshalRequest(request("by header"))
	require.NoError(t, err)
	s.post(worker.URL+"/mcp", http.Header{
		"Traceparent": {traceparent}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"research","arguments":%s}}`, arguments))
	s.drain(worker)

	agent := s.StartAgent(t)
	result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Meta: mcp.Meta{"traceparent": traceparent}, Name: "research", Arguments: request("by call")})
	require.NoError(t, err)
	require.False(t, result.IsError)
	require.NoError(t, agent.Close())

	assert.Equal(t, []string{"submit refleet-enqueue", "submit refleet-worker"}, describe(traces.Spans("refleet.submit"), "service.name"))
	for _, span := range traces.Spans() {
		assert.Equal(t, callersTrace, span.Trace, span.Name)
	}
}

func TestEnqueueFollowsTheStandardVariables(t *testing.T) {
	t.Parallel()
	whole := []string{"assemble", "dispatch", "image", "image", "page", "page", "search", "submit"}
	for name, c := range map[string]struct {
		env            testkit.Env
		spans          []string
		trace, service string
	}{
		"a caller's trace":        {testkit.Env{"TRACEPARENT": traceparent, "OTEL_SERVICE_NAME": "shop"}, whole, callersTrace, "shop"},
		"a malformed one":         {testkit.Env{"TRACEPARENT": "00-not-a-trace"}, whole, "", "refleet-enqueue"},
		"one that is not sampled": {env: testkit.Env{"TRACEPARENT": strings.TrimSuffix(traceparent, "1") + "0"}},
		"a sampler":               {env: testkit.Env{"TRACEPARENT": traceparent, "OTEL_TRACES_SAMPLER": "traceidratio", "OTEL_TRACES_SAMPLER_ARG": "0"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFolder(t)
			traces := s.trace()
			s.Env = s.Env.With(c.env).With(testkit.Env{"OTEL_BSP_SCHEDULE_DELAY": "600000"}) // Only its exit sends them.
			process, _ := s.startResearch("lamp")
			s.printed(process)
			spans := traces.Spans()
			assert.Equal(t, c.spans, describe(spans))
			for _, span := range spans {
				assert.Equal(t, spans[0].Trace, span.Trace)
				assert.Contains(t, span.Trace, c.trace)
				assert.Equal(t, c.service, span.Attributes["service.name"])
			}
		})
	}
}

func TestADeadCollectorHoldsUpNoJobAndNoExit(t *testing.T) {
	t.Parallel()
	mute, err := net.Listen("tcp", "127.0.0.1:0") // It accepts nothing, so a request is never answered.
	require.NoError(t, err)
	t.Cleanup(func() { _ = mute.Close() })
	for name, addr := range map[string]string{"mute": mute.Addr().String(), "gone": testkit.FreeAddr(t)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFolder(t)
			// One span fills the queue, and an export that anything waited for would outlast the test.
			s.Env = s.Env.With(testkit.Env{
				"OTEL_EXPORTER_OTLP_ENDPOINT": "http://" + addr, "OTEL_BSP_MAX_QUEUE_SIZE": "1", "OTEL_BSP_MAX_EXPORT_BATCH_SIZE": "1",
				"OTEL_EXPORTER_OTLP_TIMEOUT": "600000", "OTEL_BSP_EXPORT_TIMEOUT": "600000",
			})
			process, _ := s.startResearch("lamp")
			s.printed(process)
			assert.Equal(t, 1, strings.Count(process.Stderr.String(), "traces are being lost"), "%s", &process.Stderr)
		})
	}
}
