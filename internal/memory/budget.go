// Package memory keeps a process within its memory, whatever it is asked to do at once.
//
// A piece of work opens a scope, takes room before it allocates, and gives it all back when the scope closes. It seldom
// knows its whole need at the start, so it may have to wait for more while it holds some. Such waits cannot deadlock,
// because one piece of work at a time may overdraw: it takes what it needs outside the shared room, and so always ends.
// A process therefore holds at most Shared and its largest single piece of work.
//
// Work that holds a turn at something else must not wait here, since the one that overdraws may want that turn. It uses
// Try, and gives up the turn to Take.
package memory

import (
	"slices"
	"sync"
)

const (
	// Shared is the room that all work shares.
	Shared = 320 << 20
	// MaxWork is the most that one piece of work may ask for at once.
	MaxWork = 1100 << 20
	// Small is what any piece of work may hold without waiting, so that ordinary requests never queue behind large ones.
	Small = 256 << 10
)

// Budget is room that is shared out. A process has one; a test may have its own.
type Budget struct {
	size int64

	mu sync.Mutex
	// used is what all accounts hold, the overdrawn one included.
	used      int64
	overdrawn *account
	waiting   []*waiter
}

// NewBudget returns a budget that shares out size bytes.
func NewBudget(size int64) *Budget { return &Budget{size: size} }

var process = NewBudget(Shared)

// account is one piece of work: a scope with those inside it.
type account struct {
	budget *Budget
	held   int64
}

type waiter struct {
	scope   *scope
	bytes   int64
	granted chan struct{}
}

// Load returns how many bytes are held, and how many takers wait.
func (b *Budget) Load() (held int64, waiting int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used, len(b.waiting)
}

// grant gives a scope room if it can have it now. The lock is held, as in all below.
func (b *Budget) grant(s *scope, bytes int64) bool {
	switch {
	case s.closed:
		return true
	case s.account == b.overdrawn, s.account.held+bytes <= Small:
	case b.overdrawn == nil && b.used+bytes > b.size:
		b.overdrawn = s.account
	case b.overdrawn != nil && b.used-b.overdrawn.held+bytes > b.size:
		return false
	}
	b.add(s, bytes)
	return true
}

func (b *Budget) add(s *scope, bytes int64) {
	s.held += bytes
	s.account.held += bytes
	b.used += bytes
}

// resize sets what a scope holds, and serves those who wait. The first of them is the next to overdraw, so none starves.
func (b *Budget) resize(s *scope, bytes int64) {
	b.add(s, bytes-s.held)
	if b.overdrawn != nil && (b.used <= b.size || b.overdrawn.held <= Small) {
		b.overdrawn = nil
	}
	b.waiting = slices.DeleteFunc(b.waiting, func(w *waiter) bool {
		granted := b.grant(w.scope, w.bytes)
		if granted {
			close(w.granted)
		}
		return granted
	})
}
