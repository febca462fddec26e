package lifecycle

import (
	"context"
	"iter"
	"time"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const (
	// PostingPatience is how long after a job's end its webhook is still tried.
	PostingPatience = 72 * time.Hour
	// markLag keeps the mark behind any end that the store has and Redis has yet to hear of, and allows for unequal clocks.
	// It is also the least that the mark is moved by.
	markLag = 5 * time.Minute
)

// Outbox lets the ends that Redis holds for a webhook outlive Redis, at no cost to any job. The store has one mark, a
// time before which every end is settled. After a loss, the ends since then are found again among the store's jobs.
type Outbox struct {
	jobs   *Jobs
	worker string
	mark   mark
}

// mark is a process's hold on an outbox's mark.
type mark struct {
	name  string
	until time.Time
	// release is set if the outbox ends with its process. behind then says that it has taken over the debts of those
	// that were dead at taken.
	release func()
	behind  bool
	taken   time.Time
}

// leavesToTheLiving reports whether a job is none of those debts. The process that runs it has a mark of its own.
func (m mark) leavesToTheLiving(job *evidence.Job) bool {
	return m.behind && (job.State.Active() || !job.SubmittedAt.Before(m.taken))
}

// OpenOutbox turns the webhook on for every job that ends from now on.
func (j *Jobs) OpenOutbox(ctx context.Context, worker string) (*Outbox, error) {
	o := &Outbox{jobs: j, worker: worker}
	marks, err := j.archive.Posted(ctx)
	if err != nil {
		return nil, err
	}
	found, err := o.Visit(ctx, nil, 0)
	if err != nil {
		return nil, err
	}
	o.mark, err = j.runner.takeMark(ctx, worker, marks, found.Now)
	return o, err
}

// Visit is live.Jobs.VisitOutbox for this worker.
func (o *Outbox) Visit(ctx context.Context, due map[live.End]time.Duration, room int) (live.Outbox, error) {
	return o.jobs.live.VisitOutbox(ctx, live.Visit{Worker: o.worker, Due: due, Room: room})
}

// Keep puts back the ends that Redis has lost, and returns how many; or, if it has lost none, moves the mark on. It
// must not be called concurrently.
func (o *Outbox) Keep(ctx context.Context) (restored int, err error) {
	found, err := o.Visit(ctx, nil, 0)
	private := o.mark.release != nil
	// Until Redis is steady, a host that waits may yet submit a lost job again, and no sender can be judged dead.
	if err != nil || !found.Keeper || !private && !found.Steady {
		return 0, err
	}
	whole := true
	walk := func() (complete bool, err error) {
		whole = false
		restored, complete, err = o.restore(ctx, found.Now)
		return complete, err
	}
	if !private {
		err = o.jobs.live.AfterLossOfEnds(ctx, walk)
	} else if o.mark.behind {
		var complete bool
		complete, err = walk()
		o.mark.behind = !complete
	}
	if until := found.Oldest.Add(-markLag); err == nil && whole && until.Sub(o.mark.until) >= markLag {
		if err = o.jobs.archive.SavePosted(ctx, o.mark.name, until); err == nil {
			o.mark.until = until
		}
	}
	return restored, err
}

// restore posts again every end since the mark, and that of each job which the loss itself has ended.
func (o *Outbox) restore(ctx context.Context, now time.Time) (restored int, complete bool, err error) {
	j := o.jobs
	marks, err := j.archive.Posted(ctx) // Another keeper may have moved it.
	if err != nil {
		return 0, false, err
	}
	since, horizon := marks[o.mark.name], now.Add(-PostingPatience)
	if since.Before(horizon) {
		since = horizon
	}
	complete = true
	// In this order, a job that is collected during the walk is in one of the two.
	for _, ids := range []iter.Seq2[string, error]{j.archive.Unfinished(ctx), j.archive.CollectedSince(ctx, since.Add(-markLag))} {
		for id, err := range ids {
			var job *evidence.Job
			if err == nil {
				job, err = o.unattended(ctx, id)
			}
			posted := false
			switch {
			case job == nil || err != nil || o.mark.leavesToTheLiving(job):
			case job.State.Active(), interrupted(job) && now.Sub(job.UpdatedAt.Time) < j.live.Lifetime:
				complete = false // Its search is in flight, or it may be on its way to the queue. The next walk sees.
			case !job.UpdatedAt.Before(since), interrupted(job) && job.UpdatedAt.After(horizon):
				posted, err = j.live.Repost(ctx, job)
			}
			if posted {
				restored++
			} else if err != nil && !store.Unreadable(err) && evidence.CodeOf(err) != evidence.CodeNotFound {
				return restored, false, err
			}
		}
	}
	return restored, complete, nil
}

// unattended returns a job as the store has it, or nil if this Redis runs it, and so will see it end.
func (o *Outbox) unattended(ctx context.Context, id string) (*evidence.Job, error) {
	if here, err := o.jobs.live.Peek(ctx, id); err != nil || here != nil && here.State.Active() {
		return nil, err
	}
	return o.jobs.recall(ctx, id)
}

// Close leaves the mark for another process to take over, unless the outbox ends here and owes nothing.
func (o *Outbox) Close(ctx context.Context) error {
	if o.mark.release == nil {
		return nil
	}
	defer o.mark.release()
	jobs, _, err := o.jobs.live.Counts(ctx)
	if err != nil {
		return err
	}
	found, err := o.Visit(ctx, nil, 0)
	if err != nil || o.mark.behind || found.Waiting+jobs[evidence.JobQueued]+jobs[evidence.JobRunning] > 0 {
		return err
	}
	return o.jobs.archive.DeletePosted(ctx, o.mark.name)
}
