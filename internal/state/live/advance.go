package live

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// snapshot is a job as one atomic read saw it.
type snapshot struct {
	id    string
	state evidence.JobState
	plan  planner.State
	steps fields
}

func parseSnapshot(id string, steps fields) (snapshot, error) {
	s := snapshot{id: id, state: evidence.JobState(steps["state"]), steps: steps}
	s.plan = planner.State{Cleared: steps["cleared"] != "", Found: map[string][]string{}, Done: map[tasks.Step]bool{}}
	var err error
	if s.state.Active() || steps["outline"] != "" {
		err = json.Unmarshal([]byte(steps["outline"]), &s.plan.Outline)
	}
	steps.each("found", func(search, value string) {
		var keys []string
		err = errors.Join(err, json.Unmarshal([]byte(value), &keys))
		s.plan.Found[search] = keys
	})
	steps.each("done", func(step, value string) { s.plan.Done[tasks.Step(step)] = value == "1" })
	if err != nil {
		return s, store.Damaged(stepsKey(id), err)
	}
	return s, nil
}

// advance gives enqueue each step that can start and has no lease, leaving out those known to have a task, and returns
// all that can start. It is the only way that a step is ever queued: submitting, finishing, resuming and sweeping all
// end here, so there is no second recovery path.
func advance(ctx context.Context, job snapshot, queued []tasks.Step, enqueue func(context.Context, tasks.Payload) error) ([]tasks.Step, error) {
	if !job.state.Active() {
		return queued, nil
	}
	ready := planner.Next(job.plan)
	for _, step := range ready {
		if slices.Contains(queued, step) || job.steps[holderField(step)] != "" {
			continue
		}
		attempt := job.steps.number("attempt:" + string(step))
		if err := enqueue(ctx, tasks.Payload{Job: job.id, Run: int(job.steps.number("run")), Step: step, Attempt: int(attempt)}); err != nil {
			return queued, err
		}
	}
	return ready, nil
}
