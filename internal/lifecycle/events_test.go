package lifecycle

import (
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// The evidence of a fleet in another database names blobs that the waiter's own store does not have.
func TestASubscriptionHearsOnlyItsOwnDatabase(t *testing.T) {
	f := setup(t)
	neighbour := on(t, redis.Options{Addr: f.redis.Options().Addr, DB: 1})

	id, _ := f.submit("one")
	later, _ := f.submit("two")
	own, barrier := f.live.Subscribe(id, false), f.live.Subscribe(later, false)
	testkit.Await(t, barrier.Changed, "the subscriptions")
	require.NoError(t, neighbour.Collect(f.ctx, &evidence.Evidence{ID: id}, []byte("{}")))
	require.NoError(t, f.Collect(f.ctx, &evidence.Evidence{ID: later}, []byte("{}")))
	testkit.Await(t, barrier.Changed, "a message published after the neighbour's")

	_, heard := barrier.Collected()
	assert.True(t, heard)
	_, heard = own.Collected()
	assert.False(t, heard)
}
