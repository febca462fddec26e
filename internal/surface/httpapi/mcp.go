package httpapi

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"example.com/refleet/internal/surface/mcpserver"
	"example.com/refleet/tasks/client"
)

// mcp answers one message of the Model Context Protocol. The body keeps its share of the budget for the whole call,
// since the protocol's library holds it that long.
func (a *api) mcp(w http.ResponseWriter, r *http.Request) error {
	return withBody(w, r, client.MaxRequestBytes, func(_ context.Context, body []byte) error {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(mcpserver.DefaultPatience + transferTimeout))
		r.Body = io.NopCloser(bytes.NewReader(body))
		return a.agents.Serve(w, r, a.Client)
	})
}
