package store

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type countedConn struct {
	net.Conn
	writes *atomic.Int64
}

func (c countedConn) Write(data []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(data)
}

func TestASmallObjectLeavesInOneWriteAndAnyArrivesWhole(t *testing.T) {
	t.Parallel()
	arrived := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		arrived <- string(body)
	}))
	defer server.Close()
	s, err := NewS3(S3Config{Endpoint: server.URL, Region: "us-east-1", AccessKey: "id", SecretKey: "secret"})
	require.NoError(t, err)
	defer s.Close()
	var writes atomic.Int64
	dial := s.transport.DialContext
	s.transport.DialContext = func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		return countedConn{conn, &writes}, err
	}

	for _, size := range []int{0, 1, oneWriteSize / 2, 5 * oneWriteSize} {
		data := strings.Repeat("x", size)
		require.NoError(t, s.Put(t.Context(), "blobs/one", Object{Data: []byte(data)}))
		assert.Equal(t, data, <-arrived)
		assert.Equal(t, size < oneWriteSize, writes.Swap(0) == 1, "%d bytes", size)
	}
}
