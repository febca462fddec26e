package lifecycle

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks/evidence"
)

// waitPatience is how long a waiter sits out an outage of Redis or the store.
const waitPatience = 2 * time.Minute

// stoppedError is why a job stopped, as opposed to a fault in finding that out, which may pass.
type stoppedError struct{ why *evidence.Error }

func (e stoppedError) Error() string { return e.why.Error() }

// Wait returns a submitted job's evidence, or the error that stopped it. If Redis loses the job, Wait starts it again.
func (j *Jobs) Wait(ctx context.Context, submission *archive.Submission) (*evidence.Evidence, error) {
	id := submission.Request.ID()
	var doc *evidence.Evidence
	err := j.onChange(ctx, id, false, func(changes *live.Subscription) (done bool, err error) {
		if data, heard := changes.Collected(); heard {
			return true, json.Unmarshal([]byte(data), &doc)
		}
		switch job, err := promptly(ctx, func() (*evidence.Job, error) { return j.live.Peek(ctx, id) }); {
		case err != nil || job != nil && job.State.Active():
			return false, err
		case job != nil && job.Error != nil:
			return false, stoppedError{job.Error}
		}
		// It is collected, or Redis has lost it, or another process on the folder has it.
		doc, err = wholly(ctx, j, func(ctx context.Context) (*evidence.Evidence, error) { return j.restart(ctx, submission, lost) })
		return doc != nil, err
	})
	if stopped, ok := errors.AsType[stoppedError](err); ok {
		return nil, stopped.why.For(id)
	}
	return doc, err
}

// Follow calls report with a job as it is now and after each change, until it has ended or ctx has. It starts no work.
func (j *Jobs) Follow(ctx context.Context, id string, report func(evidence.Job)) error {
	last, err := j.Job(ctx, id)
	if err != nil {
		return err
	}
	if report(*last); !last.State.Active() {
		return nil
	}
	return j.onChange(ctx, id, true, func(*live.Subscription) (bool, error) {
		current, err := j.Job(ctx, id)
		if err != nil {
			return false, err
		}
		if current.State != last.State || current.Progress != last.Progress || current.Wait != last.Wait {
			report(*current)
		}
		last = current
		return !current.State.Active(), nil
	})
}

// onChange calls look whenever the job may have changed, until look is done or fails for a reason that will not pass.
func (j *Jobs) onChange(ctx context.Context, id string, progress bool, look func(*live.Subscription) (done bool, err error)) error {
	changes := j.live.Subscribe(id, progress)
	defer changes.Close()
	for lastAnswer := time.Now(); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changes.Changed:
		case <-time.After(changes.PollInterval()):
		}
		switch done, err := look(changes); {
		case done && err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			lastAnswer = time.Now()
		case evidence.CodeOf(err) != evidence.CodeHost || time.Since(lastAnswer) > waitPatience+changes.PollInterval():
			return err
		}
	}
}
