package live

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var viewFields = []string{"state", "entry", "updated", "scope", "text", "of", "error", "doubtful", "progress", "degraded", "retried_as", "recalled", "run"}

// View is a job as Redis has it.
type View struct {
	evidence.Job
	// Relisted marks a record that was rebuilt from the store, and not submitted since.
	Relisted bool
	// Unsettled says that a search of the job may be in the ledger without an outcome.
	Unsettled bool

	next    []tasks.Step
	waiters []waiter
}

// View returns a job, or nil if Redis does not have it.
func (j *Jobs) View(ctx context.Context, id string) (*View, error) {
	views, err := j.views(ctx, []string{id})
	if err != nil || len(views) == 0 {
		return nil, err
	}
	return &views[0], nil
}

// Peek returns a job that has been submitted to this Redis, or nil. It is one cheap command, and leaves out the job's
// progress and what it waits for.
func (j *Jobs) Peek(ctx context.Context, id string) (*evidence.Job, error) {
	reply := j.redis.HMGet(ctx, jobKey(id), viewFields...)
	record := zip(viewFields, reply)
	if err := reply.Err(); err != nil || record["state"] == "" || record["recalled"] != "" {
		return nil, j.fault(err)
	}
	view, err := parseView(id, record, nil)
	return &view.Job, err
}

// views reads jobs in one round trip, leaving out those that Redis does not have.
func (j *Jobs) views(ctx context.Context, ids []string) ([]View, error) {
	ctx, cancel := j.briefly(ctx)
	defer cancel()
	pipe := j.redis.TxPipeline()
	records, steps := make([]*redis.SliceCmd, len(ids)), make([]*redis.MapStringStringCmd, len(ids))
	for i, id := range ids {
		records[i], steps[i] = pipe.HMGet(ctx, jobKey(id), viewFields...), pipe.HGetAll(ctx, stepsKey(id))
	}
	if err := exec(ctx, pipe); err != nil {
		return nil, j.fault(err)
	}
	var views []View
	for i, id := range ids {
		if record := zip(viewFields, records[i]); record["state"] != "" {
			view, err := parseView(id, record, steps[i].Val())
			if err != nil {
				view.Error = evidence.AsError(err) // One damaged job must not hide a list.
			}
			views = append(views, view)
		}
	}
	return views, j.explainWaits(ctx, views)
}

func parseView(id string, record, steps fields) (View, error) {
	submitted, _, _ := strings.Cut(record["entry"], ":")
	submittedAt, _ := strconv.ParseInt(submitted, 10, 64)
	v := View{Relisted: record["recalled"] != "", Job: evidence.Job{
		ID: id, State: evidence.JobState(record["state"]), Text: record["text"], Scope: record["scope"],
		SubmittedAt: evidence.At(time.UnixMilli(submittedAt)),
		UpdatedAt:   evidence.At(time.UnixMilli(max(record.number("updated"), steps.number("updated"), submittedAt))),
		Degraded:    record["degraded"] == "1", RetriedAs: record["retried_as"],
	}}
	if of := record["of"]; (evidence.Sequel{Of: of}).IsRecheck() {
		v.Rechecks = of
	} else {
		v.Extends = of
	}
	job, err := parseSnapshot(id, steps)
	if err != nil {
		return v, err
	}
	v.Unsettled = len(job.plan.Found) < len(job.plan.Counts) && (job.plan.Cleared || record.number("run") > 1)
	if v.Progress = planner.Progress(job.plan); v.State.Active() {
		job.run, v.next = int(record.number("run")), planner.Next(job.plan)
		v.waiters = waitersOf(job, v.next)
	}
	var cause stopCause
	err = errors.Join(decodeField(record["progress"], &v.Progress), decodeField(record["error"], &cause), decodeField(record["doubtful"], &v.Doubtful))
	if v.Error = cause.restored(); err != nil {
		return v, store.Damaged(jobKey(id), err)
	}
	return v, nil
}

func decodeField[T any](text string, into *T) error {
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), into)
}
