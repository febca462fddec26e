package job

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

func TestAStepHasOneClaimAndOnlyItsHolderMarks(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	task := f.task(id)
	first := f.claim(task)
	require.NotNil(t, first)
	assert.Nil(t, f.claim(task), "a second run of the task")
	again, err := f.Claim(f.ctx, task, first.Token)
	require.NoError(t, err)
	assert.NotNil(t, again, "asking again after a lost reply")

	require.NoError(t, first.HandBack(f.ctx))
	assert.Nil(t, f.claim(task), "the earlier attempt's task")
	second := f.claim(f.task(id))
	assert.ErrorIs(t, first.Mark(f.ctx), ErrClaimLost)
	assert.NoError(t, second.Mark(f.ctx))
}

func TestAnEarlierRunCannotChangeAResumedJob(t *testing.T) {
	f := setup(t)
	id, _ := f.submit("one")
	old := f.claim(f.task(id))
	require.NoError(t, f.Cancel(f.ctx, id))
	f.submit("one")

	assert.Nil(t, f.claim(old.Payload))
	assert.ErrorIs(t, old.Mark(f.ctx), ErrClaimLost)
	require.NoError(t, old.Stop(f.ctx, evidence.Errorf(evidence.CodeHost, "late")))
	assert.Equal(t, evidence.JobQueued, f.job(id).State)
}

func TestAJobOfANewerFormatIsLeftAlone(t *testing.T) {
	f := setup(t)
	id, submission := f.submit("newer")
	other, _ := f.submit("other")
	claim := f.claim(f.task(id))
	require.NoError(t, f.redis.HSet(f.ctx, jobKey(id), "format", store.Format+1).Err())
	record, steps := f.redis.HGetAll(f.ctx, jobKey(id)).Val(), f.redis.HGetAll(f.ctx, stepsKey(id)).Val()

	_, err := f.Claim(f.ctx, claim.Payload, "token")
	assert.ErrorIs(t, err, store.ErrNewerFormat)
	_, err = f.Submit(f.ctx, id, submission, Again)
	assert.ErrorIs(t, err, store.ErrNewerFormat)
	assert.ErrorIs(t, f.Cancel(f.ctx, id), store.ErrNewerFormat)
	assert.ErrorIs(t, claim.Mark(f.ctx), ErrClaimLost)
	f.die(claim, time.Minute)
	f.die(f.claim(f.task(other)), time.Second)
	f.beating(2 * f.Lifetime)
	assert.Equal(t, 1, f.sweep(), "the sweeper goes on to the other job")

	assert.Equal(t, record, f.redis.HGetAll(f.ctx, jobKey(id)).Val())
	assert.Equal(t, steps, f.redis.HGetAll(f.ctx, stepsKey(id)).Val())
}
