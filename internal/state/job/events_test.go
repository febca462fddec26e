package job

import (
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// The evidence of a fleet in another database names blobs that the waiter's own store does not have.
func TestAWatchHearsOnlyItsOwnDatabase(t *testing.T) {
	f := setup(t)
	options := redis.Options{Addr: f.redis.Options().Addr, DB: 1}
	client := redis.NewClient(new(options))
	defer client.Close()
	neighbour := NewBoard(client, queue.New(client, options), bucket{store.NewDir(t.TempDir())})
	defer neighbour.Close()

	id, _ := f.submit("one")
	later, _ := f.submit("two")
	watch, barrier := f.Watch(f.ctx, id, false), f.Watch(f.ctx, later, false)
	testkit.Await(t, barrier.Changed, "the subscriptions")
	require.NoError(t, neighbour.Collect(f.ctx, &evidence.Evidence{ID: id}, []byte("{}")))
	require.NoError(t, f.Collect(f.ctx, &evidence.Evidence{ID: later}, []byte("{}")))
	testkit.Await(t, barrier.Changed, "a message published after the neighbour's")

	_, heard := barrier.Collected()
	assert.True(t, heard)
	_, heard = watch.Collected()
	assert.False(t, heard)
}
