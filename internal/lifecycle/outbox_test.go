package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks/evidence"
)

// outboxSince opens the outbox of a steady fleet that has had a webhook for some time.
func (f *fixture) outboxSince(ago time.Duration) *Outbox {
	f.t.Helper()
	require.NoError(f.t, f.archive.SavePosted(f.ctx, "fleet", time.Now().Add(-ago)))
	outbox, err := f.OpenOutbox(f.ctx, "worker")
	require.NoError(f.t, err)
	f.beating(10 * f.live.Lifetime)
	return outbox
}

// keep returns how many ends were put back, and how far behind the mark then is.
func (f *fixture) keep(outbox *Outbox) (int, time.Duration) {
	f.t.Helper()
	restored, err := outbox.Keep(f.ctx)
	require.NoError(f.t, err)
	marks, err := f.archive.Posted(f.ctx)
	require.NoError(f.t, err)
	return restored, time.Since(marks["fleet"]).Round(time.Minute)
}

func (f *fixture) cancelled(query string) string {
	f.t.Helper()
	id, _ := f.submit(query)
	_, err := f.Cancel(f.ctx, id)
	require.NoError(f.t, err)
	return id
}

func TestTheMarkPassesNoEndThatIsOwed(t *testing.T) {
	f := setup(t)
	outbox := f.outboxSince(10 * time.Hour)
	end := live.End{Job: "ref-0000000000000000", State: evidence.JobFailed, At: time.Now().Add(-time.Hour).UnixMilli()}
	_, err := f.live.Repost(f.ctx, &evidence.Job{ID: end.Job, State: end.State, UpdatedAt: evidence.At(time.UnixMilli(end.At))})
	require.NoError(t, err)
	behind := func() time.Duration {
		_, behind := f.keep(outbox)
		return behind
	}
	assert.Equal(t, 10*time.Hour, behind(), "not before this Redis has been searched for losses")
	assert.Equal(t, time.Hour+markLag, behind())

	found, err := outbox.Visit(f.ctx, nil, 5)
	require.NoError(t, err)
	require.Equal(t, []live.End{end}, found.Taken)
	other, err := f.live.VisitOutbox(f.ctx, live.Visit{Worker: "other", Room: 5})
	require.NoError(t, err)
	assert.Empty(t, other.Taken)
	assert.False(t, other.Keeper)
	assert.Equal(t, time.Hour+markLag, behind(), "taken is not settled")

	_, err = outbox.Visit(f.ctx, map[live.End]time.Duration{end: live.Settled}, 0)
	require.NoError(t, err)
	assert.Equal(t, markLag, behind())
}

func TestOnlyTheEndsThatRedisLacksArePutBack(t *testing.T) {
	f := setup(t)
	missed := f.cancelled("while the webhook was off")
	outbox := f.outboxSince(time.Hour)
	posted := f.cancelled("while it was on")
	f.submit("running")
	restored, _ := f.keep(outbox)
	assert.Equal(t, 1, restored)
	found, err := outbox.Visit(f.ctx, nil, 5)
	require.NoError(t, err)
	require.Len(t, found.Taken, 2)
	assert.ElementsMatch(t, []string{missed, posted}, []string{found.Taken[0].Job, found.Taken[1].Job})

	// A rollback that only a heartbeat notices.
	heart := f.live.NewHeart()
	for range 2 {
		require.NoError(t, f.redis.Del(f.ctx, "refleet:workers", "refleet:outbox", "refleet:outbox-ends", jobKey(posted)).Err())
		_, err = heart.Beat(f.ctx, live.Worker{ID: "worker"})
		require.NoError(t, err)
	}
	restored, behind := f.keep(outbox)
	assert.Equal(t, []any{0, time.Hour}, []any{restored, behind}, "Redis is not yet steady")
	f.beating(10 * f.live.Lifetime)
	restored, _ = f.keep(outbox)
	assert.Equal(t, 1, restored)
}

func TestCancellingAJobThatRedisHasLostIsPosted(t *testing.T) {
	f := setup(t)
	outbox := f.outboxSince(0)
	id, _ := f.submit("lost")
	require.NoError(t, f.live.Drop(f.ctx, id))
	_, err := f.Cancel(f.ctx, id)
	require.NoError(t, err)
	found, err := outbox.Visit(f.ctx, nil, 5)
	require.NoError(t, err)
	require.Len(t, found.Taken, 1)
	assert.Equal(t, evidence.JobCancelled, found.Taken[0].State)
}

// A short run ends before it could look twice, and the next one would post all over again what it has posted.
func TestNoJobOfTheLivingKeepsTheDebtsOfTheDeadOpen(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		age         time.Duration
		locked, own bool
		marksLeft   int
	}{
		"a new job on its way to the queue":        {},
		"an old job that this process is resuming": {age: time.Minute, locked: true, own: true},
		"an old job that another process runs":     {age: time.Minute, locked: true},
		"an old job that nobody runs yet":          {age: time.Minute, marksLeft: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, ctx, missed, other := inFolder(t), t.Context(), nth(0), nth(1)
			s.live.Lifetime, missed.SubmittedAt = time.Hour, evidence.At(time.Now().Add(-time.Minute))
			require.NoError(t, s.collect(missed, false))
			require.NoError(t, s.archive.SavePosted(ctx, "dead", time.Now().Add(-time.Hour)))
			outbox, err := s.OpenOutbox(ctx, "living")
			require.NoError(t, err)

			other.SubmittedAt = evidence.At(time.Now().Add(-c.age))
			require.NoError(t, errorOf(s.archive.SaveSubmission(ctx, other.Request.ID(), other)))
			if here, _ := s.runner.(*folder); c.locked { // This process's Redis has not heard of it.
				unlock, err := here.dir.Lock(ctx, other.Request.ID())
				require.NoError(t, err)
				defer unlock()
				if c.own {
					here.held.Store(other.Request.ID(), time.Now())
				}
			}
			require.NoError(t, errorOf(outbox.Keep(ctx)))
			found, err := outbox.Visit(ctx, nil, 5)
			require.NoError(t, err)
			require.Len(t, found.Taken, 1)
			assert.Equal(t, missed.Request.ID(), found.Taken[0].Job)

			require.NoError(t, errorOf(outbox.Visit(ctx, map[live.End]time.Duration{found.Taken[0]: live.Settled}, 0)))
			require.NoError(t, outbox.Close(ctx))
			marks, err := s.archive.Posted(ctx)
			require.NoError(t, err)
			assert.Len(t, marks, c.marksLeft)
		})
	}
}
