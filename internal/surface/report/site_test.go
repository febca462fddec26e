package report_test

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/surface/httpapi"
	"example.com/refleet/internal/surface/httpapi/queuemon"
	"example.com/refleet/internal/surface/report"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) {
	fleet.Main(m)
	stopChromium()
}

// site is the board as a worker serves it: behind the guard, and beside the API.
type site struct {
	*fleet.Fleet
	*client.Client
	app *app.App
	url string
	log *testkit.Output
}

// serve starts a site that has no worker yet.
func serve(t *testing.T, f *fleet.Fleet) *site {
	t.Helper()
	opened := f.Open(t)
	require.NoError(t, opened.Client.Ping(t.Context()))
	log := new(testkit.Output)
	state, err := opened.OpenState()
	require.NoError(t, err)
	server := httptest.NewServer(httpapi.NewServer(httpapi.Config{
		Client: opened.Client, Ready: func(context.Context) error { return nil }, Metrics: prometheus.NewRegistry(),
		Queues: queuemon.New(httpapi.QueuesPath, state.Redis), Token: f.Env["REFLEET_TOKEN"], Serving: t.Context(), Log: zerolog.New(log),
	}).Handler)
	t.Cleanup(server.Close)
	return &site{Fleet: f, Client: opened.Client, app: opened, url: server.URL, log: log}
}

// work starts a worker on the given queues, or on all.
func (s *site) work(t *testing.T, queues ...tasks.Queue) *site {
	t.Helper()
	slots := worker.DefaultSlots()
	maps.DeleteFunc(slots, func(queue tasks.Queue, _ int) bool { return len(queues) > 0 && !slices.Contains(queues, queue) })
	_, err := s.app.StartWorker(t.Context(), slots, zerolog.Nop())
	require.NoError(t, err)
	return s
}

func (s *site) submit(t *testing.T, request evidence.Request) string {
	t.Helper()
	ticket, err := s.Submit(t.Context(), request)
	require.NoError(t, err)
	return ticket.ID
}

func (s *site) collect(t *testing.T, request evidence.Request) *evidence.Evidence {
	t.Helper()
	doc, err := s.Research(t.Context(), request)
	require.NoError(t, err)
	return doc
}

func (s *site) finalize(t *testing.T, judgement evidence.Judgement) string {
	t.Helper()
	final, err := s.Finalize(t.Context(), judgement)
	require.NoError(t, err)
	return final.ID
}

func (s *site) await(t *testing.T, id string, state evidence.JobState) {
	t.Helper()
	testkit.Until(t, id+" to be "+string(state), func() bool {
		job, err := s.Job(t.Context(), id)
		return err == nil && job.State == state
	})
}

// fail leaves failed jobs behind, by way of a worker that has no key.
func (s *site) fail(t *testing.T, requests ...evidence.Request) (ids []string) {
	t.Helper()
	keyless := *s.Fleet
	keyless.Env = s.Env.With(testkit.Env{"WEB_SEARCH_API_KEY": ""})
	opened, _ := keyless.Work(t)
	defer opened.Close()
	for _, request := range requests {
		_, err := opened.Client.Research(t.Context(), request)
		require.Equal(t, evidence.CodeConfig, evidence.CodeOf(err))
		ids = append(ids, evidence.AsError(err).JobID)
	}
	return ids
}

var lostAt = evidence.At(time.Date(2026, 10, 12, 8, 30, 0, 250e6, time.UTC))

// loseReply submits a request whose first search was sent by a process that died. No worker may be running.
func (s *site) loseReply(t *testing.T, request evidence.Request) string {
	t.Helper()
	id, query := s.submit(t, request), request.Plan.Queries[0]
	state, err := s.app.OpenState()
	require.NoError(t, err)
	_, err = state.Ledger.Open(t.Context(), &ledger.Entry{Plan: id, Provider: "volc", Sender: "dead", Search: planner.Search{Search: evidence.Search{
		ID: "s1", Purpose: query.Purpose, Query: query.Query, Count: query.Count, Status: evidence.SearchInProgress, Results: []evidence.Result{},
		DispatchState: evidence.DispatchSent, SentAt: lostAt, Request: []byte(`{"Query":"` + query.Query + `","SearchType":"web","Count":2}`),
	}}}, ledger.Claim{})
	require.NoError(t, err)
	return id
}

// reply is a response that has been read.
type reply struct {
	status int
	header http.Header
	body   string
}

// get follows no redirect. headers are names and values in turn.
func (s *site) get(t *testing.T, path string, headers ...string) reply {
	t.Helper()
	return s.do(t, http.MethodGet, path, "", headers...)
}

func (s *site) post(t *testing.T, path string, form url.Values) reply {
	t.Helper()
	return s.do(t, http.MethodPost, path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func (s *site) do(t *testing.T, method, path, body string, headers ...string) reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.url+path, strings.NewReader(body))
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return reply{status: response.StatusCode, header: response.Header, body: string(data)}
}

