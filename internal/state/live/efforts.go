package live

import (
	"context"
	"strconv"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks"
)

// effortKinds names the field of the steps hash that has a finished page's time in milliseconds, by whether it was read.
var effortKinds = map[bool]string{true: "read", false: "unread"}

func effortsIn(steps fields) map[tasks.Step]planner.Effort {
	efforts := map[tasks.Step]planner.Effort{}
	for read, kind := range effortKinds {
		steps.each(kind, func(step, value string) {
			took, _ := strconv.Atoi(value)
			efforts[tasks.Step(step)] = planner.Effort{Read: read, Took: planner.Millis(took)}
		})
	}
	return efforts
}

// Replan returns what the planner knows now. It fails with ErrLeaseLost if Redis no longer has the job's steps.
func (l *Lease) Replan(ctx context.Context) (planner.State, error) {
	steps, err := l.jobs.redis.HGetAll(ctx, stepsKey(l.Job)).Result()
	if err != nil {
		return planner.State{}, l.jobs.fault(err)
	} else if steps["outline"] == "" {
		return planner.State{}, ErrLeaseLost
	}
	job, err := parseSnapshot(l.Job, steps)
	return job.plan, err
}
