package queue

import "sync"

// seats is how many slow steps a pool keeps apart from its slots. Each holds a downloaded file.
const seats = 16

// room counts a pool's slots or its seats. Once they are all taken, a few spare ones are left for the scopes that have
// less than an equal share, so that a newcomer does not wait for another's slow steps to end.
type room struct {
	size, spare int

	mu      sync.Mutex
	taken   int
	byScope map[string]int
}

func newRoom(size, spare int) *room {
	return &room{size: size, spare: spare, byScope: map[string]int{}}
}

// barred returns the scopes that may take no more. There is at least one when the room is full, and none before.
func (r *room) barred() (scopes []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for scope := range r.byScope {
		if r.bars(scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

func (r *room) bars(scope string) bool {
	return r.taken >= r.size && r.byScope[scope]*len(r.byScope) >= r.size
}

// enter counts a scope in, if it may come in or was promised that it could.
func (r *room) enter(scope string, promised bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !promised && (r.bars(scope) || r.taken >= r.size+r.spare) {
		return false
	}
	r.taken++
	r.byScope[scope]++
	return true
}

// leave reports whether the room was full.
func (r *room) leave(scope string) (wasFull bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	wasFull = r.taken >= r.size
	r.taken--
	if r.byScope[scope]--; r.byScope[scope] == 0 {
		delete(r.byScope, scope)
	}
	return wasFull
}
