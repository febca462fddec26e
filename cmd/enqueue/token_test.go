package main

import (
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestTokenMakesAndRevokesAScopesTokens(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	token := func(status int, args ...string) (stdout, stderr string) {
		var out, said testkit.Output
		require.Equal(t, status, run(t.Context(), append([]string{"token"}, args...), f.Env.Get, strings.NewReader(""), &out, &said), args)
		return out.String(), said.String()
	}
	_, said := token(1, "acme")
	assert.Contains(t, said, "REFLEET_TOKEN")

	f.Env["REFLEET_TOKEN"] = "short"
	for _, bad := range [][]string{{" "}, {"acme", "--expires="}, {"acme", "--expires=soon"}, {"acme", "--expires=9999-12-31"}, {"acme", "--expires=1h", "--revoke"}} {
		token(2, bad...)
	}
	out, said := token(0, "acme", "--expires", "90m")
	assert.Contains(t, said, "REFLEET_TOKEN is short")
	var issued evidence.Token
	require.NoError(t, json.Unmarshal([]byte(out), &issued))
	assert.WithinDuration(t, time.Now().Add(90*time.Minute), issued.ExpiresAt.Time, time.Minute)
	operator := f.Open(t).Client
	limited, err := operator.Tokens("short").Open(t.Context(), issued.Token)
	require.NoError(t, err)
	assert.Equal(t, "acme", limited.Scope())

	token(0, "acme", "--revoke")
	_, err = operator.Tokens("short").Open(t.Context(), issued.Token)
	assert.ErrorContains(t, err, "revoked")
}
