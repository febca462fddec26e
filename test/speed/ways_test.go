package speed

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

const tenant, operatorToken = "acme", "the operator's token for benchmarks"

// setting is where a table of operations finds its web, and stores what they need.
type setting struct {
	web    *fakeweb.Web
	client *client.Client
}

func (s setting) collect(b *testing.B, request evidence.Request) *evidence.Evidence {
	doc, err := s.client.Research(b.Context(), request)
	require.NoError(b, err)
	return doc
}

// way is an interface. It returns how to run an operation, or nil if it lacks that.
type way func(operation) func(b *testing.B, input string)

// throughEach times a table of operations on a fleet, and then in a folder. more, unless nil, adds to the settings.
func throughEach(b *testing.B, size string, more func(*testing.B) testkit.Env, table func(*testing.B, setting) []operation) {
	b.Run(size, func(b *testing.B) {
		servers, folder := fleet.OnServers(b), fleet.Embedded(b)
		if servers.Env["REFLEET_TOKEN"] = operatorToken; more != nil {
			servers.Env, folder.Env = servers.Env.With(more(b)), folder.Env.With(more(b))
		}
		worker, agent, operator := servers.StartWorker(b), servers.StartAgent(b), servers.Open(b).Client
		token, err := operator.Tokens(operatorToken).Issue(tenant, time.Time{})
		require.NoError(b, err)
		transport := &mcp.StreamableClientTransport{Endpoint: worker.URL + "/mcp", HTTPClient: bearing(token.Token)}
		remoteAgent, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(b.Context(), transport, nil)
		require.NoError(b, err)
		defer remoteAgent.Close()

		for _, op := range table(b, setting{servers.Web, operator}) {
			op.time(b, "Go", throughGo(func() (*client.Client, error) { return operator, nil }))
			op.time(b, "HTTP", throughHTTP(worker, bearing(operatorToken)))
			op.time(b, "MCP", throughMCP(agent))
			op.time(b, "CLI", throughCommand(servers))
			if op.scoped {
				op.time(b, "scoped-Go", throughGo(func() (*client.Client, error) { return operator.Within(tenant) }))
				op.time(b, "scoped-HTTP", throughHTTP(worker, bearing(token.Token)))
				op.time(b, "scoped-MCP", throughMCP(remoteAgent))
			}
		}
		embedded, _ := folder.Work(b)
		for _, op := range table(b, setting{folder.Web, embedded.Client}) {
			op.time(b, "embedded", throughCommand(folder))
		}
	})
}

func (op operation) time(b *testing.B, name string, through way) {
	if run := through(op); run != nil {
		b.Run(op.name+"/"+name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				input := op.input()
				b.StartTimer()
				run(b, input)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N), "ms")
		})
	}
}

// fill puts input in the place of a pattern's $. Without one, input is the body.
func fill(pattern, input string) (filled, body string) {
	if strings.Contains(pattern, "$") {
		return strings.ReplaceAll(pattern, "$", input), ""
	}
	return pattern, input
}

func ifOffered(offered bool, run func(*testing.B, string)) func(*testing.B, string) {
	if !offered {
		return nil
	}
	return run
}

// throughGo asks for a client each time, since a tenant's remembers the last id that it was let in to.
func throughGo(caller func() (*client.Client, error)) way {
	return func(op operation) func(*testing.B, string) {
		return ifOffered(op.inGo != nil, func(b *testing.B, input string) {
			c, err := caller()
			require.NoError(b, err)
			require.NoError(b, op.inGo(b.Context(), c, input))
		})
	}
}

func throughHTTP(worker *fleet.Worker, caller *http.Client) way {
	return func(op operation) func(*testing.B, string) {
		return ifOffered(op.route != "", func(b *testing.B, input string) {
			route, body := fill(op.route, input)
			method, path, _ := strings.Cut(route, " ")
			request, err := http.NewRequestWithContext(b.Context(), method, worker.URL+path, strings.NewReader(body))
			require.NoError(b, err)
			reply, err := caller.Do(request)
			require.NoError(b, err)
			defer reply.Body.Close()
			require.NoError(b, errorOf(io.Copy(io.Discard, reply.Body)))
			require.Equal(b, http.StatusOK, reply.StatusCode)
		})
	}
}

func throughMCP(agent *mcp.ClientSession) way {
	return func(op operation) func(*testing.B, string) {
		return ifOffered(op.tool != "", func(b *testing.B, input string) {
			call, body := fill(op.tool, input)
			tool, arguments, _ := strings.Cut(call, " ")
			result, err := agent.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(cmp.Or(arguments, body))})
			require.NoError(b, err)
			require.False(b, result.IsError, "%v", result.Content[0])
		})
	}
}

func throughCommand(f *fleet.Fleet) way {
	return func(op operation) func(*testing.B, string) {
		return func(b *testing.B, input string) {
			command, stdin := fill(op.command, input)
			enqueue(b, f, stdin, strings.Fields(command)...)
		}
	}
}

type bearer string

func bearing(token string) *http.Client { return &http.Client{Transport: bearer(token)} }

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}
