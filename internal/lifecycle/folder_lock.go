package lifecycle

import (
	"context"
	"errors"
	"hash/crc32"
	"time"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks/evidence"
)

const (
	// lockPatience outlasts another process's mere look at a lock.
	lockPatience = 30 * time.Millisecond
	// cancelPoll is how often a job's process looks for a cancellation by another.
	cancelPoll = 250 * time.Millisecond
	// handoverPatience is how long the process of a cancelled job gets to let go of it.
	handoverPatience = 5 * time.Second
)

func (f *folder) takeTurn(id string) (done func()) {
	turn := &f.turns[crc32.ChecksumIEEE([]byte(id))%uint32(len(f.turns))]
	turn.Lock()
	return turn.Unlock
}

// run starts the job if this process has its lock or can take it.
func (f *folder) run(ctx context.Context, id string, why occasion, start func() (evidence.JobState, error)) (evidence.JobState, error) {
	defer f.takeTurn(id)()
	if f.owns(id) {
		if err := f.obeyCancel(ctx, id); err != nil { // Else it would be obeyed after this start, and undo it.
			return "", err
		}
		return start()
	}
	unlock, err := f.lockJob(ctx, id, why)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		// What this process remembers of an earlier run would be taken for the end of the other's.
		return evidence.JobRunning, f.jobs.live.Drop(ctx, id)
	} else if err != nil {
		return "", err
	}
	if _, err := f.jobs.archive.Record(ctx, id); evidence.CodeOf(err) != evidence.CodeNotFound { // The last holder finished it.
		unlock()
		return evidence.JobCollected, err
	}
	if err := f.dropIfPruned(ctx, id); err != nil {
		unlock()
		return "", err
	}
	f.held.Store(id, evidence.At(time.Now()).Time)
	changes := f.jobs.live.Subscribe(id, false)
	f.holders.Go(func() {
		defer changes.Close()
		f.holdUntilEnd(f.open, id, changes, unlock)
	})
	return start()
}

// lockJob fails with context.DeadlineExceeded if another process runs the job. One that has yet to notice that the job
// was cancelled is waited for, since joining it would resume nothing.
func (f *folder) lockJob(ctx context.Context, id string, why occasion) (unlock func(), err error) {
	for began := time.Now(); ; {
		brief, cancel := context.WithTimeout(ctx, lockPatience)
		unlock, err = f.dir.Lock(brief, id)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil || why != submitted || time.Since(began) > handoverPatience {
			return unlock, err
		}
		if note, _ := f.jobs.archive.Stop(ctx, id); !isCancellation(note) {
			return nil, err
		}
	}
}

// obeyCancel ends a job that another process has forgotten, or has cancelled since this one took its lock. The caller has
// the job's turn.
func (f *folder) obeyCancel(ctx context.Context, id string) error {
	if err := f.jobs.evict(ctx, id); isForgotten(err) {
		return err
	}
	held, _ := f.held.Load(id)
	since, _ := held.(time.Time)
	if note, _ := f.jobs.archive.Stop(ctx, id); !isCancellation(note) || note.At.Before(since) {
		return nil
	}
	return f.jobs.cancel(ctx, id)
}

func (f *folder) holdUntilEnd(ctx context.Context, id string, changes *live.Subscription, unlock func()) {
	poll := time.NewTicker(cancelPoll)
	defer poll.Stop()
	for ended := false; !ended; {
		select {
		case <-poll.C:
			done := f.takeTurn(id)
			_ = f.obeyCancel(ctx, id) // The next poll tries again.
			done()
			continue
		case <-ctx.Done():
		case <-changes.Changed:
		}
		done := f.takeTurn(id)
		job, err := f.jobs.live.Peek(context.WithoutCancel(ctx), id)
		if ended = ctx.Err() != nil || err == nil && (job == nil || !job.State.Active()); ended {
			if job != nil {
				f.roster.Add(f.roster.LineOf(job))
			}
			unlock()
			f.held.Delete(id)
		}
		done()
	}
}
