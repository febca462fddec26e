package job

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var (
	claimScript   = script("job", "claim")
	finishScript  = script("job", "finish")
	collectScript = script("job", "collect")
)

// Claim is one handler's hold on one step. A task may run twice, even at once; only the one with the claim works.
type Claim struct {
	tasks.Payload
	// Token is unique to this claim. It is alive for as long as its worker's heartbeat vouches for it.
	Token string

	board *Board
	// inputs is what the claim script handed over.
	inputs fields
	checkpointer
}

// NewToken returns a claim's token. unique must never be used again, by any process.
func NewToken(payload tasks.Payload, unique string) string {
	return payload.Job + "/" + string(payload.Step) + "/" + unique
}

func parseToken(token string) (id string, step tasks.Step) {
	id, rest, _ := strings.Cut(token, "/")
	name, _, _ := strings.Cut(rest, "/")
	return id, tasks.Step(name)
}

// Claim takes a task's step under token. It returns nil when there is nothing to do: the task is stale, the job has
// stopped, or the step has a result or a live claim.
func (b *Board) Claim(ctx context.Context, payload tasks.Payload, token string) (*Claim, error) {
	args := []string{strconv.Itoa(payload.Run), string(payload.Step), strconv.Itoa(payload.Attempt), token, millis(b.Lifetime)}
	switch payload.Step.Queue() {
	case tasks.Search:
		args = append(args, "submission")
	case tasks.Image:
		args = append(args, string(planner.PageStepOf(payload.Step)))
	case tasks.Assemble:
		args = append(args, "submission", "results")
	}
	reply, err := b.run(ctx, claimScript, payload.Job, args...)
	if err != nil || reply["verdict"] != "claimed" {
		return nil, err
	}
	return &Claim{Payload: payload, Token: token, board: b, inputs: reply}, nil
}

// Plan returns what the planner knew when the step was claimed, and whether it still asks for the step.
func (c *Claim) Plan() (plan planner.State, wanted bool, err error) {
	job, err := parseSnapshot(c.Job, c.inputs)
	return job.plan, err == nil && slices.Contains(planner.Next(job.plan), c.Step), err
}

// NewPlan reports that no dispatch has run for this plan before.
func (c *Claim) NewPlan() bool { return c.inputs["new"] != "" }

// Submission returns the request, to the dispatch and assemble steps.
func (c *Claim) Submission() (*archive.Submission, error) {
	submission, err := store.Decode[archive.Submission](jobKey(c.Job), []byte(c.inputs["submission"]))
	if err != nil {
		return nil, err
	}
	return submission, submission.Check(c.Job)
}

// Reads returns finished steps' results: all of them to the assemble step, and its page's to an image step.
func (c *Claim) Reads() (map[tasks.Step]planner.Read, error) {
	reads := map[tasks.Step]planner.Read{}
	var err error
	c.inputs.each("result", func(step, value string) {
		var read planner.Read
		err = errors.Join(err, json.Unmarshal([]byte(value), &read))
		reads[tasks.Step(step)] = read
	})
	return reads, err
}

// Finish records a page's or an image's result, and queues the steps that it makes possible.
func (c *Claim) Finish(ctx context.Context, read planner.Read) error {
	reply, err := c.board.run(ctx, finishScript, c.Job, string(c.Step), flag(read.HasCandidates()), encode(read))
	if err != nil || reply["verdict"] == "skip" {
		return err
	}
	job, err := parseSnapshot(c.Job, reply)
	if err != nil {
		return err
	}
	// Results are recorded one at a time, so what could start before this one is another finisher's to queue.
	var queued []tasks.Step
	if reply["verdict"] == "first" {
		delete(job.plan.Done, c.Step)
		queued = planner.Next(job.plan)
		job.plan.Done[c.Step] = read.HasCandidates()
	}
	_, err = advance(ctx, job, queued, c.board.queues.Enqueue)
	return err
}

// Collect ends the job of stored evidence. data is doc's JSON, which goes to those who wait and is not kept.
func (b *Board) Collect(ctx context.Context, doc *evidence.Evidence, data []byte) error {
	_, err := b.run(ctx, collectScript, doc.ID, encode(finishedProgress(doc)), flag(len(doc.FailedSearches()) > 0), string(data))
	return err
}

func finishedProgress(doc *evidence.Evidence) evidence.Progress {
	all := func(total int) evidence.Count { return evidence.Count{Done: total, Total: total} }
	return evidence.Progress{Searches: all(len(doc.Searches)), Pages: all(len(doc.Pages)), Images: all(len(doc.Images))}
}
