package worker

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/refleet/internal/slow"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// newerPause keeps workers that cannot read a job from passing it round without rest.
const newerPause = 3 * time.Second

// within returns a context whose requests take their places, and whose slow work its seat, from a turn.
func within(ctx context.Context, turn *queue.Turn) context.Context {
	return slow.As(fetch.WithSites(ctx, turn), slow.Work{Scope: turn.Scope, StepAside: turn.StepAside})
}

// waitIn returns the wait that a handler's error asks for, if it asks for one.
func waitIn(err error) (later step.NotBefore, waits bool) {
	if later, waits = errors.AsType[step.NotBefore](err); waits {
		return later, true
	}
	if full, is := errors.AsType[queue.SiteFull](err); is {
		return step.NotBefore{Wait: evidence.Wait{Reason: evidence.WaitSite, Site: full.Site}}, true
	}
	if closed, is := errors.AsType[queue.SiteClosed](err); is {
		return step.NotBefore{Time: closed.Until, Wait: evidence.Wait{Reason: evidence.WaitSite, Site: closed.Site}}, true
	}
	switch {
	case errors.Is(err, queue.ErrNoSeat):
		return step.NotBefore{Wait: evidence.Wait{Reason: evidence.WaitEngine}}, true
	case errors.Is(err, store.ErrNewerFormat):
		return step.NotBefore{Time: time.Now().Add(newerPause), Wait: evidence.Wait{Reason: evidence.WaitNewerWorker}}, true
	}
	return later, false
}

// SetIntake stops or resumes this worker's taking of tasks from the given queues. Other workers go on with them.
func (w *Worker) SetIntake(open bool, queues ...tasks.Queue) {
	w.serving.Lock()
	defer w.serving.Unlock()
	for _, pool := range w.pools {
		if slices.Contains(queues, pool.Queue) {
			pool.SetIntake(open)
		}
	}
}
