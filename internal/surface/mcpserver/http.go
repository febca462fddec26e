package mcpserver

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/refleet/tasks/client"
)

// Remote serves MCP's streamable HTTP. It keeps no sessions, so any worker of a fleet can answer any request, and it
// offers nothing that reads the server's own files.
//
// It checks no credentials, Host, Origin or body size: the routes' guard has rules for them, which also fit a proxy.
type Remote struct {
	handler func() (http.Handler, error)
}

// NewRemote returns a server whose waits end with the job as it stands once serving ends.
func NewRemote(serving context.Context, config Config) *Remote {
	return &Remote{handler: sync.OnceValues(func() (http.Handler, error) {
		s, err := newServer(serving, config)
		if err != nil {
			return nil, err
		}
		s.remote = true
		protocol, err := s.protocol()
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol }, &mcp.StreamableHTTPOptions{
			Stateless: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxMessageBytes,
		}), err
	})}
}

// Serve answers a request, whose body is message, with the given client. It returns an error only if it has written nothing.
// A call that waits for a job first gives back the room that its arguments have in the memory scope of r's context.
func (m *Remote) Serve(w http.ResponseWriter, r *http.Request, message []byte, c *client.Client) error {
	handler, err := m.handler()
	if err != nil {
		return err
	}
	envelope, arguments := withoutArguments(message)
	r = r.WithContext(withCaller(r.Context(), caller{client: c, arguments: &arguments, envelopeBytes: int64(len(envelope))}))
	r.Body = io.NopCloser(bytes.NewReader(envelope))
	handler.ServeHTTP(w, r)
	return nil
}

// envelopeCopies is how many times over the SDK holds a message until it is answered.
const envelopeCopies = 6

// withoutArguments takes a tool call's arguments, which may have a photo, out of its message, so that the SDK never holds them.
// Any other message stays whole.
func withoutArguments(message []byte) (envelope []byte, arguments jsontext.Value) {
	var call, params map[string]jsontext.Value
	if json.Unmarshal(message, &call) != nil || string(call["method"]) != `"tools/call"` || json.Unmarshal(call["params"], &params) != nil {
		return message, nil
	}
	arguments = params["arguments"]
	delete(params, "arguments")
	call["params"] = rewritten(call["params"], params)
	return rewritten(message, call), arguments
}
