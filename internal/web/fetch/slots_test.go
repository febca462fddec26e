package fetch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/testkit"
)

func TestABodyThatWaitsForMemoryHoldsNoSlot(t *testing.T) {
	t.Parallel()
	budget, slot, body := memory.NewBudget(0), make(slots, 1), new(wireBody)
	require.NoError(t, body.fill(strings.NewReader(strings.Repeat("a", memory.Small)), maxBody))
	other, release := memory.Open(memory.Under(t.Context(), budget))
	require.True(t, memory.Try(other, memory.MaxWork))
	ctx, closeScope := memory.Open(memory.Under(t.Context(), budget))
	defer closeScope()
	read := make(chan int, 1)
	go func() {
		assert.NoError(t, slot.withRoom(ctx, body, pageRoom, func(data []byte, err error) error {
			read <- len(data)
			return err
		}))
		close(read)
	}()
	testkit.Until(t, "the body to wait", func() bool {
		_, waiting := budget.Load()
		return waiting > 0
	})
	assert.Empty(t, slot)
	release()
	assert.Equal(t, memory.Small, <-read)
	assert.Zero(t, <-read)
	held, _ := budget.Load()
	assert.Equal(t, pageRoom(memory.Small), held, "the room stays taken until the page is stored")
}
