package httpapi

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// proxied is an agent's way to a worker behind a proxy on its machine, which keeps the Host.
type proxied struct{ token string }

func (p proxied) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Host = "refleet.example"
	r.Header.Set("Authorization", "Bearer "+p.token)
	return http.DefaultTransport.RoundTrip(r)
}

func (s *site) agent() *mcp.ClientSession { return s.agentWith(token) }

func (s *site) agentWith(token string) *mcp.ClientSession {
	transport := &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp", HTTPClient: &http.Client{Transport: proxied{token}}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(s.tb.Context(), transport, nil)
	require.NoError(s.tb, err)
	s.tb.Cleanup(func() { session.Close() })
	return session
}

// use returns the text of a tool's result.
func (s *site) use(agent *mcp.ClientSession, tool string, arguments any) response {
	result, err := agent.CallTool(s.tb.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(s.tb, err)
	return response{tb: s.tb, body: result.Content[0].(*mcp.TextContent).Text}
}

type named struct {
	ID string `json:"id"`
}

func TestAnAgentWorksOverHTTP(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), token)
	agent := s.agent()
	assert.Empty(t, agent.ID(), "there is no session")
	tools, err := agent.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.NotContains(t, asJSON(t, tools.Tools)+agent.InitializeResult().Instructions, "image_path")
	assert.Contains(t, s.use(agent, "research", map[string]string{"intent": "restore", "text": "a lamp", "image_path": "mcp.go"}).body, "is not offered over HTTP")

	id := parse[named](s.use(agent, "research", fleet.Request("a lamp", "lamp"))).ID
	spec := evidence.Spec{Title: "Size", Value: fakeweb.Size, Quote: evidence.Quote{PageID: "p1", Text: fakeweb.Size}}
	judgement := evidence.Judgement{EvidenceID: id, Specs: []evidence.Spec{spec}}
	final := parse[named](s.use(agent, "finalize", map[string]any{"evidence_id": id, "specs": judgement.Specs}))
	assert.Equal(t, final, parse[named](s.post("/v1/finalize", asJSON(t, judgement), "Authorization", "Bearer "+token).is(200)))
}

func TestMCPAnswersAsTheDocumentSays(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), "")
	headers := []string{"Content-Type", typeJSON, "Accept", "application/json, text/event-stream"}
	assert.Contains(t, s.post("/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, headers...).is(200).body, `"finalize"`)
	s.post("/mcp", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, headers...).is(202)
	s.post("/mcp", `{"jsonrpc":`, headers...).is(400)
	s.post("/mcp", `{}`).is(415)
	s.get("/mcp").refused(405, codeMethodNotAllowed)

	huge := s.request(http.MethodPost, "/mcp", strings.Repeat(" ", client.MaxRequestBytes+1), append(headers, "Expect", "100-continue")...)
	assert.Contains(t, s.do(huge).refused(400, evidence.CodeValidation).Message, "larger than 24 MB")
}

func TestMCPTakesTheLargestPhoto(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 9, 9))))
	photo := append(file.Bytes(), make([]byte, document.MaxUserImageBytes-file.Len())...)
	f, request := fleet.Embedded(t), fleet.Request("a lamp", "lamp")
	request.UserImage = &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: photo}
	s, hold := serveFleet(t, f, token), f.Web.Hold("lamp")
	agent, answered := s.agent(), make(chan response, 1)
	go func() { answered <- s.use(agent, "research", request) }()
	testkit.Await(t, hold.Arrived, "the search")
	s.untilHeld("the waiting call to hold only its envelope", 1, bodyPiece)
	hold.Release()

	found := testkit.Await(t, answered, "the summary")
	assert.Contains(t, found.body, `"items"`)
	doc, err := s.Client.Evidence(t.Context(), parse[named](found).ID)
	require.NoError(t, err, found.body)
	assert.Equal(t, document.Digest(photo), doc.UserImage.SHA256)
}

func TestDrainingEndsAnAgentsWaitWithItsJob(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	s, hold := serveFleet(t, f, token), f.Web.Hold("lamp")
	defer hold.Release()
	agent, answered := s.agent(), make(chan response, 1)
	go func() { answered <- s.use(agent, "research", fleet.Request("a lamp", "lamp")) }()
	testkit.Await(t, hold.Arrived, "the search")
	s.drain()
	assert.Equal(t, evidence.JobRunning, parse[evidence.Job](testkit.Await(t, answered, "the job")).State)
}
