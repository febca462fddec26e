package client_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func within(t *testing.T, c *client.Client, scope string) *client.Client {
	t.Helper()
	limited, err := c.Within(scope)
	require.NoError(t, err)
	return limited
}

// callWith calls a method with id as its first string, and returns the error that it gives.
func callWith(ctx context.Context, method reflect.Value, id, ref string) error {
	texts := []string{id, ref, "size"}
	var arguments []reflect.Value
	for takes := range method.Type().Ins() {
		argument := reflect.Zero(takes)
		switch takes {
		case reflect.TypeFor[context.Context]():
			argument = reflect.ValueOf(ctx)
		case reflect.TypeFor[string]():
			argument, texts = reflect.ValueOf(texts[0]), texts[1:]
		case reflect.TypeFor[[]string]():
			argument = reflect.ValueOf([]string{id})
		}
		arguments = append(arguments, argument)
	}
	call := method.Call
	if method.Type().IsVariadic() {
		call = method.CallSlice
	}
	for _, result := range call(arguments) {
		if err, failed := reflect.TypeAssert[error](result); failed {
			return err
		}
	}
	return nil
}

func TestNoMethodOfALimitedClientTellsAnotherScopesIDFromAnUnknownOne(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	operator := working(t, f)
	owner, stranger := within(t, operator, "owner"), within(t, operator, "stranger")
	doc := research(t, owner, fleet.Request("a speaker", "one"))
	damaged, erased := research(t, owner, fleet.Request("a lamp")).ID, research(t, owner, fleet.Request("a vase")).ID
	kept, err := f.Open(t).OpenState()
	require.NoError(t, err)
	require.NoError(t, kept.Store.Put(t.Context(), "requests/"+damaged, store.Object{Data: []byte(`{"format":1,"request":7}`)}))
	require.NoError(t, kept.Archive.SaveTombstone(t.Context(), erased, &archive.Tombstone{Scope: "owner"}))
	require.NoError(t, kept.Archive.FenceRequest(t.Context(), erased))
	require.NoError(t, kept.Archive.FenceEvidence(t.Context(), erased))

	const unknown = "ref-0000000000000000"
	// These take no id, and answer for the client's own scope or not at all.
	idless := []string{"Close", "Scope", "Tokens", "List", "Usage", "UsageOf"}
	for method, bound := range reflect.ValueOf(stranger).Methods() {
		for _, id := range []string{doc.ID, damaged, erased} {
			got, none := callWith(t.Context(), bound, id, *doc.Images[0].BlobRef), callWith(t.Context(), bound, unknown, *doc.Images[0].BlobRef)
			assert.Equal(t, fmt.Sprint(none), strings.ReplaceAll(fmt.Sprint(got), id, unknown), method.Name)
			if got == nil {
				assert.Contains(t, idless, method.Name)
			} else {
				assert.Contains(t, []evidence.Code{evidence.CodeNotFound, evidence.CodeForbidden, evidence.CodeValidation}, evidence.CodeOf(got), method.Name)
			}
		}
	}
	for _, id := range []string{damaged, erased} {
		for _, plan := range []evidence.Plan{{RetryOf: id}, {Extends: id}} {
			_, err := stranger.Submit(t.Context(), evidence.Request{Intent: evidence.IntentRestore, Text: "more", Plan: plan})
			assert.EqualError(t, err, "NOT_FOUND: nothing in this scope has the id "+id)
		}
	}
	_, err = within(t, operator, "owner").Evidence(t.Context(), erased)
	assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(err))
	verification, err := owner.Verify(t.Context(), doc.ID)
	require.NoError(t, err)
	assert.True(t, verification.Verified)
}

func TestAFiltersScopeIsReadAsARequestsIs(t *testing.T) {
	t.Parallel()
	operator := working(t, fleet.Embedded(t))
	research(t, within(t, operator, "acme"), fleet.Request("a speaker", "one"))
	list, err := operator.List(t.Context(), evidence.JobFilter{Scope: " acme\r"})
	require.NoError(t, err)
	assert.Len(t, list.Jobs, 1)
	usage, err := operator.UsageOf(t.Context(), evidence.UsageFilter{Scope: "acme "})
	require.NoError(t, err)
	assert.Equal(t, 1, usage.Total)
	_, err = operator.UsageOf(t.Context(), evidence.UsageFilter{Scope: " "})
	assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
}

func TestALimitedClientCannotWidenItself(t *testing.T) {
	t.Parallel()
	operator := fleet.Embedded(t).Open(t).Client
	limited := within(t, operator, " acme\n")
	assert.Equal(t, "acme", within(t, limited, "acme").Scope())
	_, otherErr := limited.Within("other")
	_, issueErr := limited.Tokens("a secret").Issue("acme", time.Time{})
	_, revokeErr := limited.Tokens("a secret").Revoke(t.Context(), "other")
	for _, err := range []error{otherErr, issueErr, revokeErr, limited.Ping(t.Context())} {
		assert.Equal(t, evidence.CodeForbidden, evidence.CodeOf(err))
	}
	for _, scope := range []string{"", " \t", strings.Repeat("甲", 201), "\xff"} {
		_, err := operator.Within(scope)
		assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
	}
	within(t, operator, strings.Repeat("甲", 200)).Close()
	assert.NoError(t, operator.Ping(t.Context()))
}

func TestATokenOpensItsScopeUntilItExpiresOrIsRevoked(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for a revocation")
	}
	t.Parallel()
	f := fleet.Embedded(t)
	maker, checker := f.Open(t).Client.Tokens("a secret\n"), f.Open(t).Client.Tokens("a secret")
	issue := func(tokens *client.Tokens, scope string, expires time.Time) string {
		token, err := tokens.Issue(scope, expires)
		require.NoError(t, err)
		return token.Token
	}
	opens := func(token string) string {
		limited, err := checker.Open(t.Context(), token)
		if err != nil {
			require.Equal(t, evidence.CodeUnauthorized, evidence.CodeOf(err))
			return err.Error()
		}
		return limited.Scope()
	}
	acme, other := issue(maker, "acme", time.Time{}), issue(maker, "other", time.Now().Add(time.Hour))
	require.Equal(t, "acme", opens(acme))

	parts := strings.Split(acme, ".")
	grant, err := base64.RawURLEncoding.DecodeString(parts[1])
	require.NoError(t, err)
	parts[1] = base64.RawURLEncoding.EncodeToString([]byte(strings.Replace(string(grant), "acme", "other", 1)))
	foreign := issue(f.Open(t).Client.Tokens("another secret"), "acme", time.Time{})
	for _, bad := range []string{"", client.TokenPrefix, acme[:len(acme)-1], acme + ".", acme[:strings.LastIndex(acme, ".")], strings.Join(parts, "."), foreign} {
		assert.Contains(t, opens(bad), "is not whole", bad)
	}

	brief := issue(maker, "brief", time.Now().Add(time.Second))
	_, err = maker.Revoke(t.Context(), "acme")
	require.NoError(t, err)
	later := issue(maker, "acme", time.Time{})
	testkit.Until(t, "the other process hears of the revocation", func() bool { return strings.Contains(opens(acme), "was revoked") })
	testkit.Until(t, "the token expires", func() bool { return strings.Contains(opens(brief), "expired") })
	assert.Equal(t, []string{"acme", "other"}, []string{opens(later), opens(other)})
}
