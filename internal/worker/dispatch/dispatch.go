// Package dispatch pays for a job's searches, each at most once. It gives each one an outcome: by reuse, by waiting for
// another sender, or by passing the gates and sending it.
package dispatch

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/gate"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

// senderPoll is how often a dispatch looks at searches that another sender has in flight.
const senderPoll = 200 * time.Millisecond

// dispatch is one run of a job's search step.
type dispatch struct {
	*step.Step
	*Dispatcher
	submission *archive.Submission
	// checkpoint is the job's as the step began.
	checkpoint []planner.Search
	// claims are this round's, in plan order.
	claims []ledger.Claim

	passing sync.Mutex
	// passed is when the gates let this round's searches through, and leave on what terms.
	passed time.Time
	leave  gate.Leave
	// tried says that the job was given the trial of a provider in trouble.
	tried bool
	// outraced says that another sender, of this plan or of its kin, got to one of this round's lines first.
	outraced atomic.Bool
	// begun says that the job has paid for something; shaky, that the breaker wants to hear of a good reply.
	begun, shaky atomic.Bool
}

// Run is the search stage. ctx ends only what comes before a search's ledger entry.
func (r *Dispatcher) Run(ctx context.Context, s *step.Step) (err error) {
	d := &dispatch{Step: s, Dispatcher: r}
	defer d.forgoTrial()
	if d.submission, err = lifecycle.Submission(s.Lease); err != nil {
		return err
	}
	if d.checkpoint, err = s.Searches(); err == nil && len(d.checkpoint) > 0 {
		_, err = lifecycle.InProgress(d.submission, d.checkpoint)
	}
	for newPlan := s.NewPlan(); err == nil; newPlan = false {
		if done, err := d.round(ctx, newPlan); done || err != nil {
			return err
		}
		if !d.leave.Trial {
			err = step.SleepUntil(ctx, time.Now().Add(senderPoll))
		}
	}
	return err
}

// round does what the ledger allows now, and reports whether that was all. With newPlan the ledger is taken to be
// empty; were it not, creating an entry would fail and the next round would read it.
func (d *dispatch) round(ctx context.Context, newPlan bool) (done bool, err error) {
	end, err := d.Jobs.BeginSending(ctx, d.Job)
	if err != nil {
		return false, err
	}
	end = sync.OnceFunc(end)
	defer end()
	d.leave = gate.Leave{}
	request := d.submission.Request
	survey := lifecycle.Survey{Account: ledger.NewAccount(d.Job, len(request.Plan.Queries))}
	if !newPlan {
		survey, err = step.Patiently(ctx, d.Retry, func(ctx context.Context) (lifecycle.Survey, error) { return d.Jobs.SurveyOwn(ctx, request) })
		if err != nil {
			return false, err
		}
	}
	d.claims = make([]ledger.Claim, len(survey.Free))
	for i, line := range survey.Free {
		d.claims[i].Line = line.Number
	}
	known, unsent := d.sort(survey)
	if len(survey.Doubtful) > 0 {
		end() // Else whoever hears of the doubt, and looks, would take this dispatch for a live sender.
		return d.doubt(ctx, survey, known)
	}
	if len(unsent) > 0 && (!newPlan || d.submission.MayReuse()) {
		var reused []planner.Search
		if reused, unsent, err = d.reuse(ctx, unsent); err != nil {
			return false, err
		}
		known = append(known, reused...)
	}
	if len(unsent) > 0 {
		d.leave, err = step.Patiently(ctx, d.Retry, func(ctx context.Context) (gate.Leave, error) { return d.pass(ctx, true, searchIDs(unsent)...) })
		if err != nil {
			return false, err
		}
		d.passed = time.Now()
	}
	// Links and reused results need not wait for a turn at the rate limit.
	if len(known) > 0 || len(d.Plan.Links) > 0 {
		if err := d.Retry.Do(ctx, func(ctx context.Context) error { return d.Mark(ctx, known...) }); err != nil {
			return false, err
		}
	}
	if d.leave.Trial && len(unsent) > 1 { // The others wait for what becomes of it.
		return false, d.sendAll(ctx, unsent[:1])
	}
	err = d.sendAll(ctx, unsent)
	return !d.outraced.Swap(false) && !survey.InFlight, err
}

// sort returns the searches that are in the ledger or have an outcome in the checkpoint, and the indexes of the rest.
func (d *dispatch) sort(survey lifecycle.Survey) (known []planner.Search, unsent []int) {
	for i, entry := range survey.Entries {
		at := slices.IndexFunc(d.checkpoint, func(s planner.Search) bool { return s.ID == planner.SearchID(i) && s.Settled() })
		switch {
		case entry != nil:
			if known = append(known, entry.Search); entry.Search.ReusedFrom == "" {
				d.begun.Store(true)
			}
		case at >= 0:
			known = append(known, d.checkpoint[at])
		default:
			unsent = append(unsent, i)
		}
	}
	return known, unsent
}

// doubt stops the job, with its finished searches kept in the checkpoint.
func (d *dispatch) doubt(ctx context.Context, survey lifecycle.Survey, known []planner.Search) (done bool, err error) {
	if err := d.record(ctx, known...); err != nil {
		return false, err
	}
	err = d.Retry.Do(d.Sends, func(ctx context.Context) error { return d.Jobs.Stop(ctx, d.Lease, survey.Doubt(), survey.Doubtful...) })
	if errors.Is(err, live.ErrSettled) {
		return false, nil
	}
	d.Span.Fail(evidence.CodeReconciliationRequired)
	return true, err
}

func (d *dispatch) record(ctx context.Context, searches ...planner.Search) error {
	return d.Retry.Do(ctx, func(ctx context.Context) error { return d.Jobs.Record(ctx, d.Lease, d.submission, searches...) })
}

// sendAll runs searches side by side. When one cannot go on, those that still wait for their turn are left unmarked.
func (d *dispatch) sendAll(ctx context.Context, unsent []int) error {
	if len(unsent) == 0 {
		return nil
	}
	turns, err := step.Patiently(ctx, d.Retry, func(ctx context.Context) ([]time.Time, error) { return d.book(ctx, len(unsent)) })
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, index := range unsent {
		group.Go(func() error { return d.Guard(func() error { return d.send(ctx, index, turns[i]) }) })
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
