// Package lifecycle is a job's life, in Redis and the store together. mayStart alone decides whether a job may start,
// and end alone sees it end. All that differs between a fleet and a folder is behind the runner interface.
package lifecycle

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

// Options are what only some processes set.
type Options struct {
	// Demo says that this process's worker reads the made-up web.
	Demo bool
	// Ended hears of each job that this process ends.
	Ended func(*evidence.Job)
	// Tracer gives each submission a span.
	Tracer tracing.Tracer
}

// Jobs is the jobs of one fleet or folder.
type Jobs struct {
	options Options
	live    *live.Jobs
	archive *archive.Archive
	ledger  *ledger.Ledger
	state   *state.State
	runner  runner
	// changing is held for reading by each change that goes on when its caller has left.
	changing sync.RWMutex
	disowned disowned
}

// New returns the jobs in s. Close it before s.
func New(s *state.State, options Options) *Jobs {
	j := &Jobs{options: options, live: s.Live, archive: s.Archive, ledger: s.Ledger, state: s}
	switch s.Mode {
	case state.Fleet:
		j.runner = fleet{j}
	case state.Folder:
		j.runner = newFolder(j, s.Dir)
	}
	return j
}

// Close waits for the changes under way, and lets go of this process's jobs.
func (j *Jobs) Close() {
	j.changing.Lock()
	defer j.changing.Unlock()
	j.runner.close()
}

// PingRedis reports whether Redis answers.
func (j *Jobs) PingRedis(ctx context.Context) error {
	_, err := promptly(ctx, func() (struct{}, error) { return struct{}{}, j.state.PingRedis(ctx) })
	return err
}

// promptly returns when ctx ends, although call may not: go-redis heeds a deadline, but reads on after a cancellation.
func promptly[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var value, none T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { // No caller could recover it on this goroutine.
			if cause := recover(); cause != nil {
				err = evidence.Errorf(evidence.CodeInternal, "the call met a fault of Refleet").Because(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		memory.GrowStack()
		value, err = call()
	}()
	select {
	case <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// wholly makes a change of several writes, which a caller that leaves must not cut in half. The caller is let go when ctx
// ends, and the change goes on.
func wholly[T any](ctx context.Context, j *Jobs, change func(context.Context) (T, error)) (T, error) {
	if err := ctx.Err(); err != nil {
		var none T
		return none, err
	}
	j.changing.RLock()
	return promptly(ctx, func() (T, error) {
		defer j.changing.RUnlock()
		return change(context.WithoutCancel(ctx))
	})
}
