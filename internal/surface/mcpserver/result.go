package mcpserver

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/tasks/evidence"
)

// answer gives the same JSON as text and as structured content, since a client may show only one of them. In JSON,
// text from the web also stays inside its quotation marks.
func answer[T any](value T) (*mcp.CallToolResult, error) {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(data)}}, StructuredContent: jsontext.Value(data)}, nil
}

// failure is the error body of every interface, with what the agent can do about it.
type failure struct {
	evidence.ErrorBody
	Next string `json:"next"`
}

// refusal returns a tool error. Unlike an error of the protocol, that reaches the model, which should read each
// failure once: so the message does not repeat them, and there is no structured content, which would also have to fit
// the tool's output schema.
func refusal(toolName string, cause error) (*mcp.CallToolResult, error) {
	coded := *evidence.AsError(cause)
	if len(coded.Failures) > 0 {
		coded.Message = "refused; failures lists every broken rule"
	}
	result, err := answer(failure{ErrorBody: evidence.ErrorBody{Error: &coded}, Next: afterFailure(toolName, &coded)})
	if err == nil {
		result.IsError, result.StructuredContent = true, nil
	}
	return result, err
}
