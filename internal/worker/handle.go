package worker

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/rs/zerolog"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/job"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const (
	// faultAttempts is how often a step is run before a fault of the program stops its job.
	faultAttempts = 3
	// farewellTimeout bounds each last word to Redis at shutdown.
	farewellTimeout = 3 * time.Second
	// newerPause keeps workers that cannot read a job from passing it round without rest.
	newerPause = 3 * time.Second
)

var errUnwanted = errors.New("the planner does not ask for this step")

// step is a claim in the hands of its handler.
type step struct {
	*job.Claim
	plan    planner.State
	started time.Time
	log     zerolog.Logger
}

// handle runs one task. Its error asks asynq for another try, which is needed only when the step was never claimed.
func (w *Worker) handle(payload tasks.Payload) error {
	w.handlers.RLock()
	defer w.handlers.RUnlock()
	token := job.NewToken(payload, w.self.ID+"-"+strconv.FormatInt(w.claims.Add(1), 10))
	log := w.Log.With().Str("job", payload.Job).Str("step", string(payload.Step)).Logger()
	w.heart.Hold(token)
	claim, err := patiently(w.sends, w.retrier(log), func(ctx context.Context) (*job.Claim, error) {
		return w.State.Jobs.Claim(ctx, payload, token)
	})
	if claim == nil {
		w.heart.Release(token, err == nil)
		return err
	}
	s := &step{Claim: claim, started: time.Now(), log: log}
	if err = w.conclude(s, w.run(s)); err != nil {
		log.Error().Err(err).Msg("the step is left to the sweeper")
	}
	w.heart.Release(token, err == nil)
	return nil
}

func (w *Worker) run(s *step) (err error) {
	var wanted bool
	if s.plan, wanted, err = s.Plan(); !wanted {
		return errors.Join(err, errUnwanted)
	}
	handler, attempts := w.dispatch, 1 // The ledger, not a loop here, decides what a dispatch may do again.
	switch s.Step.Queue() {
	case tasks.Page:
		handler, attempts = w.readPage, faultAttempts
	case tasks.Image:
		handler, attempts = w.readImage, faultAttempts
	case tasks.Assemble:
		handler, attempts = w.assemble, faultAttempts
	}
	for range attempts {
		err = s.guard(func() error { return handler(s) })
		if evidence.CodeOf(err) != evidence.CodeInternal || w.reads.Err() != nil {
			break
		}
	}
	if err == nil {
		w.metrics.stepSeconds.WithLabelValues(string(s.Step.Queue())).Observe(time.Since(s.started).Seconds())
	}
	return err
}

// conclude acts on a step's error. A fault is never written into the evidence: the job stops, and can be resumed.
func (w *Worker) conclude(s *step, err error) error {
	switch {
	case err == nil || errors.Is(err, job.ErrClaimLost):
		return nil
	case errors.Is(err, store.ErrNewerFormat):
		s.log.Warn().Err(err).Msg("leaving the job to a newer worker")
		_ = sleepUntil(w.intake, time.Now().Add(newerPause))
		return w.handBack(s)
	case errors.Is(err, errUnwanted) && !errors.Is(err, store.ErrDamaged), errors.Is(err, context.Canceled) && w.intake.Err() != nil:
		return w.handBack(s)
	}
	return w.stopJob(s, err)
}

func (w *Worker) handBack(s *step) error {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
	defer cancel()
	return s.HandBack(ctx)
}

func (w *Worker) stopJob(s *step, cause error, doubtful ...evidence.DoubtfulSearch) error {
	err := w.retrier(s.log).do(w.sends, func(ctx context.Context) error { return s.Stop(ctx, cause, doubtful...) })
	if err == nil {
		w.metrics.stops.WithLabelValues(string(evidence.CodeOf(cause))).Inc()
		s.log.Error().Err(cause).Msg("job stopped")
	}
	return err
}

// guard turns a panic into a fault of this step alone.
func (s *step) guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the step %s panicked: %v", s.Step, cause)
			s.log.Error().Err(err).Bytes("stack", debug.Stack()).Send()
		}
	}()
	return work()
}
