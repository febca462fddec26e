package slow

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func limited(t *testing.T, limit time.Duration) context.Context {
	t.Helper()
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		t.Skip("this kernel does not list a thread's children")
	}
	ctx, stop := Limit(t.Context(), limit)
	t.Cleanup(stop)
	return ctx
}

func TestWorkIsNotChargedForTimeInWhichItDidNotRun(t *testing.T) {
	t.Parallel()
	ctx := limited(t, 100*time.Millisecond)
	time.Sleep(400 * time.Millisecond)
	require.NoError(t, ctx.Err())
	for ctx.Err() == nil { //nolint:revive // It spends processor time.
	}
	assert.ErrorIs(t, context.Cause(ctx), context.DeadlineExceeded)
}

func TestAProgramThatHangsIsCharged(t *testing.T) {
	t.Parallel()
	// Left uncharged, it would end by itself within the stretched limit.
	ctx := limited(t, 500*time.Millisecond)
	require.Error(t, exec.CommandContext(ctx, "sleep", "10").Run())
	assert.ErrorIs(t, context.Cause(ctx), context.DeadlineExceeded)
}

func TestAProgramIsNotChargedForWaitingForAProcessor(t *testing.T) {
	t.Parallel()
	for waited, want := range map[time.Duration]time.Duration{0: time.Second, 700 * time.Millisecond: 300 * time.Millisecond, time.Minute: 100 * time.Millisecond} {
		assert.Equal(t, want, usage{ran: 100 * time.Millisecond, waited: waited}.charge(time.Second))
	}
}
