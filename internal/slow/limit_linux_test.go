package slow

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func needProc(t *testing.T) {
	t.Helper()
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		t.Skip("this kernel does not list a thread's children")
	}
}

func limited(t *testing.T, limit time.Duration) context.Context {
	t.Helper()
	needProc(t)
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

// A thread's times are zero until it is first interrupted.
func TestWorkOnANewThreadIsNotChargedByTheClock(t *testing.T) {
	t.Parallel()
	needProc(t)
	var measured sync.WaitGroup
	for range 200 {
		measured.Add(1)
		go func() {
			runtime.LockOSThread() // So the next goroutine needs another.
			assert.NotEmpty(t, newMeter().thread)
			measured.Done()
			<-t.Context().Done()
		}()
		measured.Wait()
	}
}

func TestWorkIsNotChargedForAProgramThatItsThreadStartedBefore(t *testing.T) {
	t.Parallel()
	needProc(t)
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	older := exec.CommandContext(t.Context(), "sleep", "60")
	require.NoError(t, older.Start())
	t.Cleanup(func() { _ = older.Wait() })

	m := newMeter()
	m.at = m.at.Add(-time.Hour)
	assert.InDelta(t, time.Hour/Stretch, m.read(), float64(time.Minute))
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
