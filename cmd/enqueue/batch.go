package main

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"example.com/refleet/internal/app"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

const (
	// parallelSubmissions keeps Redis and the store busy without flooding them.
	parallelSubmissions = 16
	// embeddedWindow bounds the jobs in flight in one process, each of which holds an open lock file.
	embeddedWindow = 128
)

// batch runs one or more submissions at once, and prints a result for each in their order.
type batch struct {
	*console
	client *client.Client
	size   int
	submit func(ctx context.Context, index int) (*client.Ticket, error)
	// noWait leaves the jobs to the fleet. showJobs prints them in place of their evidence.
	noWait, showJobs bool
	// show, if set, prints what evidence leads to, in its place.
	show func(*evidence.Evidence) error

	entries []entry
	ended   atomic.Int64
}

type entry struct {
	ticket   atomic.Pointer[client.Ticket]
	done     chan struct{}
	evidence *evidence.Evidence
	job      *evidence.Job
	err      error
}

func (b *batch) run() error {
	if b.size > 1 { // Else each would wait out its own time limit on a server that is down.
		if err := b.client.Ping(b.ctx); err != nil {
			return err
		}
	}
	b.entries = make([]entry, b.size)
	for i := range b.entries {
		b.entries[i].done = make(chan struct{})
	}
	ctx, stop := context.WithCancel(b.ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { b.start(ctx, &running) })
	running.Go(func() { b.showProgress(ctx) })

	worst := 0
	for i := range b.entries {
		select {
		case <-b.entries[i].done:
		case <-ctx.Done():
			return ctx.Err()
		}
		status, err := b.print(i)
		if err != nil {
			return err
		}
		worst = worse(worst, status)
	}
	return exitIfFailed(worst)
}

// worse puts first what most needs a person.
func worse(a, b int) int {
	order := []int{0, exitInvalid, exitFailed, exitReconciliation}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

func (b *batch) start(ctx context.Context, running *sync.WaitGroup) {
	submitting, window := semaphore.NewWeighted(parallelSubmissions), semaphore.NewWeighted(int64(b.size))
	if b.working {
		window = semaphore.NewWeighted(embeddedWindow)
	}
	for i := range b.entries {
		if window.Acquire(ctx, 1) != nil || submitting.Acquire(ctx, 1) != nil {
			return
		}
		running.Go(func() {
			defer window.Release(1)
			ticket, err := b.submit(ctx, i)
			submitting.Release(1)
			e := &b.entries[i]
			if e.err = err; err == nil {
				e.ticket.Store(ticket)
				e.err = b.await(ctx, e, ticket)
			}
			b.ended.Add(1)
			close(e.done)
		})
	}
}

func (b *batch) await(ctx context.Context, e *entry, ticket *client.Ticket) (err error) {
	if !b.noWait {
		e.evidence, err = ticket.Wait(ctx)
	}
	if err == nil && b.showJobs {
		e.job, err = b.client.Job(ctx, ticket.ID)
	}
	return err
}

// print writes one entry's result, and lets go of it.
func (b *batch) print(index int) (status int, err error) {
	e := &b.entries[index]
	ticket := e.ticket.Swap(nil)
	defer func() { e.evidence, e.job = nil, nil }()
	indented := b.size == 1 && app.IsTerminal(b.stdout)
	switch {
	case e.err != nil && (b.size == 1 || b.ctx.Err() != nil):
		return 0, e.err
	case e.err != nil:
		return b.printFailure(index, e.err)
	case b.showJobs:
		return 0, printAs(b.console, e.job, indented)
	case b.show != nil:
		return 0, b.show(e.evidence)
	}
	err = printAs(b.console, e.evidence, indented)
	b.noteLosses(e.evidence, ticket.Saved != nil)
	return 0, err
}
