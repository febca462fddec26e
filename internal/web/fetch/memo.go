package fetch

import (
	"context"
	"sync"
	"time"
)

// memo keeps what was downloaded for a while, within a budget of bytes. Reads that need one key share one download.
type memo[V any] struct {
	budget int

	mu      sync.Mutex
	entries map[string]*memoEntry[V]
	size    int
}

// kept is a value, with what it costs to keep and for how long it may be kept.
type kept[V any] struct {
	value V
	size  int
	life  time.Duration
}

type memoEntry[V any] struct {
	// turn is held to touch value and expires.
	turn    chan struct{}
	value   V
	expires time.Time
	// size is guarded by the memo's lock.
	size int
}

func newMemo[V any](budget int) *memo[V] {
	return &memo[V]{budget: budget, entries: map[string]*memoEntry[V]{}}
}

// get returns key's value, from load if there is no fresh one. load is given the stale one. Its errors are not kept.
func (m *memo[V]) get(ctx context.Context, key string, load func(stale V) (kept[V], error)) (value V, err error) {
	entry := m.entry(key)
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
	if time.Now().Before(entry.expires) {
		return entry.value, nil
	}
	loaded, err := load(entry.value)
	if err != nil {
		return value, err
	}
	entry.value, entry.expires = loaded.value, time.Now().Add(loaded.life)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == entry {
		m.resize(key, loaded.size)
	}
	return entry.value, nil
}

func (m *memo[V]) entry(key string) *memoEntry[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == nil {
		m.entries[key] = &memoEntry[V]{turn: make(chan struct{}, 1)}
		m.resize(key, 0)
	}
	return m.entries[key]
}

// resize notes the size of key's value, and makes room by dropping others at random.
func (m *memo[V]) resize(key string, size int) {
	const perEntry = 256
	entry := m.entries[key]
	size += perEntry + len(key)
	m.size, entry.size = m.size-entry.size+size, size
	for other, dropped := range m.entries {
		if m.size <= m.budget {
			return
		}
		if other != key {
			m.size -= dropped.size
			delete(m.entries, other)
		}
	}
}
