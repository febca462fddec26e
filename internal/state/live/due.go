package live

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

var overdueScript = script("job", "browser", "overdue")

// silentWorkerStays is how long a silent worker stays on the fleet's list.
const silentWorkerStays = time.Hour

// Now returns Redis's time, by which leases run out.
func (j *Jobs) Now(ctx context.Context) (time.Time, error) {
	now, err := j.redis.Time(ctx).Result()
	return now, j.fault(err)
}

// RunOut returns the tokens of up to limit leases that have run out.
func (j *Jobs) RunOut(ctx context.Context, now time.Time, limit int64) ([]string, error) {
	return j.due(ctx, leasesKey, now, limit)
}

// Discard removes a lease that has run out and been dealt with.
func (j *Jobs) Discard(ctx context.Context, token string) error {
	return j.fault(j.redis.ZRem(ctx, leasesKey, token).Err())
}

// RestoreIdle looks at up to limit jobs in a state, from after a Position, and advances those in which nothing has
// happened since the given time. It returns where to go on from, which is empty after the last job.
func (j *Jobs) RestoreIdle(ctx context.Context, state evidence.JobState, after string, limit int, since time.Time) (next string, err error) {
	positions, err := j.redis.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: stateIndex(state), ByLex: true, Start: "(" + after, Stop: "+", Count: int64(limit),
	}).Result()
	if err != nil {
		return after, j.fault(err)
	}
	if len(positions) == limit {
		next = positions[limit-1]
	}
	for _, id := range IDs(positions) {
		if err := j.restoreIfIdle(ctx, id, since); err != nil && !store.Unreadable(err) {
			return next, err
		}
	}
	return next, nil
}

func (j *Jobs) restoreIfIdle(ctx context.Context, id string, since time.Time) error {
	reply, err := j.run(ctx, overdueScript, id, strconv.FormatInt(since.UnixMilli(), 10))
	browserless := reply["answer"] == "browserless"
	if !browserless && reply["answer"] != "overdue" {
		return err
	}
	switch job, err := parseSnapshot(id, reply); {
	case err != nil:
		return err
	case browserless:
		return j.letDraftsStand(ctx, job)
	default:
		return j.restore(ctx, job)
	}
}

// Expire removes up to limit jobs whose Retention is over, and as many workers that have long been silent.
func (j *Jobs) Expire(ctx context.Context, now time.Time, limit int64) error {
	ids, err := j.due(ctx, expiringKey, now, limit)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := j.run(ctx, expireScript, id); err != nil && !store.Unreadable(err) {
			return err
		}
	}
	gone, err := j.due(ctx, workersKey, now.Add(-silentWorkerStays), limit)
	if len(gone) == 0 {
		return err
	}
	return j.Leave(ctx, gone...)
}

func (j *Jobs) due(ctx context.Context, key string, at time.Time, limit int64) ([]string, error) {
	members, err := j.redis.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: key, ByScore: true, Start: "-inf", Stop: strconv.FormatInt(at.UnixMilli(), 10), Count: limit,
	}).Result()
	return members, j.fault(err)
}
