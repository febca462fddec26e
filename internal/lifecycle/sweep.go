package lifecycle

import (
	"context"
	"errors"
	"time"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// One sweep does no more than this, however long the backlog.
const (
	deadPerSweep    = 2000
	walkedPerSweep  = 20
	expiredPerSweep = 500
)

// Sweeper finds the work that asynq would be slow to recover, or never would. Any number may run at once without harm;
// the fleet elects one to save the effort.
type Sweeper struct {
	jobs *Jobs
	// activeSince is when each active task was first seen, or zero once it has been looked into.
	activeSince map[tasks.Payload]time.Time
	// walked is the last position visited, by state.
	walked map[evidence.JobState]string
}

// NewSweeper returns a sweeper that has seen nothing yet.
func (j *Jobs) NewSweeper() *Sweeper {
	return &Sweeper{jobs: j, walked: map[evidence.JobState]string{}}
}

// Sweep does one round, and returns how many steps it took from dead workers.
func (s *Sweeper) Sweep(ctx context.Context) (redone int, err error) {
	now, err := s.jobs.live.Now(ctx)
	if err != nil {
		return 0, err
	}
	dead, err := s.jobs.live.RunOut(ctx, now, deadPerSweep)
	for _, token := range dead {
		ok, err := s.redoDead(ctx, token)
		if err != nil {
			return redone, err
		}
		if ok {
			redone++
		}
	}
	return redone, errors.Join(err, s.redoUntaken(ctx, now),
		s.walk(ctx, evidence.JobRunning, now), s.walk(ctx, evidence.JobQueued, now), s.jobs.live.Expire(ctx, now, expiredPerSweep))
}

// redoDead takes a step from a lease that has run out. The lease goes last, so a sweeper that dies on the way leaves it
// for the next.
func (s *Sweeper) redoDead(ctx context.Context, token string) (redone bool, err error) {
	answer, err := s.jobs.live.RedoDead(ctx, token)
	if answer == live.Lethal {
		id, step := live.ParseToken(token)
		cause := evidence.Errorf(evidence.CodeInternal, "%d workers died while running the step %s, so it was given up", live.MaxDeaths, step)
		err = s.jobs.end(ctx, ending{job: stoppedBy(id, cause), token: token})
	}
	if answer == live.TooSoon || err != nil && !store.Unreadable(err) {
		return false, err
	}
	return answer == live.Redone, s.jobs.live.Discard(ctx, token)
}

// redoUntaken looks once into each task that has been active for a while. Its worker may have died before it leased
// the step, or the reply that carried the task may have been lost.
func (s *Sweeper) redoUntaken(ctx context.Context, now time.Time) error {
	active, err := s.jobs.state.Queues.Active(ctx)
	if err != nil {
		return err
	}
	previous := s.activeSince
	s.activeSince = make(map[tasks.Payload]time.Time, len(active))
	for _, task := range active {
		since, seen := previous[task]
		if !seen {
			since = now
		}
		if !since.IsZero() && now.Sub(since) >= s.jobs.live.Lifetime/4 && err == nil {
			if err = s.jobs.live.RedoUntaken(ctx, task); err == nil || store.Unreadable(err) {
				since, err = time.Time{}, nil
			}
		}
		s.activeSince[task] = since
	}
	return err
}

// walk advances the next few jobs in a state, which brings back a task that was deleted, archived or never queued.
func (s *Sweeper) walk(ctx context.Context, state evidence.JobState, now time.Time) (err error) {
	s.walked[state], err = s.jobs.live.RestoreIdle(ctx, state, s.walked[state], walkedPerSweep, now.Add(-s.jobs.live.Lifetime/4))
	return err
}
