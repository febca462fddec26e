package live

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks"
)

var redoScript = script("job", "redo")

// MaxDeaths is how many workers may die while running one step before its job is given up.
const MaxDeaths = 5

// Redo is what came of asking for a step to be run again.
type Redo string

// The answers that a sweeper acts on. With any other, the step needs nothing more.
const (
	// Redone says that the step is queued again.
	Redone Redo = "redo"
	// TooSoon says to ask again later.
	TooSoon Redo = "later"
	// Lethal says that MaxDeaths workers have died on the step, which was left as it is.
	Lethal Redo = "lethal"
)

// HandBack gives up the lease, and puts its step at the front of its queue for any worker.
func (l *Lease) HandBack(ctx context.Context) error {
	_, err := l.jobs.redo(ctx, l.Job, l.Step, "handed_back", l.Token)
	return err
}

// RedoDead takes a step from a lease that has run out.
func (j *Jobs) RedoDead(ctx context.Context, token string) (Redo, error) {
	id, step := ParseToken(token)
	return j.redo(ctx, id, step, "died", token)
}

// RedoUntaken queues a step again if its task has left the queue, and the step is neither leased nor done.
func (j *Jobs) RedoUntaken(ctx context.Context, task tasks.Payload) error {
	_, err := j.redo(ctx, task.Job, task.Step, "untaken", fmt.Sprintf("%d.%d", task.Run, task.Attempt))
	return err
}

func (j *Jobs) redo(ctx context.Context, id string, step tasks.Step, cause, which string) (Redo, error) {
	spread := time.Duration(crc32.ChecksumIEEE([]byte(which))%1000) * j.Lifetime / 2000
	reply, err := j.run(ctx, redoScript, id, string(step), cause, which, millis(j.Lifetime), millis(spread), strconv.Itoa(MaxDeaths))
	if answer := Redo(reply["answer"]); answer != Redone {
		return answer, err
	}
	job, err := parseSnapshot(id, reply)
	if err != nil {
		return "", err
	}
	var answer Redo
	// A worker may die between finishing a step and saying so with its heartbeat. What follows the step may still be missing.
	if slices.Contains(planner.Next(job.plan), step) && reply[holderField(step)] == "" {
		answer = Redone
	}
	return answer, j.restore(ctx, job)
}

// restore advances an overdue job ahead of the backlog. A rollback can bring back a holder whose lease has since been
// released; it gets a lease that has run out, so that the next sweep judges it.
func (j *Jobs) restore(ctx context.Context, job snapshot) error {
	ready, err := advance(ctx, job, nil, j.queues.Restore)
	var held []redis.Z
	for _, step := range ready {
		if token := job.steps[holderField(step)]; token != "" {
			held = append(held, redis.Z{Member: token})
		}
	}
	if err != nil || len(held) == 0 {
		return err
	}
	return j.fault(j.redis.ZAddNX(ctx, leasesKey, held...).Err())
}
