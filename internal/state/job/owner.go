package job

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.com/refleet/tasks/evidence"
)

// In the embedded mode processes share a directory, and each has a Redis of its own. There, the process that runs a job
// owns the job's file lock until the job ends, so a second process waits for the first.

const (
	// lockPatience outlasts another process's mere look at a lock.
	lockPatience = 30 * time.Millisecond
	// cancelPoll is how often an owner looks for a cancellation by another process.
	cancelPoll = 250 * time.Millisecond
)

// owners are the goroutines that hold this process's job locks.
type owners struct {
	ctx     context.Context
	release context.CancelFunc
	running sync.WaitGroup
}

func (o *owners) close() {
	o.release()
	o.running.Wait()
}

// Own runs submit if this process can take the job's lock. Otherwise the job is running, here or elsewhere. In a
// fleet it just runs submit.
func (b *Board) Own(ctx context.Context, id string, submit func() (evidence.JobState, error)) (evidence.JobState, error) {
	if b.dir == nil {
		return submit()
	}
	brief, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlock, err := b.dir.Lock(brief, id)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return evidence.JobRunning, nil
	} else if err != nil {
		return "", err
	}
	if _, err := b.archive.Record(ctx, id); evidence.CodeOf(err) != evidence.CodeNotFound { // The last owner finished it.
		unlock()
		return evidence.JobCollected, err
	}
	watch, began := b.Watch(ctx, id, false), evidence.At(time.Now())
	state, err := submit()
	b.owners.running.Go(func() {
		defer unlock()
		defer watch.Close()
		b.awaitEnd(b.owners.ctx, id, watch, began)
	})
	return state, err
}

func (b *Board) awaitEnd(ctx context.Context, id string, watch *Watch, began evidence.Time) {
	poll := time.NewTicker(cancelPoll)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
			if stop, _ := b.archive.Stop(ctx, id); stop.State == evidence.JobCancelled && !stop.At.Before(began.Time) {
				_ = b.Cancel(ctx, id) // The next poll tries again.
			}
		case <-watch.Changed:
			if job, err := b.Live(ctx, id); err == nil && (job == nil || !job.State.Active()) {
				return
			}
		}
	}
}

func (b *Board) runningElsewhere(id string) (bool, error) {
	if b.dir == nil {
		return false, nil
	}
	return b.dir.Locked(id)
}
