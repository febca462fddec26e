package job

import (
	"context"
	"errors"
	"slices"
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

var viewFields = []string{"state", "entry", "updated", "scope", "text", "error", "doubtful", "progress", "degraded", "retried_as", "recalled"}

// view is a job as Redis has it.
type view struct {
	evidence.Job
	// recalled marks a record that was rebuilt from the store, and not submitted since.
	recalled bool
	next     []tasks.Step
}

// Job returns a job from Redis, or else from the store, or a CodeNotFound error.
func (b *Board) Job(ctx context.Context, id string) (*evidence.Job, error) {
	owned := b.owners.holds(id)
	views, err := b.views(ctx, []string{id})
	if err != nil {
		return nil, err
	}
	if len(views) == 0 || views[0].recalled {
		return b.Recall(ctx, id)
	}
	job := &views[0].Job
	if b.dir == nil || owned || job.State.Active() {
		return job, nil
	}
	// Another process on the same directory may have taken the job further than this one's Redis knows.
	recalled, err := b.Recall(ctx, id)
	if err != nil || recalled.State != job.State && !Interrupted(recalled) {
		return recalled, err
	}
	job.RetriedAs = recalled.RetriedAs
	return job, nil
}

// Live returns a job that has been submitted to this Redis, or nil. It is one cheap command, and leaves out Progress
// and WaitingFor.
func (b *Board) Live(ctx context.Context, id string) (*evidence.Job, error) {
	reply := b.redis.HMGet(ctx, jobKey(id), viewFields...)
	record := zip(viewFields, reply)
	if err := reply.Err(); err != nil || record["state"] == "" || record["recalled"] != "" {
		return nil, b.fault(err)
	}
	view, err := parseView(id, record, nil)
	return &view.Job, err
}

// views reads jobs in one round trip, leaving out those that Redis does not have.
func (b *Board) views(ctx context.Context, ids []string) ([]view, error) {
	pipe := b.redis.TxPipeline()
	records, steps := make([]*redis.SliceCmd, len(ids)), make([]*redis.MapStringStringCmd, len(ids))
	for i, id := range ids {
		records[i], steps[i] = pipe.HMGet(ctx, jobKey(id), viewFields...), pipe.HGetAll(ctx, stepsKey(id))
	}
	if err := exec(ctx, pipe); err != nil {
		return nil, b.fault(err)
	}
	var views []view
	for i, id := range ids {
		if record := zip(viewFields, records[i]); record["state"] != "" {
			view, err := parseView(id, record, steps[i].Val())
			if err != nil {
				view.Error = evidence.AsError(err) // One damaged job must not hide a list.
			}
			views = append(views, view)
		}
	}
	return views, b.explainWaits(ctx, views)
}

func parseView(id string, record, steps fields) (view, error) {
	submitted, _, _ := strings.Cut(record["entry"], ":")
	submittedAt, _ := strconv.ParseInt(submitted, 10, 64)
	v := view{recalled: record["recalled"] != "", Job: evidence.Job{
		ID: id, State: evidence.JobState(record["state"]), Text: record["text"], Scope: record["scope"],
		SubmittedAt: evidence.At(time.UnixMilli(submittedAt)),
		UpdatedAt:   evidence.At(time.UnixMilli(max(record.number("updated"), steps.number("updated"), submittedAt))),
		Degraded:    record["degraded"] == "1", RetriedAs: record["retried_as"],
	}}
	job, err := parseSnapshot(id, steps)
	if err != nil {
		return v, err
	}
	if v.Progress = planner.Progress(job.plan); v.State.Active() {
		v.next = planner.Next(job.plan)
	}
	err = errors.Join(decodeField(record["progress"], &v.Progress), decodeField(record["error"], &v.Error), decodeField(record["doubtful"], &v.Doubtful))
	if err != nil {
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

// explainWaits names, for each active job, a queue that it needs and no worker serves.
func (b *Board) explainWaits(ctx context.Context, views []view) error {
	if !slices.ContainsFunc(views, func(v view) bool { return len(v.next) > 0 }) {
		return nil
	}
	unserved, err := b.Unserved(ctx)
	for i := range views {
		if at := slices.IndexFunc(views[i].next, func(step tasks.Step) bool { return slices.Contains(unserved, step.Queue()) }); at >= 0 {
			views[i].WaitingFor = "a worker on the " + string(views[i].next[at].Queue()) + " queue"
		}
	}
	return err
}
