package worker

import (
	"context"
	"errors"
	"strconv"
	"time"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const (
	// farewellTimeout bounds each last word to Redis at shutdown.
	farewellTimeout = 3 * time.Second
	// newerPause keeps workers that cannot read a job from passing it round without rest.
	newerPause = 3 * time.Second
)

var errUnwanted = errors.New("the planner does not ask for this step")

// handle runs one task. Its error asks asynq for another try, which is needed only when the step was never leased.
func (w *Worker) handle(stage stage, payload tasks.Payload) error {
	w.handlers.RLock()
	defer w.handlers.RUnlock()
	token := live.NewToken(payload, w.self.ID+"-"+strconv.FormatInt(w.leases.Add(1), 10))
	log := w.Log.With().Str("job", payload.Job).Str("step", string(payload.Step)).Logger()
	retry := step.Retrier{Patience: w.Patience, Log: log}
	w.heart.Hold(token)
	lease, err := step.Patiently(w.sends, retry, func(ctx context.Context) (*live.Lease, error) {
		return w.State.Live.Take(ctx, payload, token, stage.needs)
	})
	if lease == nil {
		w.heart.Release(token, err == nil)
		return err
	}
	s := &step.Step{Lease: lease, Started: time.Now(), Retry: retry, Log: log}
	err = w.run(stage, s)
	if errors.Is(err, store.ErrNewerFormat) {
		log.Warn().Err(err).Msg("leaving the job to a newer worker")
		err = step.NotBefore{Time: time.Now().Add(newerPause)}
	}
	if later, waits := errors.AsType[step.NotBefore](err); waits {
		w.paused.Go(func() { w.release(s, w.pause(s, later.Time)) })
	} else {
		w.release(s, w.conclude(s, err))
	}
	return nil
}

func (w *Worker) run(stage stage, s *step.Step) (err error) {
	var wanted bool
	if s.Plan, wanted, err = s.Planned(); !wanted {
		return errors.Join(err, errUnwanted)
	}
	ctx := w.reads
	if stage.endsAtShutdown {
		ctx = w.intake
	}
	for range stage.attempts {
		err = s.Guard(func() error { return stage.run(w, ctx, s) })
		if _, waits := errors.AsType[step.NotBefore](err); waits || evidence.CodeOf(err) != evidence.CodeInternal || ctx.Err() != nil {
			break
		}
	}
	if err == nil {
		w.metrics.stepSeconds.WithLabelValues(string(stage.queue)).Observe(time.Since(s.Started).Seconds())
	}
	return err
}

// conclude acts on a step's error. A fault is never written into the evidence: the job stops, and can be resumed.
func (w *Worker) conclude(s *step.Step, err error) error {
	switch {
	case err == nil || errors.Is(err, live.ErrLeaseLost):
		return nil
	case errors.Is(err, errUnwanted) && !errors.Is(err, store.ErrDamaged), errors.Is(err, context.Canceled) && w.intake.Err() != nil:
		return w.handBack(s)
	}
	return s.Retry.Do(w.sends, func(ctx context.Context) error { return w.jobs.Stop(ctx, s.Lease, err) })
}

// pause keeps a step's lease, without a slot, and hands the step back at the given time or at shutdown.
func (w *Worker) pause(s *step.Step, until time.Time) error {
	_ = s.Pause(w.intake) // Without it the step merely looks busy while it waits.
	_ = step.SleepUntil(w.intake, until)
	return w.handBack(s)
}

func (w *Worker) handBack(s *step.Step) error {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
	defer cancel()
	return s.HandBack(ctx)
}

// release stops vouching for a step's lease. After an error the lease runs out, and the step is redone.
func (w *Worker) release(s *step.Step, err error) {
	if err != nil {
		s.Log.Error().Err(err).Msg("the step is left to the sweeper")
	}
	w.heart.Release(s.Token, err == nil)
}

// ended counts each job that this worker's steps or its sweeper end, and logs those that stopped.
func (w *Worker) ended(job *evidence.Job) {
	if job.State == evidence.JobCollected {
		w.metrics.collected.Inc()
		return
	}
	w.metrics.stops.WithLabelValues(string(job.Error.Code)).Inc()
	w.Log.Error().Str("job", job.ID).Err(job.Error).Msg("job stopped")
}
