package store_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
)

func TestARunOfSlowDownsIsWaitedOut(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		if calls.Add(1)%4 != 0 {
			out.WriteHeader(http.StatusServiceUnavailable)
			_, _ = io.WriteString(out, "<Error><Code>SlowDown</Code></Error>")
			return
		}
		out.Header().Set("Last-Modified", "Sat, 02 Jan 2027 08:00:00 GMT")
		_, _ = io.WriteString(out, "{}")
	}))
	defer server.Close()
	s, err := store.NewS3(store.S3Config{Endpoint: server.URL, Region: "us-east-1", AccessKey: "id", SecretKey: "secret"})
	require.NoError(t, err)
	defer s.Close()

	require.NoError(t, s.Create(t.Context(), "requests/one", store.Object{Data: []byte("{}")}))
	data, err := s.Get(t.Context(), "requests/one")
	require.NoError(t, err)
	assert.Equal(t, "{}", string(data))
}
