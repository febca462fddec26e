package live

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/store"
)

// letDraftsStand makes a job's plain reads its pages' results, since the last browser has gone or its queue is paused. A
// page that is being drawn is left to its worker.
func (j *Jobs) letDraftsStand(ctx context.Context, job snapshot) error {
	id, stood := job.id, false
	for page := range job.plan.Drafts {
		task := job.task(planner.RenderStep(page))
		if job.steps[holderField(task.Step)] != "" {
			continue
		}
		draft, err := j.redis.HGet(ctx, resultsKey(id), string(page)).Result()
		if errors.Is(err, redis.Nil) { // The job has ended since.
			return nil
		} else if err != nil {
			return j.fault(err)
		}
		read, err := decodeRead(draft)
		if err != nil {
			return store.Damaged(resultsKey(id), err)
		}
		read.Took = job.plan.Efforts[page].Took
		if err := (&Lease{Payload: task.Payload, jobs: j}).Finish(ctx, read); err != nil {
			return err
		}
		j.queues.Withdraw(task.Payload)
		stood = true
	}
	if stood { // What else is overdue is seen to on the next walk.
		return nil
	}
	return j.restore(ctx, job)
}
