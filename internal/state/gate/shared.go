package gate

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
)

// noteLifetime outlasts all that a note may have to remember.
const noteLifetime = 2 * longestHold

// Shared is where all who search with one key meet: a fleet's Redis, or the folder of embedded processes, which have a
// Redis each. Losing what it holds costs a refused search at worst.
type Shared struct {
	Redis *redis.Client
	// Dir is nil in a fleet.
	Dir *store.Dir
	// Fingerprint stands for the provider, endpoint and key, so that another key starts afresh.
	Fingerprint string
}

// note is a small record that processes change in turn. One that cannot be read counts as new.
type note[T any] struct {
	Shared
	name string
	// changing spares this process's goroutines from racing each other.
	changing sync.Mutex
}

// change gives edit the record and the time that all processes go by, and saves the record if edit returns true. edit
// may run more than once. In Redis, a call that saves nothing is one round trip.
func (n *note[T]) change(ctx context.Context, edit func(record *T, now time.Time) bool) error {
	edited := func(data []byte, now time.Time) []byte {
		var record T
		if json.Unmarshal(data, &record) != nil {
			record = *new(T)
		}
		if !edit(&record, now) {
			return nil
		}
		data, _ = json.Marshal(&record) // Notes are numbers and ids.
		return data
	}
	if n.Dir != nil {
		n.changing.Lock()
		defer n.changing.Unlock()
		return n.Dir.Edit(ctx, n.name+"-"+n.Fingerprint, func(data []byte) []byte { return edited(data, time.Now()) })
	}
	key := live.GateKey(n.name, n.Fingerprint)
	try := func(client redis.Cmdable) ([]byte, error) {
		pipe := client.Pipeline()
		now, data := pipe.Time(ctx), pipe.Get(ctx, key)
		if _, err := pipe.Exec(ctx); err != nil && !errors.Is(err, redis.Nil) {
			return nil, err
		}
		return edited([]byte(data.Val()), now.Val()), nil
	}
	if data, err := try(n.Redis); data == nil {
		return queue.Fault(n.Redis, err)
	}
	for {
		err := n.Redis.Watch(ctx, func(tx *redis.Tx) error {
			data, err := try(tx)
			if data != nil {
				_, err = tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error { return pipe.Set(ctx, key, data, noteLifetime).Err() })
			}
			return err
		}, key)
		if !errors.Is(err, redis.TxFailedErr) {
			return queue.Fault(n.Redis, err)
		}
	}
}
