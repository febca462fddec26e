package e2e_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// wayIn researches a request and finalizes a judgement, both in JSON, through one interface.
type wayIn struct {
	research, finalize func(json string) *evidence.Evidence
}

func waysIn(t *testing.T, f *fleet.Fleet) map[string]wayIn {
	t.Helper()
	worker, c := f.StartWorker(t), f.Open(t).Client
	must := func(doc *evidence.Evidence, err error) *evidence.Evidence {
		require.NoError(t, err)
		return doc
	}
	command := func(name string) func(string) *evidence.Evidence {
		return func(input string) *evidence.Evidence {
			return decode[*evidence.Evidence](t, output(t, f.Enqueue(t, input, name)))
		}
	}
	route := func(path string) func(string) *evidence.Evidence {
		return func(input string) *evidence.Evidence {
			reply, err := http.Post(worker.URL+path, "application/json", strings.NewReader(input))
			require.NoError(t, err)
			defer reply.Body.Close()
			body, err := io.ReadAll(reply.Body)
			require.NoError(t, err)
			require.Equal(t, http.StatusOK, reply.StatusCode, "%s", body)
			return decode[*evidence.Evidence](t, string(body))
		}
	}

	agent := f.StartAgent(t)
	// A tool answers with a summary, which must agree with the document that it names.
	tool := func(name string) func(string) *evidence.Evidence {
		return func(input string) *evidence.Evidence {
			result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(input)})
			require.NoError(t, err)
			require.False(t, result.IsError, encode(t, result))
			summary := decode[struct {
				ID    string
				Items []struct{ ID, Title string }
			}](t, encode(t, result.StructuredContent))
			doc := must(c.Evidence(t.Context(), summary.ID))
			last := summary.Items[len(summary.Items)-1]
			assert.Equal(t, doc.Items[len(doc.Items)-1].Title, last.Title)
			return doc
		}
	}

	return map[string]wayIn{
		"Go": {
			func(input string) *evidence.Evidence {
				return must(c.Research(t.Context(), decode[evidence.Request](t, input)))
			},
			func(input string) *evidence.Evidence {
				return must(c.Finalize(t.Context(), decode[evidence.Judgement](t, input)))
			},
		},
		"CLI":  {command("research"), command("finalize")},
		"HTTP": {route("/v1/research?wait=60s"), route("/v1/finalize")},
		"MCP":  {tool("research"), tool("finalize")},
	}
}

func TestEveryWayInGivesTheSameEvidence(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	ways := waysIn(t, f)
	for starter, first := range ways {
		request := fleet.Request("started through "+starter, "query of "+starter)
		request.UserImage = &evidence.UserImage{MediaType: "image/png", PNG: fakeweb.Picture()}
		collected := first.research(encode(t, request))
		judgement := fmt.Sprintf(`{"evidence_id": %q, "identity": {"chosen_item_id": "p1", "candidates": [{"item_id": "p1", "name": "Product",
			"dimensions_mm": {"width": 100, "height": 150}, "quote": {"page_id": "p1", "text": %q}}]}}`, collected.ID, fakeweb.Size)
		final := first.finalize(judgement)
		require.Equal(t, evidence.RatioConsistent, final.Identity.Candidates[0].RatioCheck.Status)
		for name, other := range ways {
			assert.Equal(t, collected, other.research(encode(t, request)), "%s after %s", name, starter)
			assert.Equal(t, final, other.finalize(judgement), "%s after %s", name, starter)
		}
		assert.Equal(t, 1, f.Web.Searches()["query of "+starter])
	}
}
