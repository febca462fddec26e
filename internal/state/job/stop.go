package job

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var stopScript = script("job", "stop")

// ErrSettled says that a search thought doubtful has an outcome after all, so its job was not stopped.
var ErrSettled = errors.New("the search has an outcome after all")

// Stop ends the job with cause, if this claim still holds its step. doubtful goes with CodeReconciliationRequired.
func (c *Claim) Stop(ctx context.Context, cause error, doubtful ...evidence.DoubtfulSearch) error {
	return c.board.stop(ctx, c.Job, c.Step, c.Token, evidence.AsError(cause), doubtful)
}

// Cancel ends a job that is active. A search in flight is still recorded. For a job that this Redis does not have it
// leaves a note in the store, which the job's embedded owner, or its waiter after a wipe, finds.
func (b *Board) Cancel(ctx context.Context, id string) error {
	cause := evidence.Errorf(evidence.CodeCancelled, "job %s was cancelled", id)
	job, err := b.Live(ctx, id)
	if err != nil {
		return err
	}
	if job == nil || b.dir != nil && !job.State.Active() {
		err := b.archive.SaveStop(ctx, id, archive.Stop{State: evidence.JobCancelled, Error: cause, At: evidence.At(time.Now())})
		if err != nil || b.dir != nil { // A fleet's lists may have the job from RecallAll.
			return err
		}
	}
	return b.stop(ctx, id, "", "", cause, nil)
}

func (b *Board) stop(ctx context.Context, id string, step tasks.Step, token string, cause *evidence.Error, doubtful []evidence.DoubtfulSearch) error {
	state := stateAfter(cause)
	args := []string{string(state), encode(cause), encode(doubtful), string(step), token}
	for _, search := range doubtful {
		args = append(args, search.ID)
	}
	reply, err := b.run(ctx, stopScript, id, args...)
	switch {
	case err != nil || reply["verdict"] == "skip":
		return err
	case reply["verdict"] == "settled":
		return ErrSettled
	}
	// A job that stops because the store is down must still stop. Without this note, Recall calls it interrupted.
	_ = b.archive.SaveStop(ctx, id, archive.Stop{State: state, Error: cause, At: evidence.At(time.Now())})
	return nil
}

func stateAfter(cause *evidence.Error) evidence.JobState {
	switch cause.Code {
	case evidence.CodeCancelled:
		return evidence.JobCancelled
	case evidence.CodeReconciliationRequired:
		return evidence.JobNeedsReconciliation
	default:
		return evidence.JobFailed
	}
}
