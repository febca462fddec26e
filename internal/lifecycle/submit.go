package lifecycle

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

// Accepted is a request whose job has evidence, or is on its way to it.
type Accepted struct {
	// Saved is the evidence, if it had been collected before. Nothing was then queued.
	Saved *evidence.Evidence
	// Submission is the request as it was first stored. It may be nil with Saved.
	Submission *archive.Submission
}

// Submit starts a request's job, joins it if it is running, or resumes it if it has stopped. prepare, unless nil, runs
// once the job may start, to store what submission names. When ctx ends, the request is either not stored at all, or
// goes on to be queued.
func (j *Jobs) Submit(ctx context.Context, submission *archive.Submission, prepare func(context.Context) error) (Accepted, error) {
	ctx, span := j.options.Tracer.Submit(ctx)
	accepted, err := j.submit(ctx, submission, prepare)
	if span.Recording() {
		span.Set(tracing.Job, submission.Request.ID())
	}
	if accepted.Saved != nil {
		span.Set(tracing.Outcome, "saved")
	}
	span.End(err)
	return accepted, err
}

func (j *Jobs) submit(ctx context.Context, submission *archive.Submission, prepare func(context.Context) error) (Accepted, error) {
	allowed, err := promptly(ctx, func() (permit, error) { return j.mayStart(ctx, submission.Request, submitted, "") })
	if err != nil || allowed.saved != nil {
		return Accepted{Saved: allowed.saved}, err
	}
	copied := !submission.SubmittedAt.IsZero() // Only a stored request has a time.
	if err := j.inherit(ctx, submission); err != nil {
		return Accepted{}, err
	}
	submission.SubmittedAt = evidence.At(time.Now())
	if prepare != nil {
		if err := j.withBucket(ctx, prepare); err != nil {
			return Accepted{}, err
		}
	}
	return wholly(ctx, j, func(ctx context.Context) (Accepted, error) { return j.accept(ctx, submission, allowed, copied) })
}

// accept stores a request, then queues it.
func (j *Jobs) accept(ctx context.Context, submission *archive.Submission, allowed permit, copied bool) (accepted Accepted, err error) {
	id := submission.Request.ID()
	err = j.withBucket(ctx, func(ctx context.Context) (err error) {
		accepted.Submission, err = j.archive.SaveSubmission(ctx, id, submission)
		return err
	})
	if err != nil {
		return Accepted{}, err
	}
	newPlan := accepted.Submission == submission
	if retried := submission.Request.Plan.RetryOf; retried != "" {
		if err = j.linkRetry(ctx, id, retried); err == nil {
			err = j.confirmRetry(ctx, id, retried, copied && newPlan)
		}
	}
	var state evidence.JobState
	if err == nil {
		accepted.Saved, state, err = j.start(ctx, accepted.Submission, submitted, allowed, newPlan)
	}
	if err != nil && newPlan && state == "" && !isForgotten(err) {
		// Its host hears that it was refused. Without this note it would pass for a job that Redis lost, and be resumed.
		_ = j.archive.SaveStop(ctx, id, refusalNote())
	}
	return accepted, err
}

// withBucket runs a write, and once more if the bucket had to be made first: no worker may have started yet.
func (j *Jobs) withBucket(ctx context.Context, write func(context.Context) error) error {
	err := write(ctx)
	if errors.Is(err, store.ErrNoBucket) {
		if err = j.state.Store.Prepare(ctx); err == nil {
			err = write(ctx)
		}
	}
	return err
}
