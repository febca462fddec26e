package lifecycle

import (
	"context"
	"sync"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/roster"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// folder is the runner of processes that share a directory, each with a Redis of its own. The process that runs a job
// holds the job's file lock until the job ends, so a second process waits for the first. Its dispatch holds another lock
// while it sends, and the system frees both when the process dies.
type folder struct {
	jobs   *Jobs
	dir    *store.Dir
	roster *roster.Roster

	// open ends at close, and holders are the goroutines that then let go of their locks.
	open    context.Context
	release context.CancelFunc
	holders sync.WaitGroup
	// held has, by job id, the time.Time since which this process has held each job's lock.
	held sync.Map
	// turns keep a job from being started while its lock is being taken or let go, or a cancellation is obeyed.
	turns [64]sync.Mutex
}

func newFolder(jobs *Jobs, dir *store.Dir) *folder {
	f := &folder{jobs: jobs, dir: dir, roster: roster.New(dir)}
	f.open, f.release = context.WithCancel(context.Background())
	return f
}

func (f *folder) close() {
	f.release()
	f.holders.Wait()
}

// refusal keeps made-up evidence from answering a real request, and real searches from being paid for under the demo's
// name.
func (f *folder) refusal(request *document.Request) error {
	if f.jobs.options.Demo == (request.Scope == evidence.DemoScope) {
		return nil
	}
	return evidence.Invalid(evidence.Failure{Field: "scope", Message: "in the embedded mode the scope demo is for the demo's jobs, and only for them"})
}

func (f *folder) owns(id string) bool {
	_, held := f.held.Load(id)
	return held
}

func (f *folder) runsElsewhere(id string) (bool, error) { return f.dir.Locked(id) }

func sendingLock(id string) string { return id + ".sending" }

func (f *folder) beginSending(ctx context.Context, id string) (func(), error) {
	return f.dir.Lock(ctx, sendingLock(id))
}

func (f *folder) sending(_ context.Context, id string) (bool, error) {
	return f.dir.Locked(sendingLock(id))
}

func (f *folder) sender(ctx context.Context, entry *ledger.Entry, own bool) (live.Sender, error) {
	if own { // The asker has the lock, so the sender has lost it.
		return live.Dead, nil
	}
	if sending, err := f.sending(ctx, entry.Plan); !sending || err != nil {
		return live.Dead, err
	}
	return live.Alive, nil
}

// relist has nothing to do: walk reads the store.
func (*folder) relist(context.Context) (int, error) { return 0, nil }

// walk goes by the roster, since an embedded Redis knows only its own process's jobs.
func (f *folder) walk(ctx context.Context, filter evidence.JobFilter, yield func(live.View) bool) error {
	lines, err := f.roster.Find(ctx, filter)
	if err != nil {
		return err
	}
	var learned []roster.Line
	defer func() { f.roster.Add(learned...) }()
	for _, line := range lines {
		job, err := f.jobs.job(ctx, line.ID())
		if store.Unreadable(err) || evidence.CodeOf(err) == evidence.CodeNotFound {
			continue
		} else if err != nil {
			return err
		}
		if now := f.roster.LineOf(job); now != line {
			learned = append(learned, now)
		}
		if !yield(live.View{Job: *job}) {
			break
		}
	}
	return nil
}
