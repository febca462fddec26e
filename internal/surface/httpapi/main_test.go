package httpapi

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { fleet.Main(m) }

const (
	unknownID    = "ref-0000000000000000"
	sharedMemory = 8 << 20
	// patiently is a wait that no test outlasts.
	patiently = "?wait=10m"
)

// site is the routes of one worker, as a host sees them.
type site struct {
	*api
	tb     testing.TB
	url    string
	drain  func()
	budget *memory.Budget
	log    testkit.Output
}

func serveFleet(tb testing.TB, f *fleet.Fleet, token string) *site {
	tb.Helper()
	process, running := f.Work(tb)
	serving, drain := context.WithCancel(tb.Context())
	s := &site{tb: tb, drain: drain, budget: memory.NewBudget(sharedMemory)}
	s.api = newAPI(Config{
		Client: process.Client, Token: token, Ready: running.Ready, Metrics: running.Metrics(), Serving: serving, Log: zerolog.New(&s.log),
		Queues: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == QueuesPath+"panic" {
				panic("a private detail")
			}
			_, _ = io.WriteString(w, "the queues")
		}),
	})
	server := httptest.NewUnstartedServer(s.handler())
	server.Config.BaseContext = func(net.Listener) context.Context { return memory.Under(context.Background(), s.budget) }
	server.Start()
	tb.Cleanup(server.Close)
	s.url = server.URL
	return s
}

type response struct {
	tb     testing.TB
	status int
	header http.Header
	body   string
}

// request has curl's default Content-Type. headers are names and values in turn.
func (s *site) request(method, path, body string, headers ...string) *http.Request {
	r, err := http.NewRequestWithContext(s.tb.Context(), method, s.url+path, strings.NewReader(body))
	require.NoError(s.tb, err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	return r
}

func (s *site) send(r *http.Request) response {
	s.tb.Helper()
	got, err := http.DefaultClient.Do(r)
	require.NoError(s.tb, err)
	defer got.Body.Close()
	body, err := io.ReadAll(got.Body)
	require.NoError(s.tb, err)
	return response{tb: s.tb, status: got.StatusCode, header: got.Header, body: string(body)}
}

// do holds every answer to the OpenAPI document.
func (s *site) do(r *http.Request) response {
	s.tb.Helper()
	answer := s.send(r)
	conform(s.tb, r, answer)
	return answer
}

func (s *site) get(path string, headers ...string) response {
	s.tb.Helper()
	return s.do(s.request(http.MethodGet, path, "", headers...))
}

func (s *site) post(path, body string, headers ...string) response {
	s.tb.Helper()
	return s.do(s.request(http.MethodPost, path, body, headers...))
}

// later sends a request, and returns a function that waits for its answer.
func (s *site) later(method, path, body string) func() response {
	answers := make(chan response, 1)
	go func() {
		defer close(answers)
		answers <- s.do(s.request(method, path, body))
	}()
	return func() response { return testkit.Await(s.tb, answers, "the answer to "+path) }
}

func (r response) is(status int) response {
	r.tb.Helper()
	require.Equal(r.tb, status, r.status, "%.500s", r.body)
	return r
}

func (r response) refused(status int, code evidence.Code) evidence.Error {
	r.tb.Helper()
	failure := parse[evidence.ErrorBody](r.is(status)).Error
	require.Equal(r.tb, code, failure.Code, failure.Message)
	return *failure
}

func parse[T any](r response) (value T) {
	r.tb.Helper()
	require.NoError(r.tb, json.Unmarshal([]byte(r.body), &value), "%.500s", r.body)
	return value
}

func asJSON[T any](tb testing.TB, value T) string {
	tb.Helper()
	data, err := json.Marshal(value)
	require.NoError(tb, err)
	return string(data)
}

// asking returns a request with one search.
func (s *site) asking(query string) string { return asJSON(s.tb, fleet.Request("a speaker", query)) }

// filled returns a route's path for an id.
func (r route) filled(id string) string {
	return strings.NewReplacer("{id}", id, "{page}", "p1", "{scope}", "nobody", "{ref}", "sha256:"+strings.Repeat(id[len(id)-16:], 4)).Replace(r.path)
}
