package live

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks"
)

var (
	takeScript    = script("job", "take")
	finishScript  = script("job", "browser", "finish")
	workingScript = script("job", "working")
	senderScript  = script("sender")
)

// ErrLeaseLost says that the job was stopped, resumed or lost since the step was taken, or that another worker has
// taken the step over. The handler must begin nothing more.
var ErrLeaseLost = errors.New("the step's lease is no longer this handler's")

// Lease is one handler's hold on one step. A task may run twice, even at once; only the one with the lease works.
type Lease struct {
	tasks.Payload
	// Token is unique to this lease. It is alive for as long as its worker's heartbeat vouches for it.
	Token string
	// Memo is what the handler keeps of a step while it is put off.
	Memo string

	jobs *Jobs
	// inputs is what came with the lease.
	inputs fields
	// taken is the job as Planned read it from the inputs, or else zero.
	taken snapshot
	checkpointer
}

// Needs is what a step reads. It comes with the lease, at no further round trip.
type Needs struct {
	// Submission brings the checkpoint too.
	Submission bool
	// OwnPage is the result of an image or a render step's page, and AllReads that of every page and image.
	OwnPage, AllReads bool
	// Trace brings the job's trace, and becomes that if the job has none.
	Trace tracing.Parent
}

// NewToken returns a lease's token. unique must never be used again, by any process.
func NewToken(payload tasks.Payload, unique string) string {
	return payload.Job + "/" + string(payload.Step) + "/" + unique
}

// ParseToken returns the job and the step that a token is for.
func ParseToken(token string) (id string, step tasks.Step) {
	id, rest, _ := strings.Cut(token, "/")
	name, _, _ := strings.Cut(rest, "/")
	return id, tasks.Step(name)
}

// Take leases a task's step under token. It returns nil when there is nothing to do: the task is stale, the job has
// stopped, or the step has a result or a live lease.
func (j *Jobs) Take(ctx context.Context, payload tasks.Payload, token string, needs Needs) (*Lease, error) {
	args := []string{strconv.Itoa(payload.Run), string(payload.Step), strconv.Itoa(payload.Attempt), token, millis(j.Lifetime), string(needs.Trace)}
	if needs.Submission {
		args = append(args, "submission")
	}
	if needs.OwnPage {
		args = append(args, string(planner.PageStepOf(payload.Step)))
	}
	if needs.AllReads {
		args = append(args, "results")
	}
	reply, err := j.run(ctx, takeScript, payload.Job, args...)
	if err != nil || reply["answer"] != "taken" {
		return nil, err
	}
	return &Lease{Payload: payload, Token: token, Memo: delayOf(reply, payload.Step).Memo, jobs: j, inputs: reply}, nil
}

// Planned returns what the planner knew when the step was taken, and whether it still asks for the step.
func (l *Lease) Planned() (plan planner.State, wanted bool, err error) {
	job, err := parseSnapshot(l.Job, l.inputs)
	if err != nil {
		return job.plan, false, err
	}
	l.taken = job
	return job.plan, slices.Contains(planner.Next(job.plan), l.Step), nil
}

// Replan returns what the planner knows now. It fails with ErrLeaseLost if Redis no longer has the job's steps.
func (l *Lease) Replan(ctx context.Context) (planner.State, error) {
	steps, err := l.jobs.redis.HGetAll(ctx, stepsKey(l.Job)).Result()
	if err != nil {
		return planner.State{}, l.jobs.fault(err)
	} else if steps["outline"] == "" {
		return planner.State{}, ErrLeaseLost
	}
	job, err := l.taken.reread(l.Job, steps)
	return job.plan, err
}

// NewPlan reports that no dispatch has run for this plan before.
func (l *Lease) NewPlan() bool { return l.inputs["new"] != "" }

// Deaths returns how many workers have died while running the step.
func (l *Lease) Deaths() int { return int(l.inputs.number("deaths:" + string(l.Step))) }

// Trace returns the span that the job's steps hang from, if the step's Needs asked for it.
func (l *Lease) Trace() tracing.Parent { return tracing.Parent(l.inputs["trace"]) }

// SubmissionJSON returns the Run's Submission.
func (l *Lease) SubmissionJSON() []byte { return []byte(l.inputs["submission"]) }

// Finish records a page's or an image's result, and queues the steps that it makes possible. The plain read of a page that
// scripts draw is only a draft while the fleet has a browser: the page's render step then gives its result.
func (l *Lease) Finish(ctx context.Context, read planner.Read) error {
	var imageSite string
	if read.HasCandidates() {
		imageSite = urlpolicy.Site(read.Page.ImageCandidates[0])
	}
	args := []string{string(l.Step), flag(read.HasCandidates()), encodeRead(read), imageSite}
	if read.Page != nil {
		effort, kind := read.Effort(), unreadEffort
		if effort.Read {
			kind = readEffort
		}
		args = append(args, kind, strconv.Itoa(int(effort.Took)), flag(read.Page.Scripted && l.Step.Queue() == tasks.Page))
	}
	reply, err := l.jobs.run(ctx, finishScript, l.Job, args...)
	if err != nil || reply["answer"] == "skip" {
		return err
	}
	job, err := l.taken.reread(l.Job, reply)
	if err != nil {
		return err
	}
	// Results are recorded one at a time, so what could start before this one is another finisher's to queue.
	var queued []tasks.Step
	if reply["answer"] != "again" {
		queued = planner.Next(job.plan.Before(l.Step))
	}
	_, err = advance(ctx, job, queued, l.jobs.queues.Enqueue)
	return err
}

// Working reports whether a lease still holds a step, even of a job that another has stopped since.
func (j *Jobs) Working(ctx context.Context, id string, step tasks.Step) (bool, error) {
	reply, err := j.run(ctx, workingScript, id, string(step))
	return reply["answer"] == "working", err
}

// Sender is what is known of whoever sent a search that has no outcome.
type Sender string

// What can be known of a sender.
const (
	Alive Sender = "alive"
	Dead  Sender = "dead"
	// Silent has no heartbeat, on a Redis that has not been steady for long enough to make that a death.
	Silent Sender = "silent"
)

// Sender judges the lease under which a search was sent.
func (j *Jobs) Sender(ctx context.Context, token string, sentAt time.Time) (Sender, error) {
	answer, err := senderScript.Run(ctx, j.redis, nil, token, sentAt.UnixMilli(), millis(j.Lifetime)).Text()
	return Sender(answer), j.fault(err)
}
