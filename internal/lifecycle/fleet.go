package lifecycle

import (
	"context"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// fleet is the runner of processes that share a Redis. Any worker runs any job, and leases say who lives.
type fleet struct{ jobs *Jobs }

func (fleet) refusal(*document.Request) error    { return nil }
func (fleet) owns(string) bool                   { return true }
func (fleet) runsElsewhere(string) (bool, error) { return false, nil }
func (fleet) close()                             {}

func (fleet) run(_ context.Context, _ string, _ occasion, start func() (evidence.JobState, error)) (evidence.JobState, error) {
	return start()
}

func (f fleet) walk(ctx context.Context, filter evidence.JobFilter, yield func(live.View) bool) error {
	return f.jobs.live.Walk(ctx, filter, yield)
}

func (fleet) unseenSince(context.Context) (time.Time, error) { return time.Time{}, nil }

// beginSending has nothing to add to the dispatch's lease.
func (fleet) beginSending(context.Context, string) (func(), error) { return func() {}, nil }

func (f fleet) sending(ctx context.Context, id string) (bool, error) {
	return f.jobs.live.Working(ctx, id, planner.DispatchStep)
}

func (f fleet) sender(ctx context.Context, entry *ledger.Entry, _ bool) (live.Sender, error) {
	return f.jobs.live.Sender(ctx, entry.Sender, entry.Search.SentAt.Time)
}

func (f fleet) relist(ctx context.Context) (listed int, err error) {
	j := f.jobs
	err = j.live.AfterLoss(ctx, func() (bool, error) {
		if err := j.evictAll(ctx); err != nil {
			return false, err
		}
		complete := true
		for id, err := range j.archive.Unfinished(ctx) {
			if err != nil {
				return false, err
			}
			if has, err := j.live.Has(ctx, id); err != nil {
				return false, err
			} else if has {
				continue
			}
			switch job, inFlight, err := f.lost(ctx, id); {
			case store.Unreadable(err):
			case err != nil:
				return false, err
			case inFlight:
				complete = false // The next walk sees how that ended.
			case worthListing(job):
				if err := j.live.Relist(ctx, job); err != nil {
					return false, err
				}
				if err := j.evict(ctx, id); err == nil { // It may have been forgotten since it was read.
					listed++
				} else if !isForgotten(err) {
					return false, err
				}
			}
		}
		return complete, nil
	})
	return listed, err
}

// lost recalls a job, and reports whether a search of it may still be answered. A cancelled job's may, and listing it
// then would hide the doubt that its sender's death leaves.
func (f fleet) lost(ctx context.Context, id string) (job *evidence.Job, inFlight bool, err error) {
	if job, err = f.jobs.recall(ctx, id); err != nil || job.State != evidence.JobCancelled {
		return job, err == nil && job.State == evidence.JobRunning, err
	}
	submission, err := f.jobs.archive.Submission(ctx, id)
	if err != nil {
		return nil, false, err
	}
	survey, err := f.jobs.Survey(ctx, submission.Request)
	job.Doubtful = survey.Doubtful
	return job, survey.InFlight, err
}

// worthListing leaves out the collected jobs, and those that would have left Redis by now.
func worthListing(job *evidence.Job) bool {
	open := job.State == evidence.JobNeedsReconciliation && job.RetriedAs == ""
	return open || job.State != evidence.JobCollected && time.Since(job.UpdatedAt.Time) <= live.Retention
}
