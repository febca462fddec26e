package job

import (
	"context"
	"errors"
	"hash/crc32"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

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
	// held has the ids of the jobs whose locks this process holds.
	held sync.Map
	// turns keep a job from being submitted while its lock is being taken or let go.
	turns [64]sync.Mutex
}

func (o *owners) holds(id string) bool {
	_, held := o.held.Load(id)
	return held
}

func (o *owners) takeTurn(id string) (done func()) {
	turn := &o.turns[crc32.ChecksumIEEE([]byte(id))%uint32(len(o.turns))]
	turn.Lock()
	return turn.Unlock
}

func (o *owners) close() {
	o.release()
	o.running.Wait()
}

// Own runs submit if this process has the job's lock or can take it. Otherwise the job is running in another. In a
// fleet it just runs submit.
func (b *Board) Own(ctx context.Context, id string, submit func() (evidence.JobState, error)) (evidence.JobState, error) {
	if b.dir == nil {
		return submit()
	}
	defer b.owners.takeTurn(id)()
	if b.owners.holds(id) {
		return submit()
	}
	brief, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlock, err := b.dir.Lock(brief, id)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return evidence.JobRunning, b.forget(ctx, id)
	} else if err != nil {
		return "", err
	}
	if _, err := b.archive.Record(ctx, id); evidence.CodeOf(err) != evidence.CodeNotFound { // The last owner finished it.
		unlock()
		return evidence.JobCollected, err
	}
	b.owners.held.Store(id, true)
	watch, began := b.Watch(ctx, id, false), evidence.At(time.Now())
	b.owners.running.Go(func() {
		defer watch.Close()
		b.holdUntilEnd(b.owners.ctx, id, watch, began, unlock)
	})
	return submit()
}

// forget drops what this process remembers of a job that another has taken up since, which would be taken for its end.
func (b *Board) forget(ctx context.Context, id string) error {
	if err := b.redis.ZAdd(ctx, expiringKey, redis.Z{Member: id}).Err(); err != nil {
		return b.fault(err)
	}
	_, err := b.run(ctx, expireScript, id)
	return err
}

func (b *Board) holdUntilEnd(ctx context.Context, id string, watch *Watch, began evidence.Time, unlock func()) {
	poll := time.NewTicker(cancelPoll)
	defer poll.Stop()
	for ended := false; !ended; {
		select {
		case <-poll.C:
			if stop, _ := b.archive.Stop(ctx, id); stop.State == evidence.JobCancelled && !stop.At.Before(began.Time) {
				_ = b.Cancel(ctx, id) // The next poll tries again.
			}
			continue
		case <-ctx.Done():
		case <-watch.Changed:
		}
		done := b.owners.takeTurn(id)
		job, err := b.Live(ctx, id)
		if ended = ctx.Err() != nil || err == nil && (job == nil || !job.State.Active()); ended {
			unlock()
			b.owners.held.Delete(id)
		}
		done()
	}
}

func (b *Board) runningElsewhere(id string) (bool, error) {
	if b.dir == nil {
		return false, nil
	}
	return b.dir.Locked(id)
}
