package search

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

// net/http sends a GET, or a POST with an Idempotency-Key, again when a reused connection dies before the reply.
func TestSentOnceWhenAReusedConnectionDies(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		var dying atomic.Bool
		m := startMock(t, d.name, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if dying.Swap(false) {
				panic(http.ErrAbortHandler)
			}
			replying(200, d.success())(w, r)
		})
		m.transport.IdleConnTimeout = time.Minute
		require.Empty(t, m.Send(t.Context(), testQuery, nil).Code)

		dying.Store(true)
		reply := m.Send(t.Context(), testQuery, nil)
		assertFailed(t, class{evidence.CodeTransport, evidence.OutcomeUnknown}, reply)
		assert.True(t, reply.Connected)
		assert.EqualValues(t, 2, m.requests.Load())
		assert.EqualValues(t, 1, m.connections.Load())
	})
}

func TestASearchIsPacedAfterItsHandshakeAndBeforeItsFirstByte(t *testing.T) {
	t.Parallel()
	m := startMock(t, "volc", replying(200, dialects[0].success()))
	for sent := range int64(2) { // On a new connection, and on one that is used again.
		paced := 0
		reply := m.Send(t.Context(), testQuery, func() {
			paced++
			time.Sleep(50 * time.Millisecond) // A request that did not wait would have arrived by now.
			assert.Positive(t, m.connections.Load())
			assert.Equal(t, sent, m.requests.Load())
		})
		assert.Empty(t, reply.Code)
		assert.Equal(t, 1, paced)
	}
}

func TestAReplySaysWhetherTheProviderIsFailing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		provider string
		status   int
		body     string
		failing  bool
	}{
		{"tavily", 502, "", true}, {"brave", 500, `{"type":"ErrorResponse"}`, true},
		{"volc", 200, `{"ResponseMetadata":{"Error":{"CodeN":10500}}}`, true},
		{"searxng", 200, `{"results":[],"unresponsive_engines":[["a","timeout"]]}`, true},
		{"tavily", 400, "", false}, {"volc", 429, "", false}, {"volc", 200, dialects[0].success(), false},
	} {
		reply := sendTo(t, c.provider, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "7")
			replying(c.status, c.body)(w, r)
		})
		assert.Equal(t, c.failing, reply.Failing, "%+v", c)
		assert.Equal(t, 7*time.Second, reply.RetryAfter)
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		for _, status := range []int{301, 302, 303, 307, 308} {
			reply := sendTo(t, d.name, http.RedirectHandler("/moved", status).ServeHTTP)
			assertFailed(t, inDoubt, reply, status)
			assert.Equal(t, status, reply.HTTPStatus)
		}
	})
}

// Over HTTP/2, net/http sends a request again after REFUSED_STREAM, GOAWAY or PROTOCOL_ERROR.
func TestHTTP2IsNeverSpoken(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, d dialect) {
		m := startMock(t, d.name, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) })
		assert.Equal(t, "HTTP/1.1", m.Send(t.Context(), testQuery, nil).Receipt)

		response, err := m.server.Client().Get(m.server.URL)
		require.NoError(t, err)
		defer response.Body.Close()
		assert.Equal(t, 2, response.ProtoMajor, "the mock does offer it")
	})
}

func TestBurstsShareTheirConnections(t *testing.T) {
	t.Parallel()
	const burst = 200
	var arrived sync.WaitGroup
	var connections sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		connections.Store(r.RemoteAddr, true)
		arrived.Done()
		arrived.Wait()
		replying(200, dialects[0].success())(w, r)
	}))
	defer server.Close()
	client := newClient(t, Config{Endpoint: server.URL, Key: testKey})
	client.transport.IdleConnTimeout = time.Minute

	for range 2 {
		arrived.Add(burst)
		var searches sync.WaitGroup
		for range burst {
			searches.Go(func() { assert.Empty(t, client.Send(t.Context(), testQuery, nil).Code) })
		}
		searches.Wait()
	}
	count := 0
	for range connections.Range {
		count++
	}
	assert.Equal(t, burst, count)
}

// watchedConn is a connection to a mock that can claim another peer, and tells when it is closed.
type watchedConn struct {
	net.Conn
	peer   net.Addr
	closed func()
}

func (c watchedConn) RemoteAddr() net.Addr { return c.peer }

func (c watchedConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

func dialWatched(server *httptest.Server, peer string, closed func()) dialFunc {
	return func(ctx context.Context, network, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		if err != nil {
			return nil, err
		}
		return watchedConn{conn, &net.TCPAddr{IP: net.ParseIP(peer), Port: 80}, closed}, nil
	}
}

func TestAnIdleConnectionIsSoonGivenUp(t *testing.T) {
	t.Parallel()
	var resumed atomic.Bool
	m := startMock(t, "volc", func(w http.ResponseWriter, r *http.Request) {
		resumed.Store(r.TLS.DidResume && r.TLS.Version == tls.VersionTLS13)
		replying(200, dialects[0].success())(w, r)
	})
	open, closed := context.WithTimeout(t.Context(), 20*time.Second)
	defer closed()
	m.config.Dial = dialWatched(m.server, "127.0.0.1", closed)
	client := newClient(t, m.config)

	require.Empty(t, client.Send(t.Context(), testQuery, nil).Code)
	<-open.Done()
	require.ErrorIs(t, open.Err(), context.Canceled)
	require.Empty(t, client.Send(t.Context(), testQuery, nil).Code)
	assert.EqualValues(t, 2, m.connections.Load())
	assert.True(t, resumed.Load(), "the second handshake is a short one")
}

func TestAKeyInClearTextStaysOnThePrivateNetwork(t *testing.T) {
	t.Parallel()
	for peer, sent := range map[string]bool{"127.0.0.1": true, "10.1.2.3": true, "fd00::1": true, "203.0.113.9": false, "2001:db8::1": false} {
		var asked atomic.Bool
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Store(true) }))
		client := newClient(t, Config{Endpoint: "http://gateway/search", Key: testKey, Dial: dialWatched(server, peer, func() {})})
		reply := client.Send(t.Context(), testQuery, nil)
		server.Close()
		assert.Equal(t, sent, asked.Load(), peer)
		assert.Equal(t, sent, reply.Connected, peer)
	}
}

func TestOnlyHTTPSGoesThroughAProxy(t *testing.T) {
	t.Parallel()
	assert.NotNil(t, newClient(t, Config{}).transport.Proxy)
	assert.Nil(t, newClient(t, Config{Endpoint: "http://gateway/search"}).transport.Proxy)
	assert.Nil(t, newClient(t, Config{Dial: new(net.Dialer).DialContext}).transport.Proxy)
}
