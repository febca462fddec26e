package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

var (
	startScript   = script("job", "start")
	retriedScript = script("job", "retried")
	relistScript  = script("job", "relist")
)

// What a Run may start from, besides a job's own states.
const (
	// Unknown is a job that Redis does not have.
	Unknown evidence.JobState = "unknown"
	// Relisted is a job that Relist put back, and that nobody has submitted since.
	Relisted evidence.JobState = "relisted"
)

// Run is a job to start or resume.
type Run struct {
	// Job gives its ID, SubmittedAt, Scope, Text, Extends and Rechecks.
	Job *evidence.Job
	// Submission is the stored request's JSON, which is handed to the steps that need it.
	Submission []byte
	Outline    planner.Outline
	// NewPlan spares the dispatch a look at a ledger that must be empty.
	NewPlan bool
	// From are the states in which the run begins. In any other the job is left as it is.
	From []evidence.JobState
}

// Start begins a run and queues its first steps. It returns the job's state, with an error too if only the queueing
// failed, which the sweeper makes up for. The run's steps hang from the span that ctx is in; without one, a job keeps
// the trace that it had.
func (j *Jobs) Start(ctx context.Context, run Run) (state evidence.JobState, began bool, err error) {
	from := make([]string, len(run.From))
	for i, state := range run.From {
		from[i] = string(state)
	}
	id := run.Job.ID
	reply, err := j.run(ctx, startScript, id, Position(run.Job.SubmittedAt, id), run.Job.Scope, run.Job.Text,
		string(run.Submission), encode(run.Outline), flag(run.NewPlan), strings.Join(from, " "), string(tracing.ParentOf(ctx)),
		cmp.Or(run.Job.Extends, run.Job.Rechecks))
	if err != nil {
		return "", false, err
	}
	traceStart(tracing.Submission(ctx), reply)
	job, err := parseSnapshot(id, reply)
	if err == nil {
		_, err = advance(ctx, job, nil, j.queues.Enqueue)
	}
	return job.state, reply["answer"] != "unchanged", err
}

// traceStart tells a submission's span what it did, and links it to the run that it met.
func traceStart(span tracing.Span, reply fields) {
	outcome, relation := reply["answer"], tracing.Resumes
	if outcome == "unchanged" {
		outcome, relation = "joined", tracing.Joins
	}
	span.Set(tracing.Outcome, outcome)
	span.Link(relation, tracing.Parent(reply["trace"]))
}

// MarkRetried notes on a job the plan that retried it.
func (j *Jobs) MarkRetried(ctx context.Context, id, as string) error {
	reply, err := j.run(ctx, retriedScript, id, as)
	tracing.Submission(ctx).Link(tracing.Retries, tracing.Parent(reply["trace"]))
	return err
}

// Has reports whether Redis has a job in any state.
func (j *Jobs) Has(ctx context.Context, id string) (bool, error) {
	count, err := j.redis.Exists(ctx, jobKey(id)).Result()
	return count == 1, j.fault(err)
}

// Relist puts back a stopped job that Redis has lost, unless it has been submitted again meanwhile.
func (j *Jobs) Relist(ctx context.Context, job *evidence.Job) error {
	_, err := j.run(ctx, relistScript, job.ID, Position(job.SubmittedAt, job.ID), job.Scope, job.Text,
		string(job.State), encode(job.Error), encode(job.Doubtful), encode(job.Progress), job.RetriedAs, cmp.Or(job.Extends, job.Rechecks))
	return err
}

// AfterLoss calls walk if Redis may have lost jobs since a walk last reported that it was complete. A fleet that has only
// been stopped and started has lost none, so its history is not walked.
func (j *Jobs) AfterLoss(ctx context.Context, walk func() (complete bool, err error)) error {
	return j.onceForEachRun(ctx, relistedKey, walk)
}

// onceForEachRun notes a complete walk in the fields "walk" and "done" of key, which a heartbeat clears after a loss.
func (j *Jobs) onceForEachRun(ctx context.Context, key string, walk func() (complete bool, err error)) error {
	server, err := j.serverRun(ctx)
	if err != nil {
		return err
	}
	if done, err := j.redis.HGet(ctx, key, "done").Result(); done == server || err != nil && !errors.Is(err, redis.Nil) {
		return j.fault(err)
	}
	this := rand.Text()
	if err := j.redis.HSet(ctx, key, "walk", this).Err(); err != nil {
		return j.fault(err)
	}
	complete, err := walk()
	if err != nil || !complete || j.redis.HGet(ctx, key, "walk").Val() != this { // Redis lost more meanwhile.
		return err
	}
	return j.fault(j.redis.HSet(ctx, key, "done", server).Err())
}

// serverRun returns a name that changes whenever Redis may have been restored from a backup with no worker to notice:
// the id of its process, or, where INFO is not allowed, the end of the last gap in the fleet's heartbeats.
func (j *Jobs) serverRun(ctx context.Context) (string, error) {
	if id := j.redis.InfoMap(ctx, "server").Item("Server", "run_id"); id != "" {
		return id, nil
	}
	since, err := j.redis.HGet(ctx, pulseKey, "since").Result()
	if errors.Is(err, redis.Nil) {
		err = nil
	}
	return "since " + since, j.fault(err)
}
