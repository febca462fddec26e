package lifecycle

import (
	"context"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// occasion is why a job is to start.
type occasion int

const (
	// submitted is a host's or an operator's wish: a request, a resume or a retry.
	submitted occasion = iota
	// lost is a waiter's, whose job has left Redis.
	lost
	// lateOutcome is a sender's, whose search was thought doubtful and has its outcome after all.
	lateOutcome
)

// permit is mayStart's answer, when it is not an error.
type permit struct {
	// saved is the job's evidence, if it has some. There is then nothing to start.
	saved *evidence.Evidence
	// from are the states that the job may start from. Redis checks them in the same step that starts it.
	from []evidence.JobState
}

// mayStart decides whether a job may start. Every way in comes through it. found is empty at first, so that a new job
// costs no look at Redis; if the job then turns out to be collected or doubtful, mayStart is asked again with that state.
func (j *Jobs) mayStart(ctx context.Context, request *document.Request, why occasion, found evidence.JobState) (permit, error) {
	id := request.ID()
	if err := j.runner.refusal(request); err != nil && why == submitted {
		return permit{}, err
	}
	if saved, err := j.collected(ctx, id, request); saved != nil || err != nil {
		return permit{saved: saved}, err
	}
	from := func(states ...evidence.JobState) permit { return permit{from: states} }
	switch {
	case found == evidence.JobCollected: // Its evidence has been removed from the store.
		return from(found, live.Unknown), nil

	case why == lost: // It must not resume a job that somebody has stopped since.
		note, err := j.archive.Stop(ctx, id)
		if err == nil && isCancellation(note) {
			err = stoppedError{note.Error}
		}
		return from(live.Unknown, live.Relisted), err

	case why == lateOutcome: // Once retried, the job has been dealt with.
		job, err := j.live.Peek(ctx, id)
		if err != nil || job == nil || job.RetriedAs != "" {
			return permit{}, err
		}
		return from(evidence.JobNeedsReconciliation), nil

	case found == evidence.JobNeedsReconciliation:
		return from(found, live.Unknown), j.stillDoubtful(ctx, id, request)
	}
	return from(live.Unknown, evidence.JobFailed, evidence.JobCancelled), j.checkRetry(ctx, id, request)
}

// start carries out a permit. It returns the job's evidence if it has some, and the state that Redis gave the job.
func (j *Jobs) start(ctx context.Context, submission *archive.Submission, why occasion, allowed permit, newPlan bool) (*evidence.Evidence, evidence.JobState, error) {
	state, err := j.begin(ctx, submission, why, allowed, newPlan)
	if err != nil || state != evidence.JobCollected && state != evidence.JobNeedsReconciliation {
		return allowed.saved, state, err
	}
	if allowed, err = j.mayStart(ctx, submission.Request, why, state); err == nil {
		_, err = j.begin(ctx, submission, why, allowed, newPlan)
	}
	return allowed.saved, state, err
}

// restart starts a stored request again, if it may start.
func (j *Jobs) restart(ctx context.Context, submission *archive.Submission, why occasion) (*evidence.Evidence, error) {
	allowed, err := j.mayStart(ctx, submission.Request, why, "")
	if err != nil {
		return nil, err
	}
	saved, _, err := j.start(ctx, submission, why, allowed, false)
	return saved, err
}

func (j *Jobs) begin(ctx context.Context, submission *archive.Submission, why occasion, allowed permit, newPlan bool) (evidence.JobState, error) {
	if len(allowed.from) == 0 {
		return "", nil
	}
	encoded, err := store.Encode(submission)
	if err != nil {
		return "", err
	}
	job := jobOf(submission)
	return j.runner.run(ctx, job.ID, why, func() (evidence.JobState, error) {
		state, began, err := j.live.Start(ctx, live.Run{
			Job: job, Submission: encoded.Data, Outline: planner.OutlineOf(submission.Request, submission.Earlier), NewPlan: newPlan, From: allowed.from,
		})
		if began && !newPlan {
			// The request may have been read before it was forgotten, and Redis have lost its bar since.
			if err := j.evict(ctx, job.ID); isForgotten(err) {
				return "", err
			}
			// Only recall reads this, so a job need not wait for a store that cannot take it.
			_ = j.archive.SaveStop(ctx, job.ID, archive.Stop{State: evidence.JobQueued, At: evidence.At(time.Now())})
		}
		return state, err
	})
}

// collected returns a request's evidence, or nil if it has none yet.
func (j *Jobs) collected(ctx context.Context, id string, request *document.Request) (*evidence.Evidence, error) {
	doc, err := j.archive.Evidence(ctx, id)
	if evidence.CodeOf(err) == evidence.CodeNotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := planner.Answers(doc, request); err != nil {
		return nil, store.Damaged("the stored evidence "+id, err)
	}
	return doc, nil
}

// stillDoubtful looks at the ledger again for a job that stopped in doubt, and returns its error if nothing has changed.
func (j *Jobs) stillDoubtful(ctx context.Context, id string, request *document.Request) error {
	job, err := j.live.Peek(ctx, id)
	if err != nil || job == nil || len(job.Doubtful) == 0 {
		return err
	}
	survey, err := j.Survey(ctx, request)
	if err != nil || len(survey.Doubtful) == 0 {
		return err
	}
	return survey.Doubt().For(id)
}
