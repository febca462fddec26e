package webhook

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

func secretOf(bytes int) string {
	return "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, bytes))
}

func TestBadSettingsAreNamedAndNotQuoted(t *testing.T) {
	t.Parallel()
	for _, secrets := range []string{secretOf(24), secretOf(64), secretOf(32)[len("whsec_"):], secretOf(24) + ", " + secretOf(25)} {
		_, err := ParseEndpoint("http://10.0.0.1/hook", secrets)
		assert.NoError(t, err, secrets)
	}
	for _, secrets := range []string{"", "whsec_", "private words", secretOf(23), secretOf(65), secretOf(24) + " private"} {
		_, err := ParseEndpoint("https://host.example/hook", secrets)
		assert.ErrorContains(t, err, "REFLEET_WEBHOOK_SECRET", secrets)
		assert.NotContains(t, err.Error(), "private")
	}
	for _, address := range []string{"host.example/private", "ftp://host.example/private", "https:///private", "http://a b/private"} {
		_, err := ParseEndpoint(address, secretOf(24))
		assert.ErrorContains(t, err, "REFLEET_WEBHOOK_URL", address)
		assert.NotContains(t, err.Error(), "private")
	}
}

func TestOnlyA2xxIsSuccessAndSomeAnswersHoldAllPosts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status     int
		retryAfter string
		hold       time.Duration
	}{
		{200, "", 0}, {299, "", 0}, {307, "", 0}, {400, "", 0}, {500, "", 0}, {500, "7", 7 * time.Second}, {410, "", longestHold},
		{429, "", shortestHold}, {429, "90", 90 * time.Second}, {502, "", shortestHold}, {503, "999999", longestHold}, {504, "", shortestHold},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, "/private", r.URL.Path, "no redirect is followed")
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.status)
		}))
		endpoint, err := ParseEndpoint(server.URL+"/private", secretOf(24))
		require.NoError(t, err)
		hold, err := endpoint.post(t.Context(), endpoint.client(), live.End{}, tracing.Span{})
		assert.Equal(t, c.status < 300, err == nil, c.status)
		assert.Equal(t, c.hold, hold, c.status)

		server.Close()
		hold, err = endpoint.post(t.Context(), endpoint.client(), live.End{}, tracing.Span{})
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "private")
		assert.Equal(t, shortestHold, hold)
	}
}

func TestAnEndIsTriedAtGrowingIntervalsAndThenGivenUp(t *testing.T) {
	t.Parallel()
	var log testkit.Output
	c := &Courier{Config: Config{Log: zerolog.New(&log)}, metrics: newMetrics(prometheus.NewRegistry()), due: map[live.End]time.Duration{}}
	after := func(age time.Duration) time.Duration {
		end := live.End{Job: "ref-1", State: evidence.JobFailed, At: time.Now().Add(-age).UnixMilli()}
		c.note(try{end: end, err: assert.AnError})
		return c.due[end]
	}
	for age, want := range map[time.Duration]time.Duration{
		-time.Hour: time.Second, 0: time.Second, time.Minute: time.Minute, lifecycle.PostingPatience - time.Minute: longestDelay,
	} {
		assert.InDelta(t, 0.9, after(age).Seconds()/want.Seconds(), 0.16, age)
	}
	assert.Equal(t, 1, strings.Count(log.String(), "\n"), "a spell of failures is logged once")
	assert.Equal(t, live.Settled, after(lifecycle.PostingPatience+time.Minute))
	assert.Contains(t, log.String(), "gave up")
}
