package lifecycle

import (
	"context"
	"time"

	"example.com/refleet/internal/rules/document"
)

// fileTimeSlack allows for file systems that round a file's time down.
const fileTimeSlack = 2 * time.Second

// unseenSince goes by the locks: a prune cannot see the pages that another process has read for a job.
func (f *folder) unseenSince(ctx context.Context) (since time.Time, err error) {
	held, err := f.dir.Held(ctx)
	for _, name := range held {
		if _, err := document.ParseID(name); err != nil {
			continue
		}
		submission, err := f.jobs.archive.Submission(ctx, name)
		if isForgotten(err) {
			continue
		} else if err != nil {
			return since, err
		}
		if began := submission.SubmittedAt.Add(-fileTimeSlack); since.IsZero() || began.Before(since) {
			since = began
		}
	}
	return since, err
}

// dropIfPruned has a stopped job read its pages again if a prune may have taken them: while the job had no lock, only
// this process knew of them. The caller has the lock now, which any later prune will see.
func (f *folder) dropIfPruned(ctx context.Context, id string) error {
	job, err := f.jobs.live.Peek(ctx, id)
	if job == nil || err != nil {
		return err
	}
	last, err := f.jobs.archive.LastPrune(ctx)
	if err != nil || last.Before(job.SubmittedAt.Add(-fileTimeSlack)) {
		return err
	}
	return f.jobs.live.Drop(ctx, id)
}
