package live

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

var (
	outboxScript = script("outbox")
	repostScript = script("job", "post", "repost")
)

// webhookLinger is how long ends are still put in the outbox after the last worker with a webhook has gone. Those of a
// longer pause are found in the store.
const webhookLinger = time.Hour

// Settled is what a Visit says to take an end out of the outbox.
const Settled = -time.Millisecond

// End is one end of one job, as the outbox holds it. It has none of a user's words.
type End struct {
	Job   string
	State evidence.JobState
	// At is in Unix milliseconds.
	At int64
}

const endFormat = "%s %s %d"

// Visit is what a worker brings to the outbox. Making one again, after a lost reply, loses no end.
type Visit struct {
	Worker string
	// Due says when ends that the worker took are due again. One that it is still posting needs a Lifetime at each visit.
	Due map[End]time.Duration
	// Room is the most ends to take. Each is due again after a Lifetime, in case the worker dies.
	Room int
}

// Outbox is what a visit finds.
type Outbox struct {
	Taken []End
	// Traces has the trace of each one's job, if Redis knows of one.
	Traces map[End]tracing.Parent
	// Waiting counts the ends that are not settled, taken or not. Oldest is when the first happened, and Next is when one
	// is next due. With none, both are Now.
	Waiting           int
	Now, Oldest, Next time.Time
	// Keeper is true for one of the visitors at a time. Steady is as in a Pulse.
	Keeper, Steady bool
}

// VisitOutbox also turns the fleet's webhook on: from then on each job's end is put in the outbox by the script that ends it.
func (j *Jobs) VisitOutbox(ctx context.Context, visit Visit) (Outbox, error) {
	args := []string{visit.Worker, millis(j.Lifetime), millis(webhookLinger), strconv.Itoa(visit.Room)}
	for end, delay := range visit.Due {
		args = append(args, fmt.Sprintf(endFormat, end.Job, end.State, end.At), millis(delay))
	}
	reply, err := outboxScript.Run(ctx, j.redis, nil, args).StringSlice()
	if err != nil {
		return Outbox{}, j.fault(err)
	}
	number := func(i int) int64 {
		value, _ := strconv.ParseInt(reply[i], 10, 64)
		return value
	}
	found := Outbox{
		Now: time.UnixMilli(number(0)), Keeper: number(1) == 1, Steady: number(2) == 1,
		Waiting: int(number(3)), Oldest: time.UnixMilli(number(4)), Next: time.UnixMilli(number(5)), Traces: map[End]tracing.Parent{},
	}
	for pair := range slices.Chunk(reply[6:], 2) {
		var end End
		if _, err := fmt.Sscanf(pair[0], endFormat, &end.Job, &end.State, &end.At); err == nil {
			found.Taken, found.Traces[end] = append(found.Taken, end), tracing.Parent(pair[1])
		}
	}
	return found, nil
}

// Repost puts the end of a job from the store in the outbox, and reports whether Redis was without it.
func (j *Jobs) Repost(ctx context.Context, job *evidence.Job) (bool, error) {
	reply, err := j.run(ctx, repostScript, job.ID, string(job.State), strconv.FormatInt(job.UpdatedAt.UnixMilli(), 10))
	return reply["answer"] == "posted", err
}

// AfterLossOfEnds is AfterLoss for the outbox, which may also have missed ends while the webhook was off.
func (j *Jobs) AfterLossOfEnds(ctx context.Context, walk func() (complete bool, err error)) error {
	return j.onceForEachRun(ctx, webhookKey, walk)
}
