package worker

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

var errUnwanted = errors.New("the planner does not ask for this step")

// handle runs one task. Its error asks asynq for another try, which is needed only when the step was never leased.
func (w *Worker) handle(stage stage, turn *queue.Turn) error {
	payload := turn.Payload
	w.handlers.RLock()
	defer w.handlers.RUnlock()
	token := live.NewToken(payload, w.self.ID+"-"+strconv.FormatInt(w.leases.Add(1), 10))
	log := w.Log.With().Str("job", payload.Job).Str("step", string(payload.Step)).Logger()
	retry := step.Retrier{Patience: w.Patience, Log: log}
	root, needs := w.Tracer.Root(), stage.needs
	needs.Trace = root.Parent()
	w.heart.Hold(token)
	lease, err := step.Patiently(w.sends, retry, func(ctx context.Context) (*live.Lease, error) {
		return w.State.Live.Take(ctx, payload, token, needs)
	})
	if lease == nil {
		w.heart.Release(token, err == nil)
		turn.Refund(w.intake)
		return err
	}
	if turn.Slow {
		_ = turn.StepAside() // It came with a seat.
	}
	s := &step.Step{Lease: lease, Turn: turn, Started: time.Now(), Retry: retry, Log: log, Span: w.beginSpan(stage, lease, root)}
	defer s.Span.End(nil)
	if err = w.run(stage, s); err != nil {
		defer turn.Refund(w.intake)
	}
	w.release(s, w.conclude(s, err))
	return nil
}

// beginSpan begins a try's span. root was offered with the lease, and counts only if the job had no trace before.
func (w *Worker) beginSpan(stage stage, lease *live.Lease, root tracing.Span) tracing.Span {
	if root.Recording() && root.Parent() == lease.Trace() {
		root.Set(tracing.Job, lease.Job)
		root.End(nil)
	}
	span := w.Tracer.Step(lease.Trace(), cmp.Or(stage.span, string(stage.queue)))
	span.Set(tracing.Job, lease.Job)
	span.Set(tracing.Step, string(lease.Step))
	span.Set(tracing.Worker, w.self.ID)
	span.Count(tracing.Run, lease.Run)
	span.Count(tracing.Attempt, lease.Attempt)
	if span.Recording() {
		span.Count(tracing.Deaths, lease.Deaths())
	}
	return span
}

func (w *Worker) run(stage stage, s *step.Step) (err error) {
	var wanted bool
	if s.Plan, wanted, err = s.Planned(); !wanted {
		return errors.Join(err, errUnwanted)
	}
	lasts := w.reads
	if stage.endsAtShutdown {
		lasts = w.intake
	}
	ctx := within(lasts, s.Turn)
	for range stage.attempts {
		err = s.Guard(func() error { return stage.run(w, ctx, s) })
		if _, waits := waitIn(err); waits || evidence.CodeOf(err) != evidence.CodeInternal || ctx.Err() != nil {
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
	if errors.Is(err, store.ErrNewerFormat) {
		s.Log.Warn().Err(err).Msg("leaving the job to a newer worker")
	}
	switch later, waits := waitIn(err); {
	case err == nil:
		s.Span.Set(tracing.Outcome, "done")
		return nil
	case waits:
		s.Span.Set(tracing.Outcome, "put_off")
		s.Span.Set(tracing.Wait, string(later.Wait.Reason))
		return s.Retry.Do(w.reads, func(ctx context.Context) error { return w.putOff(ctx, s, later) })
	case errors.Is(err, live.ErrLeaseLost):
		s.Span.Set(tracing.Outcome, "lease_lost")
		return nil
	case errors.Is(err, errUnwanted) && !errors.Is(err, store.ErrDamaged), errors.Is(err, context.Canceled) && w.intake.Err() != nil:
		s.Span.Set(tracing.Outcome, "handed_back")
		return w.handBack(s)
	}
	s.Span.Set(tracing.Outcome, "stopped")
	s.Span.Fail(evidence.CodeOf(err))
	return s.Retry.Do(w.sends, func(ctx context.Context) error { return w.jobs.Stop(ctx, s.Lease, err) })
}

// putOff makes its first try even while the worker stops, so that the wait is not left to the sweeper.
func (w *Worker) putOff(ctx context.Context, s *step.Step, later step.NotBefore) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTimeout)
	defer cancel()
	return s.PutOff(ctx, later.Time, later.Wait)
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
	w.courier.Wake()
	if job.State == evidence.JobCollected {
		w.metrics.collected.Inc()
		return
	}
	w.metrics.stops.WithLabelValues(string(job.Error.Code)).Inc()
	w.Log.Error().Str("job", job.ID).Err(job.Error).Msg("job stopped")
}
