package lifecycle

import (
	"context"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks/evidence"
)

// runner knows who runs a job, and whether its sender lives. A fleet asks its one Redis. Processes that share a folder
// share no Redis, so they ask file locks.
type runner interface {
	// refusal is why a request cannot run here at all, or nil.
	refusal(request *document.Request) error
	// run calls start, unless another process runs the job. It returns the job's state.
	run(ctx context.Context, id string, why occasion, start func() (evidence.JobState, error)) (evidence.JobState, error)
	// owns reports whether this process's Redis has the last word on a job.
	owns(id string) bool
	// runsElsewhere reports whether a job that this process's Redis does not run is running all the same.
	runsElsewhere(id string) (bool, error)
	// walk yields, newest first, at least the jobs that filter chooses.
	walk(ctx context.Context, filter evidence.JobFilter, yield func(live.View) bool) error
	// relist puts back in the lists the unfinished jobs that Redis has lost, and returns how many.
	relist(ctx context.Context) (int, error)
	// unseenSince returns a time before which no running job that another Redis holds has stored a blob, or zero if there is none.
	unseenSince(ctx context.Context) (time.Time, error)

	// beginSending is called by a job's dispatch before it reads the ledger. From then until end, sending is true.
	beginSending(ctx context.Context, id string) (end func(), err error)
	// sending reports whether a job's dispatch may be about to enter a search in the ledger.
	sending(ctx context.Context, id string) (bool, error)
	// sender judges who sent a search that has no outcome. own says that its plan's dispatch is asking.
	sender(ctx context.Context, entry *ledger.Entry, own bool) (live.Sender, error)

	// takeMark returns the mark of the outbox that a worker is to post from. marks are all that the store has.
	takeMark(ctx context.Context, worker string, marks map[string]time.Time, now time.Time) (mark, error)

	close()
}
