package job

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var (
	overdueScript = script("job", "overdue")
	expireScript  = script("job", "expire")
)

const (
	leasesKey   = "refleet:leases"
	expiringKey = "refleet:expiring"
	// One sweep does no more than this, however long the backlog.
	deadPerSweep    = 2000
	walkedPerSweep  = 20
	expiredPerSweep = 500
	// forgetWorkerAfter is how long a silent worker stays on the fleet's list.
	forgetWorkerAfter = time.Hour
)

// Sweeper finds the work that asynq would be slow to recover, or never would. Any number may run at once without harm;
// the fleet elects one to save the effort.
type Sweeper struct {
	board *Board
	// takenSince is when each active task was first seen, or zero once it has been looked into.
	takenSince map[tasks.Payload]time.Time
	// walked is the last index entry visited, by state.
	walked map[evidence.JobState]string
}

// NewSweeper returns a sweeper that has seen nothing yet.
func (b *Board) NewSweeper() *Sweeper {
	return &Sweeper{board: b, walked: map[evidence.JobState]string{}}
}

// Sweep does one round, and returns how many steps it took from dead workers.
func (s *Sweeper) Sweep(ctx context.Context) (redone int, err error) {
	now, err := s.board.redis.Time(ctx).Result()
	if err != nil {
		return 0, s.board.fault(err)
	}
	dead, err := s.due(ctx, leasesKey, now, deadPerSweep)
	for _, token := range dead {
		ok, err := s.board.redoDead(ctx, token)
		if err != nil {
			return redone, err
		}
		if ok {
			redone++
		}
	}
	return redone, errors.Join(err, s.redoUnclaimed(ctx, now),
		s.walk(ctx, evidence.JobRunning, now), s.walk(ctx, evidence.JobQueued, now), s.expire(ctx, now))
}

func (s *Sweeper) due(ctx context.Context, key string, at time.Time, limit int64) ([]string, error) {
	members, err := s.board.redis.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: key, ByScore: true, Start: "-inf", Stop: strconv.FormatInt(at.UnixMilli(), 10), Count: limit,
	}).Result()
	return members, s.board.fault(err)
}

// redoUnclaimed looks once into each task that has been active for a while. Its worker may have died between taking
// it and claiming it, or the reply that carried it may have been lost.
func (s *Sweeper) redoUnclaimed(ctx context.Context, now time.Time) error {
	active, err := s.board.queues.Active(ctx)
	if err != nil {
		return err
	}
	previous := s.takenSince
	s.takenSince = make(map[tasks.Payload]time.Time, len(active))
	for _, task := range active {
		since, seen := previous[task]
		if !seen {
			since = now
		}
		if !since.IsZero() && now.Sub(since) >= s.board.Lifetime/2 && err == nil {
			if err = s.board.redoUnclaimed(ctx, task); err == nil || unreadable(err) {
				since, err = time.Time{}, nil
			}
		}
		s.takenSince[task] = since
	}
	return err
}

// walk advances the next few jobs in a state, which brings back a task that was deleted, archived or never queued.
func (s *Sweeper) walk(ctx context.Context, state evidence.JobState, now time.Time) error {
	b := s.board
	entries, err := b.redis.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: stateIndex(state), ByLex: true, Start: "(" + s.walked[state], Stop: "+", Count: walkedPerSweep,
	}).Result()
	if err != nil {
		return b.fault(err)
	}
	if s.walked[state] = ""; len(entries) == walkedPerSweep {
		s.walked[state] = entries[len(entries)-1]
	}
	for _, id := range idsOf(entries) {
		reply, err := b.run(ctx, overdueScript, id, strconv.FormatInt(now.Add(-b.Lifetime/4).UnixMilli(), 10))
		if err == nil && reply["verdict"] == "overdue" {
			err = b.restore(ctx, id, reply)
		}
		if err != nil && !unreadable(err) {
			return err
		}
	}
	return nil
}

func (s *Sweeper) expire(ctx context.Context, now time.Time) error {
	ids, err := s.due(ctx, expiringKey, now, expiredPerSweep)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := s.board.run(ctx, expireScript, id); err != nil && !unreadable(err) {
			return err
		}
	}
	gone, err := s.due(ctx, workersKey, now.Add(-forgetWorkerAfter), expiredPerSweep)
	if len(gone) == 0 {
		return err
	}
	return s.board.Leave(ctx, gone...)
}
