package worker

import (
	"context"
	"errors"
	"sync"
	"time"
)

// farewellTimeout bounds each last word to Redis at shutdown.
const farewellTimeout = 3 * time.Second

// phase is a context with its end.
type phase struct {
	context.Context
	end context.CancelFunc
}

func newPhase() phase {
	ctx, end := context.WithCancel(context.Background())
	return phase{ctx, end}
}

// Stop drains the worker. No search is marked from now on, those in flight are recorded, and what is left goes to the
// front of its queue for another worker.
func (w *Worker) Stop() { w.stopping.Do(w.drain) }

func (w *Worker) drain() {
	w.intake.end()
	defer time.AfterFunc(w.ReadGrace, w.reads.end).Stop()
	defer time.AfterFunc(SearchGrace, w.sends.end).Stop()
	var pools sync.WaitGroup
	for _, pool := range w.pools {
		pools.Go(pool.Close)
	}
	pools.Wait()
	w.handlers.Lock()
	defer w.handlers.Unlock()
	w.reads.end()
	w.sends.end()
	w.courier.Close()
	w.alive.end()
	w.background.Wait()
	w.jobs.Close()

	ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
	defer cancel()
	if w.dispatcher != nil {
		w.dispatcher.Close(ctx)
	}
	if err := errors.Join(w.beat(ctx), w.State.Live.Leave(ctx, w.self.ID)); err != nil {
		w.Log.Warn().Err(err).Msg("could not leave the fleet's list")
	}
}
