package lifecycle

import (
	"context"
	"time"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks/evidence"
)

// ending is one way for a job to end.
type ending struct {
	// job has the ID and the new State, with Error and Doubtful, or with Progress and Degraded.
	job *evidence.Job
	// evidence is the JSON of a collected job's.
	evidence []byte
	// token, if set, is the lease that must still hold its step.
	token string
	// elsewhere says that this process's Redis does not run the job. The store's note is then what ends it: its process
	// in a folder finds that, and so does its waiter after a wipe.
	elsewhere bool
}

// end is the one place where a job ends: collected, stopped by a step, given up by the sweeper, or cancelled.
func (j *Jobs) end(ctx context.Context, e ending) (err error) {
	note := func() error {
		return j.archive.SaveStop(ctx, e.job.ID, archive.Stop{State: e.job.State, Error: e.job.Error, At: evidence.At(time.Now())})
	}
	ended := true
	switch {
	case e.job.State == evidence.JobCollected:
		err = j.live.Collect(ctx, e.job, e.evidence)
	case e.elsewhere:
		if err = note(); err == nil {
			_, err = j.live.Stop(ctx, e.job, "") // The lists may have it from Relist.
		}
	default:
		if ended, err = j.live.Stop(ctx, e.job, e.token); ended {
			_ = note() // A job that stops because the store is down must still stop. recall then calls it interrupted.
		}
	}
	if ended && err == nil && j.options.Ended != nil {
		j.options.Ended(e.job)
	}
	return err
}

// Collect ends the job of stored evidence. data is doc's JSON.
func (j *Jobs) Collect(ctx context.Context, doc *evidence.Evidence, data []byte) error {
	job := &evidence.Job{ID: doc.ID}
	setCollected(job, doc)
	return j.end(ctx, ending{job: job, evidence: data})
}

// Stop ends a job with cause, if lease still holds its step. doubtful goes with CodeReconciliationRequired, and gives
// live.ErrSettled if one of them has an outcome by now.
func (j *Jobs) Stop(ctx context.Context, lease *live.Lease, cause error, doubtful ...evidence.DoubtfulSearch) error {
	if isForgotten(cause) { // A step has met a fence. If that is the job's own, Redis must not keep the job even as failed.
		if err := j.evict(ctx, lease.Job); isForgotten(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	job := stoppedBy(lease.Job, evidence.AsError(cause))
	job.Doubtful = doubtful
	return j.end(ctx, ending{job: job, token: lease.Token})
}

// Cancel starts no further step of a job, and returns it. A search in flight is still recorded. A failed job is given
// up; any other that has ended is returned as it is.
func (j *Jobs) Cancel(ctx context.Context, id string) (*evidence.Job, error) {
	current, err := j.Job(ctx, id)
	if err != nil || !current.State.Active() && current.State != evidence.JobFailed {
		return current, err
	}
	return wholly(ctx, j, func(ctx context.Context) (*evidence.Job, error) {
		if err := j.cancel(ctx, id); err != nil {
			return nil, err
		}
		return j.job(ctx, id)
	})
}

func (j *Jobs) cancel(ctx context.Context, id string) error {
	here, err := j.live.Peek(ctx, id)
	if err != nil {
		return err
	}
	return j.end(ctx, ending{
		job:       stoppedBy(id, evidence.Errorf(evidence.CodeCancelled, "job %s was cancelled", id)),
		elsewhere: here == nil || !here.State.Active() && !j.runner.owns(id),
	})
}

func stoppedBy(id string, cause *evidence.Error) *evidence.Job {
	job := &evidence.Job{ID: id, State: evidence.JobFailed, Error: cause}
	switch cause.Code {
	case evidence.CodeCancelled:
		job.State = evidence.JobCancelled
	case evidence.CodeReconciliationRequired:
		job.State = evidence.JobNeedsReconciliation
	}
	return job
}

func setCollected(job *evidence.Job, doc *evidence.Evidence) {
	all := func(total int) evidence.Count { return evidence.Count{Done: total, Total: total} }
	job.State, job.Degraded = evidence.JobCollected, doc.Degraded()
	job.Progress = evidence.Progress{Searches: all(len(doc.Searches)), Pages: all(len(doc.Pages)), Images: all(len(doc.Images))}
}

// refusalNote is for a request that was stored and could not be queued. Its code tells it from a cancellation, which
// would stop a job that another host has queued meanwhile.
func refusalNote() archive.Stop {
	return archive.Stop{
		State: evidence.JobCancelled, At: evidence.At(time.Now()),
		Error: evidence.Errorf(evidence.CodeHost, "the job could not be queued, and its submission was refused; submit it again if it is still wanted"),
	}
}

func isCancellation(note archive.Stop) bool {
	return note.State == evidence.JobCancelled && evidence.OrZero(note.Error).Code == evidence.CodeCancelled
}
