package slow

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func isGranted(waiter chan struct{}) bool {
	select {
	case <-waiter:
		return true
	default:
		return false
	}
}

func TestScopesTakeTurnsAtAnEngine(t *testing.T) {
	t.Parallel()
	e := NewEngine(1)
	require.True(t, isGranted(e.join("batch")))
	second, third, other := e.join("batch"), e.join("batch"), e.join("other")
	e.release("batch")
	assert.Equal(t, []bool{false, false, true}, []bool{isGranted(second), isGranted(third), isGranted(other)})
	e.release("other")
	assert.Equal(t, []bool{true, false}, []bool{isGranted(second), isGranted(third)})
}

func TestWorkThatGivesUpOrCannotStepAsideKeepsNoPlace(t *testing.T) {
	t.Parallel()
	e, full := NewEngine(1), errors.New("no room")
	_, err := e.Take(As(t.Context(), Work{StepAside: func() error { return full }}))
	require.ErrorIs(t, err, full)

	release, err := e.Take(t.Context())
	require.NoError(t, err)
	ended, end := context.WithCancel(t.Context())
	end()
	_, err = e.Take(ended)
	require.ErrorIs(t, err, context.Canceled)
	release()
	assert.True(t, isGranted(e.join("")))
	assert.False(t, isGranted(e.join("")))
}
