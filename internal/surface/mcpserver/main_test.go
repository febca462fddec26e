package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { fleet.Main(m) }

// object is a call's arguments.
type object = map[string]any

// agent is the SDK's client.
type agent struct {
	*mcp.ClientSession
	progress chan *mcp.ProgressNotificationParams
	// stop ends the server's context, and served gets Serve's result.
	stop   context.CancelFunc
	served chan error
}

func dial(t *testing.T, transport mcp.Transport) *agent {
	a := &agent{progress: make(chan *mcp.ProgressNotificationParams, 100)}
	var err error
	a.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) { a.progress <- note.Params },
	}).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { a.Close() })
	return a
}

// connect serves in memory.
func connect(t *testing.T, c *client.Client, config Config) *agent {
	ours, theirs := mcp.NewInMemoryTransports()
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- Serve(ctx, c, config, theirs) }()
	a := dial(t, ours)
	a.stop, a.served = stop, served
	return a
}

// working returns an agent on an embedded fleet with a worker.
func working(t *testing.T) (*agent, *fleet.Fleet) {
	f := fleet.Embedded(t)
	opened, _ := f.Work(t)
	return connect(t, opened.Client, Config{Patience: testkit.Deadline}), f
}

func (a *agent) call(t *testing.T, name string, arguments any) *mcp.CallToolResult {
	t.Helper()
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	require.NoError(t, err)
	if offered := a.tools(t)[name]; !result.IsError && offered.OutputSchema != nil {
		require.NoError(t, compile(t, offered.OutputSchema).Validate(result.StructuredContent))
	}
	return result
}

func (a *agent) tools(t *testing.T) map[string]*mcp.Tool {
	t.Helper()
	tools := map[string]*mcp.Tool{}
	for tool, err := range a.Tools(t.Context(), nil) {
		require.NoError(t, err)
		tools[tool.Name] = tool
	}
	return tools
}

func compile(t *testing.T, schema any) *jsonschema.Schema {
	t.Helper()
	text, err := json.Marshal(schema)
	require.NoError(t, err)
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("tool.json", parsed))
	return compiler.MustCompile("tool.json")
}

// read decodes a result's text, which its structured content must equal. A refusal has only the text.
func read[T any](t *testing.T, result *mcp.CallToolResult, isError bool) (value T) {
	t.Helper()
	text := result.Content[0].(*mcp.TextContent).Text
	require.Equal(t, isError, result.IsError, text)
	if isError {
		assert.Nil(t, result.StructuredContent)
	} else {
		structured, err := json.Marshal(result.StructuredContent)
		require.NoError(t, err)
		assert.JSONEq(t, text, string(structured))
	}
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func ask[T any](t *testing.T, a *agent, name string, arguments any) T {
	t.Helper()
	return read[T](t, a.call(t, name, arguments), false)
}

func (a *agent) refused(t *testing.T, name string, arguments any) *evidence.Error {
	t.Helper()
	refusal := read[failure](t, a.call(t, name, arguments), true)
	assert.NotEmpty(t, refusal.Next)
	return refusal.Error
}

func (a *agent) picture(t *testing.T, id, itemID string) []byte {
	t.Helper()
	result := a.call(t, "view_image", object{"id": id, "item_id": itemID})
	require.Len(t, result.Content, 2, "%+v", result.Content[0])
	assert.Nil(t, result.StructuredContent)
	shown := result.Content[1].(*mcp.ImageContent)
	assert.Equal(t, evidence.MediaTypePNG, shown.MIMEType)
	return shown.Data
}
