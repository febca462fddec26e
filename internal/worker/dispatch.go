package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/job"
	"example.com/refleet/internal/state/ledger"
)

// senderPoll is how often a dispatch looks at searches that another sender has in flight.
const senderPoll = 200 * time.Millisecond

// dispatch gives each of a job's searches an outcome: by reuse, by waiting for another sender, or by sending it.
type dispatch struct {
	*step
	w          *Worker
	retry      retrier
	submission *archive.Submission
	// inherited are the searches that need not be sent although the plan's own ledger lacks them, in plan order.
	inherited []*planner.Search

	passing sync.Mutex
	// passed is when the gates let this round's searches through.
	passed time.Time
	// outraced says that another sender created one of this round's ledger entries first.
	outraced atomic.Bool
	// begun says that the job has paid for something; shaky, that the breaker wants to hear of a good reply.
	begun, shaky atomic.Bool
}

func (w *Worker) dispatch(s *step) error {
	submission, err := s.Submission()
	if err != nil {
		return err
	}
	if err := s.CheckCheckpoint(submission); err != nil {
		return err
	}
	d := &dispatch{step: s, w: w, retry: w.retrier(s.log), submission: submission}
	if err := d.inherit(w.intake); err != nil {
		return err
	}
	for trusted := s.NewPlan(); ; trusted = false {
		if done, err := d.round(w.intake, trusted); done || err != nil {
			return err
		}
		if err := sleepUntil(w.intake, time.Now().Add(senderPoll)); err != nil {
			return err
		}
	}
}

// inherit finds what plan.retry_of brings, and any outcome that only the checkpoint still has.
func (d *dispatch) inherit(ctx context.Context) (err error) {
	d.inherited, err = patiently(ctx, d.retry, func(ctx context.Context) ([]*planner.Search, error) {
		return d.w.State.Ledger.Reusable(ctx, d.submission.Request)
	})
	if err != nil {
		return err
	}
	saved, err := d.Searches()
	for i := range d.inherited {
		if at := slices.IndexFunc(saved, func(s planner.Search) bool { return s.ID == planner.SearchID(i) && s.Settled() }); at >= 0 {
			d.inherited[i] = &saved[at]
		}
	}
	return err
}

// round does what the ledger allows now, and reports whether that was all. With newPlan the ledger is taken to be
// empty; were it not, creating an entry would fail and the next round would read it.
func (d *dispatch) round(ctx context.Context, newPlan bool) (done bool, err error) {
	unlock, err := d.LockSending(ctx)
	if err != nil {
		return false, err
	}
	unlock = sync.OnceFunc(unlock)
	defer unlock()
	survey := job.Survey{Entries: make([]*ledger.Entry, len(d.inherited))}
	if !newPlan {
		survey, err = patiently(ctx, d.retry, func(ctx context.Context) (job.Survey, error) { return d.Survey(ctx, d.submission.Request) })
		if err != nil {
			return false, err
		}
	}
	var known []planner.Search
	var unsent []int
	for i, entry := range survey.Entries {
		switch {
		case entry != nil:
			known = append(known, entry.Search)
			d.begun.Store(true)
		case d.inherited[i] != nil:
			known = append(known, *d.inherited[i])
		default:
			unsent = append(unsent, i)
		}
	}
	if len(survey.Doubtful) > 0 {
		unlock() // Else whoever hears of the doubt, and looks, would take this lock for a live sender.
		return d.doubt(ctx, survey, known)
	}
	if len(unsent) > 0 {
		if err := d.retry.do(ctx, func(ctx context.Context) error { return d.pass(ctx, searchIDs(unsent)...) }); err != nil {
			return false, err
		}
		d.passed = time.Now()
	}
	// Links and reused results need not wait for a turn at the rate limit.
	if len(known) > 0 || len(d.plan.Links) > 0 {
		if err := d.retry.do(ctx, func(ctx context.Context) error { return d.Mark(ctx, known...) }); err != nil {
			return false, err
		}
	}
	err = d.sendAll(ctx, unsent)
	return !d.outraced.Swap(false) && !survey.InFlight, err
}

// doubt stops the job, with its finished searches kept in the checkpoint.
func (d *dispatch) doubt(ctx context.Context, survey job.Survey, known []planner.Search) (done bool, err error) {
	if err := d.retry.do(ctx, func(ctx context.Context) error { return d.Record(ctx, d.submission, known...) }); err != nil {
		return false, err
	}
	err = d.w.stopJob(d.step, survey.Doubt(), survey.Doubtful...)
	if errors.Is(err, job.ErrSettled) {
		return false, nil
	}
	return true, err
}

// sendAll runs searches side by side. When one cannot go on, those that still wait for their turn are left unmarked.
func (d *dispatch) sendAll(ctx context.Context, unsent []int) error {
	if len(unsent) == 0 {
		return nil
	}
	turns, err := patiently(ctx, d.retry, func(ctx context.Context) ([]time.Time, error) { return d.book(ctx, len(unsent)) })
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, index := range unsent {
		group.Go(func() error { return d.guard(func() error { return d.send(ctx, index, turns[i]) }) })
	}
	return group.Wait()
}

func searchIDs(indexes []int) []string {
	ids := make([]string, len(indexes))
	for i, index := range indexes {
		ids[i] = planner.SearchID(index)
	}
	return ids
}
