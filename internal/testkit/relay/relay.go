// Package relay stands between a program under test and a loopback Redis or S3, where it can stop the program at one
// request, lose one reply, or cut the server off. That puts a fault at an exact step with no hook in the product.
package relay

import (
	"bytes"
	"net"
	"regexp"
	"slices"
	"sync"
	"testing"
)

// Relay passes connections on to one server.
type Relay struct {
	// Addr is where it listens.
	Addr string

	target string
	closed chan struct{}

	mu    sync.Mutex
	down  bool
	links map[*link]bool
	traps []*Trap
}

// Start relays to target until the test ends.
func Start(tb testing.TB, target string) *Relay {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	r := &Relay{Addr: listener.Addr().String(), target: target, closed: make(chan struct{}), links: map[*link]bool{}}
	var running sync.WaitGroup
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { r.serve(client) })
		}
	})
	tb.Cleanup(func() {
		_ = listener.Close()
		close(r.closed)
		r.Down()
		running.Wait()
	})
	return r
}

// Down breaks every connection, and each new one until Up.
func (r *Relay) Down() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = true
	for link := range r.links {
		link.cut()
	}
}

// Up ends an outage.
func (r *Relay) Up() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = false
}

// Moment is where a trap stops an exchange.
type Moment string

// The moments.
const (
	// Before holds a request that the server has not seen.
	Before Moment = "before"
	// After holds the reply to a request that the server has carried out.
	After Moment = "after"
)

// Trap holds one exchange until the test says what becomes of it.
type Trap struct {
	// Sprung is closed once the exchange is held.
	Sprung chan struct{}

	moment  Moment
	request *regexp.Regexp
	passes  chan bool
}

// Trap holds the next request whose bytes match a pattern, in which a dot also matches a line break.
func (r *Relay) Trap(moment Moment, pattern string) *Trap {
	trap := &Trap{Sprung: make(chan struct{}), moment: moment, request: regexp.MustCompile("(?s)" + pattern), passes: make(chan bool, 1)}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.traps = append(r.traps, trap)
	return trap
}

// Drop breaks the exchange's connection. It may be called before the trap has sprung.
func (t *Trap) Drop() { t.passes <- false }

// Pass lets the exchange go on.
func (t *Trap) Pass() { t.passes <- true }

// link is one relayed connection.
type link struct {
	client, server net.Conn
	// request is what the client has sent since the server last spoke. Relay.mu guards it.
	request []byte
}

func (l *link) cut() {
	_ = l.client.Close()
	_ = l.server.Close()
}

func (r *Relay) serve(client net.Conn) {
	server, err := net.Dial("tcp", r.target)
	if err != nil {
		_ = client.Close()
		return
	}
	l := &link{client: client, server: server}
	r.mu.Lock()
	if r.links[l] = true; r.down {
		l.cut()
	}
	r.mu.Unlock()

	var directions sync.WaitGroup
	directions.Go(func() { r.carry(l, client, server, Before) })
	r.carry(l, server, client, After)
	directions.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.links, l)
}

func (r *Relay) carry(l *link, from, to net.Conn, moment Moment) {
	defer l.cut()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if trap := r.spring(l, moment, buffer[:n]); trap != nil && !r.passes(trap) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// spring takes the trap, if any, that data sets off.
func (r *Relay) spring(l *link, moment Moment, data []byte) *Trap {
	r.mu.Lock()
	defer r.mu.Unlock()
	if moment == Before {
		l.request = append(l.request, data...)
	}
	request := l.request
	if moment == After {
		l.request = request[:0]
		if bytes.HasPrefix(data, []byte("-NOSCRIPT")) { // Redis did nothing, and will be asked again.
			return nil
		}
	}
	at := slices.IndexFunc(r.traps, func(trap *Trap) bool { return trap.moment == moment && trap.request.Match(request) })
	if at < 0 {
		return nil
	}
	trap := r.traps[at]
	r.traps = slices.Delete(r.traps, at, at+1)
	close(trap.Sprung)
	return trap
}

func (r *Relay) passes(trap *Trap) bool {
	select {
	case passes := <-trap.passes:
		return passes
	case <-r.closed:
		return false
	}
}
