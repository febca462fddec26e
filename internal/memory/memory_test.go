package memory_test

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/memory"
)

const mb = 1 << 20

// holding opens a piece of work that has taken bytes.
func holding(t *testing.T, b *memory.Budget, bytes int64) (context.Context, func()) {
	t.Helper()
	ctx, closeScope := memory.Open(memory.Under(t.Context(), b))
	t.Cleanup(closeScope)
	require.True(t, memory.Try(ctx, bytes))
	return ctx, closeScope
}

func TestWorkThatGrowsNeverDeadlocksNorExceedsTheBudget(t *testing.T) {
	t.Parallel()
	const size, steps, largest, pieces = 10 * mb, 8, 3 * mb, 200
	b := memory.NewBudget(size)
	var all sync.WaitGroup
	for seed := range uint64(pieces) {
		all.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			ctx, closeScope := memory.Open(memory.Under(t.Context(), b))
			defer closeScope()
			for range steps {
				assert.NoError(t, memory.Take(ctx, mb+random.Int64N(mb)))
				_, err := memory.With(ctx, mb, func() bool {
					runtime.Gosched()
					held, _ := b.Load()
					return assert.LessOrEqual(t, held, int64(size+steps*largest))
				})
				assert.NoError(t, err)
			}
		})
	}
	all.Wait()
	held, waiting := b.Load()
	assert.Zero(t, held)
	assert.Zero(t, waiting)
}

func TestOnlyOneOverdrawsAndSmallWorkNeverWaits(t *testing.T) {
	t.Parallel()
	b := memory.NewBudget(10 * mb)
	large, _ := holding(t, b, 50*mb)
	fitting, _ := holding(t, b, 10*mb)
	small, _ := holding(t, b, memory.Small)
	assert.True(t, memory.Overdrawn(large))
	assert.False(t, memory.Try(fitting, 1))
	assert.False(t, memory.Try(small, 1))
	inner, closeInner := memory.Open(large)
	assert.True(t, memory.Try(inner, mb), "an inner scope is the same work")
	closeInner()

	memory.Keep(large, 0)
	assert.True(t, memory.Try(fitting, mb))
	assert.True(t, memory.Overdrawn(fitting))
}

func TestAWaiterThatGivesUpHoldsNothing(t *testing.T) {
	t.Parallel()
	b := memory.NewBudget(mb)
	_, closeFirst := holding(t, b, 5*mb)
	second, closeSecond := holding(t, b, 0)
	ended, cancel := context.WithCancel(second)
	cancel()
	require.ErrorIs(t, memory.Take(ended, 5*mb), context.Canceled)
	closeFirst()
	closeSecond()
	require.NoError(t, memory.Take(second, 5*mb), "a closed scope counts nothing")
	held, waiting := b.Load()
	assert.Zero(t, held)
	assert.Zero(t, waiting)
}
