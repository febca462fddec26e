package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

func assertRefusedAlike(t *testing.T, j *Jobs, retry *archive.Submission, want evidence.Code) {
	t.Helper()
	_, priced := j.RetryCost(t.Context(), retry)
	_, submitted := j.Submit(t.Context(), retry, nil)
	require.Equal(t, want, evidence.CodeOf(submitted))
	assert.EqualError(t, priced, submitted.Error())
}

func TestARetryThatCannotRunHereHasNoCost(t *testing.T) {
	t.Parallel()
	s, demo := inFolder(t), nth(0)
	demo.Request.Scope = evidence.DemoScope
	require.NoError(t, s.collect(demo, false))
	retry := retryOf(demo.Request.ID(), 0)
	retry.Request.Scope = evidence.DemoScope
	assertRefusedAlike(t, s.Jobs, retry, evidence.CodeValidation)
}

func TestARetryThatIsItselfInDoubtHasNoCost(t *testing.T) {
	f := setup(t)
	first, _ := f.submitted(nth(0).Request)
	require.NoError(t, f.cancel(f.ctx, first))
	id, retry := f.submitted(retryOf(first, 0).Request)
	sender := f.take(f.task(id))
	search := f.send(sender, retry, 2*f.live.Lifetime)
	require.NoError(t, f.Stop(f.ctx, sender, Survey{}.Doubt(), evidence.DoubtfulSearch{ID: search.ID, Request: search.Request}))
	f.beating(2 * f.live.Lifetime)
	f.die(sender, time.Second)
	assertRefusedAlike(t, f.Jobs, retry, evidence.CodeReconciliationRequired)
}
