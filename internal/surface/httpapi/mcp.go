package httpapi

import (
	"context"
	"net/http"
	"time"

	"example.com/refleet/internal/surface/mcpserver"
	"example.com/refleet/tasks/client"
)

// mcp answers one message of the Model Context Protocol.
func (a *api) mcp(w http.ResponseWriter, r *http.Request) error {
	return withBody(w, r, client.MaxRequestBytes, func(ctx context.Context, body []byte) error {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(mcpserver.DefaultPatience + transferTimeout))
		return a.agents.Serve(w, r.WithContext(ctx), body, a.Client)
	})
}
