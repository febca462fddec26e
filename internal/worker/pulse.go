package worker

import (
	"context"
	"time"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/worker/step"
)

// every calls work each interval until the worker has stopped. It logs the first error of each spell.
func (w *Worker) every(interval time.Duration, name string, work func(context.Context) error) {
	for failing := false; ; {
		pause := interval
		if failing {
			pause /= 4
		}
		if step.SleepUntil(w.alive, time.Now().Add(pause)) != nil {
			return
		}
		err := work(w.alive)
		if err != nil && !failing && w.alive.Err() == nil {
			w.Log.Warn().Err(err).Msg(name + " is failing")
		}
		failing = err != nil
	}
}

func (w *Worker) keepBeating() { w.every(w.State.Live.Lifetime/4, "the heartbeat", w.beat) }

func (w *Worker) beat(ctx context.Context) error {
	pulse, err := w.heart.Beat(ctx, w.described())
	w.pulse.Store(&pulse)
	if pulse.LostWrites {
		w.Log.Warn().Msg("Redis has lost writes; the ledger still holds every search to one send")
		return w.State.Queues.Announce(ctx)
	}
	return err
}

func (w *Worker) sweeps() bool {
	pulse := w.pulse.Load()
	return pulse.Sweeper && pulse.Steady
}

func (w *Worker) keepSweeping() {
	var sweeper *lifecycle.Sweeper
	w.every(w.State.Live.Lifetime/8, "the sweeper", func(ctx context.Context) error {
		if !w.sweeps() {
			sweeper = nil // What it remembers may not be true of a Redis that has rolled back.
			return nil
		}
		if sweeper == nil {
			sweeper = w.jobs.NewSweeper()
		}
		redone, err := sweeper.Sweep(ctx)
		if redone > 0 {
			w.metrics.redone.Add(float64(redone))
			w.Log.Warn().Int("steps", redone).Msg("took over the steps of a dead worker")
		}
		return err
	})
}

// keepRelisting runs apart from the sweeper, which must not wait for a walk over the whole store.
func (w *Worker) keepRelisting() {
	w.every(w.State.Live.Lifetime/2, "listing lost jobs", func(ctx context.Context) error {
		if !w.sweeps() {
			return nil
		}
		listed, err := w.jobs.Relist(ctx)
		if listed > 0 {
			w.Log.Warn().Int("jobs", listed).Msg("listed the unfinished jobs that Redis had lost")
		}
		return err
	})
}
