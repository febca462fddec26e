package httpapi

import (
	"net/http"

	"example.com/refleet/internal/surface/query"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func (a *api) issueToken(w http.ResponseWriter, r *http.Request) error {
	q := query.Of(r)
	expires := q.Time("expires", client.ParseExpires)
	if err := q.Err(); err != nil {
		return err
	}
	return reply[*evidence.Token](w)(a.tokens.Issue(r.PathValue("scope"), expires))
}

func (a *api) revokeTokens(w http.ResponseWriter, r *http.Request) error {
	return reply[*evidence.Revocation](w)(a.tokens.Revoke(r.Context(), r.PathValue("scope")))
}
