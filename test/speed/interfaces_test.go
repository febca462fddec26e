package speed

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// operation is one feature as each interface offers it. One that an interface lacks is left empty.
type operation struct {
	name string
	// input is the command's stdin, the route's body and the tool's arguments.
	input       func() string
	inGo        func(input string) error
	command     []string
	route, tool string
}

func errorOf[T any](_ T, err error) error { return err }

func operations(b *testing.B, c *client.Client, request evidence.Request) []operation {
	ctx, jobs := b.Context(), 0
	doc, err := c.Research(ctx, request)
	require.NoError(b, err)
	require.Len(b, doc.Images, *request.Plan.MaxImages)
	judgement := evidence.Judgement{EvidenceID: doc.ID}
	for _, page := range doc.Pages {
		judgement.Specs = append(judgement.Specs, evidence.Spec{Title: "Height", Value: "150 mm", Quote: evidence.Quote{PageID: page.ID, Text: fakeweb.Size}})
	}
	final, err := c.Finalize(ctx, judgement)
	require.NoError(b, err)

	always := func(input string) func() string { return func() string { return input } }
	newRequest := func() string {
		another := request
		jobs++
		another.Text = fmt.Sprint(request.Text, jobs)
		return encode(b, another)
	}
	research := func(input string) error {
		ticket, err := c.SubmitJSON(ctx, []byte(input), nil)
		if err != nil {
			return err
		}
		return errorOf(ticket.Wait(ctx))
	}
	return []operation{
		{"research", newRequest, research, []string{"research"}, "POST /v1/research", "research"},
		{"repeat", always(encode(b, request)), research, []string{"research"}, "POST /v1/research", "research"},
		{
			"get", always(fmt.Sprintf(`{"id": %q}`, doc.ID)), func(string) error { return errorOf(c.Evidence(ctx, doc.ID)) },
			[]string{"get", doc.ID}, "GET /v1/evidence/" + doc.ID, "job_status",
		},
		{
			"find", always(fmt.Sprintf(`{"id": %q, "page_id": "p1", "find": "mm"}`, doc.ID)),
			func(string) error { return errorOf(c.Find(ctx, doc.ID, "p1", "mm")) },
			[]string{"text", doc.ID, "p1", "--find", "mm"}, "GET /v1/evidence/" + doc.ID + "/pages/p1/text?find=mm", "page_text",
		},
		{
			"finalize", always(encode(b, judgement)), func(input string) error { return errorOf(c.FinalizeJSON(ctx, []byte(input))) },
			[]string{"finalize"}, "POST /v1/finalize", "finalize",
		},
		{
			"verify", always(""), func(string) error { return errorOf(c.Verify(ctx, final.ID)) },
			[]string{"verify", final.ID}, "GET /v1/evidence/" + final.ID + "/verify", "",
		},
		{"report", always(""), nil, []string{"report", final.ID}, "GET /v1/jobs/" + final.ID + "/report", ""},
		{"list", always(""), func(string) error { return errorOf(c.List(ctx, evidence.JobFilter{})) }, []string{"list"}, "GET /v1/jobs", ""},
	}
}

// BenchmarkInterfaces times each operation through each interface, on the smallest job and on the largest.
func BenchmarkInterfaces(b *testing.B) {
	for _, job := range []shape{{"small", 2, 1 << 10, 300}, {"large", 12, 1 << 20, 2400}} {
		b.Run(job.name, func(b *testing.B) {
			servers := fleet.OnServers(b)
			worker, agent := servers.StartWorker(b), servers.StartAgent(b)
			for _, op := range operations(b, servers.Open(b).Client, job.publish(b, servers.Web)) {
				op.time(b, "Go", op.inGo != nil, func(b *testing.B, input string) { require.NoError(b, op.inGo(input)) })
				op.time(b, "HTTP", true, func(b *testing.B, input string) { call(b, worker, op.route, input) })
				op.time(b, "MCP", op.tool != "", func(b *testing.B, input string) { use(b, agent, op.tool, input) })
				op.time(b, "CLI", true, func(b *testing.B, input string) { enqueue(b, servers, input, op.command...) })
			}
			folder := fleet.Embedded(b)
			embedded, _ := folder.Work(b)
			for _, op := range operations(b, embedded.Client, job.publish(b, folder.Web)) {
				op.time(b, "embedded", true, func(b *testing.B, input string) { enqueue(b, folder, input, op.command...) })
			}
		})
	}
}

func (op operation) time(b *testing.B, through string, offered bool, run func(b *testing.B, input string)) {
	if !offered {
		return
	}
	b.Run(op.name+"/"+through, func(b *testing.B) {
		for b.Loop() {
			run(b, op.input())
		}
	})
}

func call(b *testing.B, worker *fleet.Worker, route, body string) {
	method, path, _ := strings.Cut(route, " ")
	if method == http.MethodGet {
		body = ""
	}
	request, err := http.NewRequestWithContext(b.Context(), method, worker.URL+path, strings.NewReader(body))
	require.NoError(b, err)
	reply, err := http.DefaultClient.Do(request)
	require.NoError(b, err)
	defer reply.Body.Close()
	require.NoError(b, errorOf(io.Copy(io.Discard, reply.Body)))
	require.Equal(b, http.StatusOK, reply.StatusCode)
}

func use(b *testing.B, agent *mcp.ClientSession, tool, arguments string) {
	result, err := agent.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	require.NoError(b, err)
	require.False(b, result.IsError, "%v", result.StructuredContent)
}

func BenchmarkDemo(b *testing.B) {
	f := fleet.Embedded(b)
	fleet.Program(b, "enqueue")
	for b.Loop() {
		enqueue(b, f, "", "demo", "--data-dir", b.TempDir())
	}
}