func (s *site) report(t *testing.T, id string) string {
	t.Helper()
	var file strings.Builder
	require.NoError(t, report.Write(t.Context(), s.Client, id, "", &file))
	return file.String()
}

// saved returns the address of a report in a file.
func (s *site) saved(t *testing.T, id string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(file, []byte(s.report(t, id)), 0o600))
	return "file://" + filepath.ToSlash(file)
}

// stored returns the file that an embedded site keeps a key or a blob in.
func (s *site) stored(key string) string {
	return filepath.Join(s.Env["REFLEET_DATA_DIR"], strings.Replace(key, "sha256:", "blobs/", 1))
}

// markup would add an element, an attribute or a script wherever it was not kept as text.
const markup = `"'></title></textarea><img data-injected src=x onerror=alert(1)>{{.ID}}`

// judgeMarkup finalizes a job in which all that a user, a page, a provider or an agent can write is markup, or is too
// long for a line. It returns the final's id.
func (s *site) judgeMarkup(t *testing.T) string {
	t.Helper()
	long, escaped := strings.Repeat("W", 90), strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(markup)
	page := s.Web.Page("/markup", `<title>`+escaped+long+`</title><meta property="og:image" content="/markup.png"><p>`+escaped+" "+fakeweb.Size+" "+escaped)
	s.Web.File("/markup.png", "image/png", fakeweb.Picture())
	s.Web.Handle(markup, fakeweb.Results(
		fakeweb.Hit{URL: page + "?" + url.QueryEscape(markup), Title: markup, Snippet: markup},
		fakeweb.Hit{URL: s.Web.URL("/gone/" + long), Title: markup, Snippet: markup + long},
		fakeweb.Hit{URL: "javascript:alert(1)", Title: markup, Snippet: markup},
		fakeweb.Hit{URL: "data:text/html," + markup, Title: markup, Snippet: markup},
	))
	s.Web.Handle(markup+long, fakeweb.Refusal(fakeweb.ServerBug))
	request := fleet.Request(markup+long+long, markup, markup+long)
	request.Plan.Queries[0].Count, request.Scope, request.Keep, request.Changeable = 4, markup+long, []string{markup}, []string{long}
	request.UserImage = &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: fakeweb.Picture()}
	quote := evidence.Quote{PageID: "p1", Text: markup + " " + fakeweb.Size}
	return s.finalize(t, evidence.Judgement{
		EvidenceID: s.collect(t, request).ID,
		Identity: &evidence.IdentityClaim{UnidentifiedReason: markup + long, Candidates: []evidence.Candidate{
			{ItemID: "p1", Name: "<b data-injected>" + long, DimensionsMM: &evidence.Dimensions{Width: 100, Height: 150}, Quote: quote},
		}},
		Excluded: []evidence.Exclusion{{ItemID: "p2", Reason: markup + long}},
		Specs:    []evidence.Spec{{Title: markup, Value: markup, Quote: quote}},
	})
}

// judgeInChinese finalizes a Chinese job whose choice conflicts with the photo. It returns the final's id.
func (s *site) judgeInChinese(t *testing.T) string {
	t.Helper()
	page := s.Web.Page("/speaker", `<title>云雀音箱 Pro 规格参数</title><meta property="og:image" content="/speaker.png">
		<p>三百六十度出声，适合放在床头。<table><tr><td>型号<td>云雀音箱 Pro<tr><td>尺寸<td>８８ ｍｍ × 88 mm × 211.6 mm<tr><td>重量<td>630 克</table>`)
	s.Web.File("/speaker.png", "image/png", fakeweb.Picture())
	s.Web.Handle("云雀音箱 尺寸", fakeweb.Results(fakeweb.Hit{URL: page, Title: "云雀音箱"}, fakeweb.Hit{URL: s.Web.URL("/shop"), Title: "云雀音箱 旗舰店", Snippet: "云雀音箱，高 150 毫米"}))
	s.Web.Handle("云雀音箱 拆解", fakeweb.Refusal(fakeweb.ServerBug))
	request := fleet.Request("帮我根据图片还原这台音箱", "云雀音箱 尺寸", "云雀音箱 拆解")
	request.Keep, request.UserImage = []string{"外形尺寸与比例"}, &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: fakeweb.Picture()}
	return s.finalize(t, evidence.Judgement{
		EvidenceID: s.collect(t, request).ID,
		Identity: &evidence.IdentityClaim{ChosenItemID: new("p1"), Candidates: []evidence.Candidate{{
			ItemID: "p1", Name: "云雀音箱 Pro", DimensionsMM: &evidence.Dimensions{Width: 88, Depth: 88, Height: 211.6},
			Quote: evidence.Quote{PageID: "p1", Text: "云雀音箱 Pro 尺寸 88 mm × 88 mm × 211.6 mm"},
		}}},
		Specs: []evidence.Spec{{Title: "重量", Value: "630 克", Quote: evidence.Quote{PageID: "p1", Text: "重量 630 克"}}},
	})
}
