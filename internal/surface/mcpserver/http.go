package mcpserver

import (
	"context"
	"net/http"
	"sync"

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

// Serve answers one request with the given client. It returns an error only if it has written nothing.
func (m *Remote) Serve(w http.ResponseWriter, r *http.Request, c *client.Client) error {
	handler, err := m.handler()
	if err == nil {
		handler.ServeHTTP(w, r.WithContext(withCaller(r.Context(), c)))
	}
	return err
}
