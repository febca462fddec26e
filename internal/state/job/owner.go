package job

import (
	"context"
	"errors"
	"hash/crc32"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// In the embedded mode processes share a directory, and each has a Redis of its own. There, the process that runs a job
// owns the job's file lock until the job ends, so a second process waits for the first.

const (
	// lockPatience outlasts another process's mere look at a lock.
	lockPatience = 30 * time.Millisecond
	// cancelPoll is how often an owner looks for a cancellation by another process.
	cancelPoll = 250 * time.Millisecond
	// handoverPatience is how long the owner of a cancelled job gets to let go of it.
	handoverPatience = 5 * time.Second
)

// owners are the goroutines that hold this process's job locks.
type owners struct {
	ctx     context.Context
	release context.CancelFunc
	running sync.WaitGroup
	// held has, by job id, the time.Time since which this process has held each lock.
	held sync.Map
	// turns keep a job from being submitted while its lock is being taken or let go, or a cancellation is obeyed.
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

// Own is Submit if this process has the job's lock or can take it. Otherwise the job is running in another. In a
// fleet it is just Submit.
func (b *Board) Own(ctx context.Context, id string, submission *archive.Submission, occasion Occasion) (evidence.JobState, error) {
	if b.dir == nil {
		return b.Submit(ctx, id, submission, occasion)
	}
	defer b.owners.takeTurn(id)()
	if b.owners.holds(id) {
		if err := b.obeyCancel(ctx, id); err != nil { // Else it would be obeyed after this submission, and undo it.
			return "", err
		}
		return b.Submit(ctx, id, submission, occasion)
	}
	unlock, err := b.lockJob(ctx, id, occasion)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return evidence.JobRunning, b.forget(ctx, id)
	} else if err != nil {
		return "", err
	}
	if _, err := b.archive.Record(ctx, id); evidence.CodeOf(err) != evidence.CodeNotFound { // The last owner finished it.
		unlock()
		return evidence.JobCollected, err
	}
	b.owners.held.Store(id, evidence.At(time.Now()).Time)
	watch := b.Watch(ctx, id, false)
	b.owners.running.Go(func() {
		defer watch.Close()
		b.holdUntilEnd(b.owners.ctx, id, watch, unlock)
	})
	return b.Submit(ctx, id, submission, occasion)
}

// lockJob fails with context.DeadlineExceeded if another process runs the job. One that has yet to notice that the job
// was cancelled is waited for, since joining it would resume nothing.
func (b *Board) lockJob(ctx context.Context, id string, occasion Occasion) (unlock func(), err error) {
	for began := time.Now(); ; {
		brief, cancel := context.WithTimeout(ctx, lockPatience)
		unlock, err = b.dir.Lock(brief, id)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil || occasion == Lost || time.Since(began) > handoverPatience {
			return unlock, err
		}
		if stop, _ := b.archive.Stop(ctx, id); stop.State != evidence.JobCancelled {
			return nil, err
		}
	}
}

// obeyCancel ends a job that another process has cancelled since this one took its lock. The caller has the job's turn.
func (b *Board) obeyCancel(ctx context.Context, id string) error {
	held, _ := b.owners.held.Load(id)
	since, _ := held.(time.Time)
	if stop, _ := b.archive.Stop(ctx, id); stop.State != evidence.JobCancelled || stop.At.Before(since) {
		return nil
	}
	return b.Cancel(ctx, id)
}

// forget drops what this process remembers of a job that another has taken up since, which would be taken for its end.
func (b *Board) forget(ctx context.Context, id string) error {
	if err := b.redis.ZAdd(ctx, expiringKey, redis.Z{Member: id}).Err(); err != nil {
		return b.fault(err)
	}
	_, err := b.run(ctx, expireScript, id)
	return err
}

func (b *Board) holdUntilEnd(ctx context.Context, id string, watch *Watch, unlock func()) {
	poll := time.NewTicker(cancelPoll)
	defer poll.Stop()
	for ended := false; !ended; {
		select {
		case <-poll.C:
			done := b.owners.takeTurn(id)
			_ = b.obeyCancel(ctx, id) // The next poll tries again.
			done()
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
