package worker

import (
	"context"
	"runtime"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks"
)

// stage is one kind of step, with a queue and a pool of its own.
type stage struct {
	queue tasks.Queue
	// span names its steps in a trace, where that is not the queue's name.
	span string
	// slots is how many of its steps a worker runs at once by default. Most of them wait on the network.
	slots int
	// attempts is how often a step is run before a fault of the program stops its job.
	attempts int
	needs    live.Needs
	// endsAtShutdown ends run's context as soon as shutdown begins, and not after Config.ReadGrace.
	endsAtShutdown bool
	// run does a step and records its result. It may return a step.NotBefore; any other error stops the job.
	run func(*Worker, context.Context, *step.Step) error
}

var stages = []stage{
	// The ledger, not a loop here, decides what a dispatch may do again.
	{queue: tasks.Search, span: "dispatch", slots: 32, attempts: 1, needs: live.Needs{Submission: true}, endsAtShutdown: true, run: (*Worker).search},
	{queue: tasks.Page, slots: 64, attempts: 3, run: (*Worker).readPage},
	{queue: tasks.Render, slots: 2 * runtime.GOMAXPROCS(0), attempts: 3, needs: live.Needs{OwnPage: true}, run: (*Worker).render},
	{queue: tasks.Image, slots: 32, attempts: 3, needs: live.Needs{OwnPage: true}, run: (*Worker).readImage},
	{queue: tasks.Assemble, slots: 16, attempts: 3, needs: live.Needs{Submission: true, AllReads: true}, run: (*Worker).assemble},
}

// DefaultSlots returns how many steps of each stage a worker runs at once.
func DefaultSlots() map[tasks.Queue]int {
	slots := map[tasks.Queue]int{}
	for _, stage := range stages {
		slots[stage.queue] = stage.slots
	}
	return slots
}

func (w *Worker) search(ctx context.Context, s *step.Step) error { return w.dispatcher.Run(ctx, s) }
