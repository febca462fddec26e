package live

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/refleet/internal/state/queue"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// waiter is a step that can start, and that nobody holds.
type waiter struct {
	task queue.Task
	// putOff is why its handler put it off, if that still stands.
	putOff evidence.Wait
}

func waitersOf(job snapshot, ready []tasks.Step) (waiters []waiter) {
	for _, step := range ready {
		if job.steps[holderField(step)] != "" {
			continue
		}
		w, wait := waiter{task: job.task(step)}, delayOf(job.steps, step).Wait
		// A step that one worker could not run waits for another, whatever the time.
		if w.task.Due.After(time.Now()) || wait.Reason == evidence.WaitNetwork || wait.Reason == evidence.WaitNewerWorker {
			w.putOff = wait
		}
		waiters = append(waiters, w)
	}
	return waiters
}

// explainWaits says what each active job waits for. What needs an operator is named before what passes by itself.
func (j *Jobs) explainWaits(ctx context.Context, views []View) error {
	if !slices.ContainsFunc(views, func(v View) bool { return len(v.next) > 0 }) {
		return nil
	}
	standstills, err := j.standstills(ctx)
	if err != nil {
		return err
	}
	var waiting []tasks.Payload
	for _, view := range views {
		for _, w := range view.waiters {
			waiting = append(waiting, w.task.Payload)
		}
	}
	inLine, err := j.queues.Waits(ctx, waiting)
	for i := range views {
		if views[i].Wait = views[i].waitAmong(standstills, inLine); views[i].Wait.Reason != "" {
			views[i].WaitingFor = views[i].Wait.String()
		}
	}
	return err
}

func (v *View) waitAmong(standstills map[tasks.Queue]evidence.WaitReason, inLine map[tasks.Payload]evidence.Wait) (wait evidence.Wait) {
	for _, step := range v.next {
		if reason := standstills[step.Queue()]; reason != "" {
			return evidence.Wait{Reason: reason, Queue: string(step.Queue())}
		}
	}
	for _, w := range v.waiters {
		switch its := cmp.Or(w.putOff, inLine[w.task.Payload]); its.Reason {
		case "":
		case evidence.WaitTurn: // Any other reason says more.
			wait = cmp.Or(wait, its)
		default:
			return its
		}
	}
	return wait
}

// standstills says of each queue that does not move why that is. A pause counts first: starting a worker would not end it.
func (j *Jobs) standstills(ctx context.Context) (map[tasks.Queue]evidence.WaitReason, error) {
	unserved, err := j.Unserved(ctx)
	if err != nil {
		return nil, err
	}
	paused, err := j.queues.Paused(ctx)
	reasons := map[tasks.Queue]evidence.WaitReason{}
	for _, queue := range unserved {
		reasons[queue] = evidence.WaitNoWorker
	}
	for _, queue := range paused {
		reasons[queue] = evidence.WaitPaused
	}
	delete(reasons, tasks.Render) // The sweeper is about to let its pages' plain reads stand.
	return reasons, err
}
