package live

import (
	"context"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// barredFor is how long Redis itself refuses a forgotten job. That stops a submission or a task which was under
	// way; the store stops all later ones.
	barredFor = time.Hour
	// keysPerScan is how many keys one step of a walk over Redis looks at.
	keysPerScan = 1000
)

var forgetScript = script("job", "forget")

// Forget removes a job in any state, and wakes its waiters. Its handlers' results are dropped, and its tasks are stale.
func (j *Jobs) Forget(ctx context.Context, id string) error {
	_, err := j.run(ctx, forgetScript, id, millis(barredFor))
	return err
}

// Among returns those of the ids that Redis has a job for.
func (j *Jobs) Among(ctx context.Context, ids []string) (present []string, err error) {
	pipe, found := j.redis.Pipeline(), make([]*redis.IntCmd, len(ids))
	for i, id := range ids {
		found[i] = pipe.Exists(ctx, jobKey(id))
	}
	err = exec(ctx, pipe)
	for i, id := range ids {
		if found[i].Val() == 1 {
			present = append(present, id)
		}
	}
	return present, j.fault(err)
}

// EachUnfinished visits, piece by piece, the work of every job that has no evidence yet, running or stopped: the
// checkpoint, and each step's result or memo. These name blobs that no record in the store does.
func (j *Jobs) EachUnfinished(ctx context.Context, visit func(id, work string)) error {
	// A job has steps until it is collected.
	for cursor := uint64(0); ; {
		keys, next, err := j.redis.Scan(ctx, cursor, stepsKey("*"), keysPerScan).Result()
		for _, key := range keys {
			if err == nil {
				err = j.visitWork(ctx, strings.TrimPrefix(key, stepsKey("")), visit)
			}
		}
		if cursor = next; err != nil || cursor == 0 {
			return j.fault(err)
		}
	}
}

func (j *Jobs) visitWork(ctx context.Context, id string, visit func(id, work string)) error {
	pipe := j.redis.TxPipeline()
	saved, steps, results := pipe.Get(ctx, checkpointKey(id)), pipe.HVals(ctx, stepsKey(id)), pipe.HVals(ctx, resultsKey(id))
	err := exec(ctx, pipe)
	for _, work := range append(append(steps.Val(), results.Val()...), saved.Val()) {
		visit(id, work)
	}
	return err
}
