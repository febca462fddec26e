package fetch

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/testkit"
)

func TestABodyThatWaitsForMemoryHoldsNoSlot(t *testing.T) {
	t.Parallel()
	budget, slot, body := memory.NewBudget(0), newSlots(1), new(wireBody)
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
	assert.Len(t, slot, 1, "the slot is free")
	release()
	assert.Equal(t, memory.Small, <-read)
	assert.Zero(t, <-read)
	held, _ := budget.Load()
	assert.Equal(t, pageRoom(memory.Small), held, "the room stays taken until the page is stored")
}

func TestASlotKeepsItsBuffersOnlyWhileTheyAreSmall(t *testing.T) {
	t.Parallel()
	slot := newSlots(1)
	keptAfter := func(wire []byte, codings ...string) *workspace {
		body := &wireBody{codings: codings}
		defer body.release()
		require.NoError(t, body.fill(bytes.NewReader(wire), maxWire))
		require.NoError(t, slot.withBody(t.Context(), body, func([]byte, error) error { return nil }))
		kept := <-slot
		slot <- kept
		return kept
	}
	sound := compress(t, "br", []byte(specPage))
	kept := keptAfter(sound, "br")
	assert.GreaterOrEqual(t, kept.out.Cap(), len(specPage))
	assert.NotNil(t, kept.brotli[0])
	assert.Nil(t, keptAfter(sound[:len(sound)/2], "br").brotli[0], "its window is as large as the stream announced")
	assert.Zero(t, keptAfter(make([]byte, largestKept+1)).out.Cap())
}
