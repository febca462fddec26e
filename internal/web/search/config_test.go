package search

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestBadSettingsAreAllNamedAndNoneRepeated(t *testing.T) {
	t.Parallel()
	_, err := New(Config{Provider: "s3cret", Endpoint: "https://u:s3cret@host:port/", Key: "Bearer s3cret"})
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, 3)
	for i, variable := range []string{"WEB_SEARCH_PROVIDER", "WEB_SEARCH_ENDPOINT", "WEB_SEARCH_API_KEY"} {
		assert.True(t, strings.HasPrefix(lines[i], variable+" "), lines[i])
	}
	assert.NotContains(t, err.Error(), "s3cret")
}

// No request is made here: New only reads the URL.
func TestEndpoints(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ provider, endpoint, problem string }{
		{"volc", "https://gateway.example/search?region=1", ""},
		{"volc", "http://127.0.0.1:65535/search", ""},
		{"volc", "http://[::1]:8080/search", ""},
		{"brave", "http://10.0.0.7/search", ""},
		{"tavily", "http://localhost:8080/search", ""},
		{"volc", "HTTP://Gateway.tools.svc.cluster.local./search", ""},
		{"searxng", "http://searx.example/search", ""},
		{"searxng", "https://user:password@searx.example/search", ""},

		{"searxng", "", "is required with searxng"},
		{"volc", "gateway.example/search", "must be a full URL"},
		{"volc", "localhost:8080", "must be a full URL"},
		{"volc", "https:///search", "must be a full URL"},
		{"volc", "https://gateway.example:65536/", "must have a port"},
		{"volc", "https://gateway.example:0/", "must have a port"},
		{"volc", "https://user:password@gateway.example/", "must not hold a user name"},
		{"volc", "http://gateway.example/search", "must use https"},
		{"volc", "http://localhost.example/search", "must use https"},
		{"brave", "http://203.0.113.9/search", "must use https"},
		{"tavily", "http://[2001:db8::1]/search", "must use https"},
		{"searxng", "http://user:password@searx.example/search", "must use https"},
	} {
		_, err := New(Config{Provider: c.provider, Endpoint: c.endpoint, Key: testKey})
		if c.problem == "" {
			assert.NoError(t, err, c)
		} else {
			assert.ErrorContains(t, err, "WEB_SEARCH_ENDPOINT "+c.problem, c)
		}
	}
}

func TestPastedSettingsWork(t *testing.T) {
	t.Parallel()
	m := startMock(t, "volc", func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer "+testKey, r.Header.Get("Authorization"))
		replying(200, dialects[0].success())(w, r)
	})
	pasted := newClient(t, Config{
		Provider: " Volc\r", Endpoint: m.config.Endpoint + "\r\n", Key: "\uFEFF \t" + testKey + "\u200b\u00a0\r\n", RootCAs: m.config.RootCAs,
	})
	assert.Empty(t, pasted.Send(t.Context(), testQuery, nil).Code)
	assert.Equal(t, m.Fingerprint(), pasted.Fingerprint())
}

func TestAClientThatIsNotReadySendsNothing(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		for key, ready := range map[string]bool{testKey: true, "": d.name == "searxng", "tvly-s3cret": d.name == "tavily"} {
			m := startMock(t, d.name, replying(200, d.success()))
			m.config.Key = key
			client := newClient(t, m.config)
			reply, err := client.Send(t.Context(), testQuery, nil), client.Ready()
			if ready {
				assert.NoError(t, err)
				assert.Empty(t, reply.Code)
				continue
			}
			assert.Equal(t, evidence.CodeConfig, evidence.CodeOf(err))
			assert.ErrorContains(t, err, "WEB_SEARCH_API_KEY")
			assert.NotContains(t, err.Error(), "s3cret")
			assertFailed(t, class{evidence.CodeConfig, evidence.OutcomeRejected}, reply)
			assert.Zero(t, m.connections.Load())
		}
	})
}

func TestFingerprintFollowsEachSetting(t *testing.T) {
	t.Parallel()
	const endpoint = "https://gateway.example/"
	seen := map[string]bool{}
	for _, config := range []Config{
		{Endpoint: endpoint, Key: "a"}, {Endpoint: endpoint, Key: "b"}, {Endpoint: endpoint + "v2", Key: "a"},
		{Provider: "brave", Endpoint: endpoint, Key: "a"},
	} {
		fingerprint := newClient(t, config).Fingerprint()
		assert.Regexp(t, "^[0-9a-f]{12}$", fingerprint)
		seen[fingerprint] = true
	}
	assert.Len(t, seen, 4)
}

func TestSearxngBehindAPassword(t *testing.T) {
	t.Parallel()
	m := startMock(t, "searxng", func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		assert.Equal(t, "fleet:pass/wörd", user+":"+password)
		fmt.Fprintf(w, `["%s","%s","pass\/w\u00f6rd"]`, r.Header.Get("Authorization"), password)
	})
	m.config.Endpoint = strings.Replace(m.config.Endpoint, "://", "://fleet:pass%2Fw%C3%B6rd@", 1)
	reply := newClient(t, m.config).Send(t.Context(), testQuery, nil)
	assert.Equal(t, `["Basic [redacted]","[redacted]","[redacted]"]`, reply.Receipt)
}
