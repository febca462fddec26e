package lifecycle

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// crowded lists a great many more requests, which are gone by the time that they are read.
type crowded struct{ store.Store }

func (c crowded) List(ctx context.Context, folder string) iter.Seq2[store.Listed, error] {
	return func(yield func(store.Listed, error) bool) {
		for i := 0; folder == "requests" && i < 25_000; i++ {
			if !yield(store.Listed{Name: fmt.Sprint("crowd", i)}, nil) {
				return
			}
		}
		c.Store.List(ctx, folder)(yield)
	}
}

func (c crowded) Get(ctx context.Context, key string) ([]byte, error) {
	if strings.HasPrefix(key, "requests/crowd") {
		return nil, store.ErrNotFound
	}
	return c.Store.Get(ctx, key)
}

func TestForgettingByIDDeletesReceiptsInAStoreOfAnySize(t *testing.T) {
	t.Parallel()
	s := inFolder(t)
	s.fill(2)
	s.state.Store = crowded{s.state.Store}
	erasure, err := s.Forget(t.Context(), []string{nth(0).Request.ID()}, false)
	require.NoError(t, err)
	assert.Equal(t, &evidence.ErasedReceipts{Deleted: 2}, erasure.Receipts)
}

// forgetting returns a Submit's prepare, which has another process forget a plan just before the request is stored.
func (s *stock) forgetting(plan string) func(context.Context) error {
	return func(ctx context.Context) error { return errorOf(s.anotherProcess().Forget(ctx, []string{plan}, false)) }
}

// retryOf returns the nth request as a host would send it to retry a plan.
func retryOf(plan string, n int) *archive.Submission {
	retry := &archive.Submission{Request: nth(n).Request}
	retry.Request.Plan.RetryOf = plan
	return retry
}

func TestACopyOfAPlanThatIsForgottenMeanwhileIsNotKept(t *testing.T) {
	t.Parallel()
	s, ctx := inFolder(t), t.Context()
	s.fill(2)
	followUp, retry := nth(10), nth(1)
	followUp.Request.Plan.Extends, retry.Request.Plan.RetryOf = nth(0).Request.ID(), nth(1).Request.ID()
	for plan, copied := range map[string]*archive.Submission{nth(0).Request.ID(): followUp, nth(1).Request.ID(): retry} {
		assert.True(t, isForgotten(errorOf(s.Submit(ctx, copied, s.forgetting(plan)))))
		assert.True(t, isForgotten(errorOf(s.archive.Submission(ctx, copied.Request.ID()))))
	}
}

func TestAFollowUpCannotBeStoredOnceItsPlanIsForgotten(t *testing.T) {
	t.Parallel()
	s, ctx, followUp := inFolder(t), t.Context(), nth(10)
	s.fill(1)
	followUp.Request.Plan.Extends = nth(0).Request.ID()
	require.NoError(t, s.inherit(ctx, followUp))
	require.NoError(t, s.forgetting(nth(0).Request.ID())(ctx))
	assert.True(t, isForgotten(errorOf(s.archive.SaveSubmission(ctx, followUp.Request.ID(), followUp))), "its host may die right after")
}

func TestARetryOfAPlanThatIsBeingErasedWaitsAndThenStartsAfresh(t *testing.T) {
	t.Parallel()
	s, ctx, plan := inFolder(t), t.Context(), nth(0).Request.ID()
	s.fill(1)
	e := s.newErasure(false)
	_, err := s.Submit(ctx, retryOf(plan, 10), func(ctx context.Context) error { return e.halt(ctx, plan) })
	assert.ErrorContains(t, err, "still being erased", "though it was whole at the first look")
	assert.ErrorContains(t, errorOf(s.Submit(ctx, retryOf(plan, 0), nil)), "still being erased")

	require.NoError(t, e.eraseHalted(ctx))
	accepted, err := s.Submit(ctx, retryOf(plan, 0), nil)
	require.NoError(t, err)
	free, err := s.free(ctx, accepted.Submission)
	require.NoError(t, err)
	assert.Equal(t, []bool{false, false}, free)
}

func TestAPlanWithNewerEvidenceHoldsUpNoOtherOfItsScope(t *testing.T) {
	t.Parallel()
	s, ctx, newer := inFolder(t), t.Context(), nth(10).Request.ID()
	s.fill(21)
	require.NoError(t, s.writer.Put(ctx, "evidence/"+newer, store.Object{Data: []byte(`{"format":9}`)}))
	erasure, err := s.ForgetScope(ctx, "scope 0", false)
	require.ErrorContains(t, err, newer)
	assert.Len(t, evidence.OrZero(erasure).Plans, 2)
	for _, n := range []int{0, 20} {
		assert.True(t, isForgotten(errorOf(s.archive.Submission(ctx, nth(n).Request.ID()))))
	}
}

func TestAReceiptThatLandsDuringAForgetThatIsKilledIsFoundByTheNext(t *testing.T) {
	f := setup(t)
	f.archive.NamingTime = 0
	for i, again := range []func(id, scope string) error{
		func(id, _ string) error { return errorOf(f.Forget(f.ctx, []string{id}, false)) },
		func(_, scope string) error { return errorOf(f.ForgetScope(f.ctx, scope, false)) },
	} {
		scope, killed := fmt.Sprint("scope ", i), f.newErasure(false)
		_, outcome := f.scoped(scope)
		require.NoError(t, killed.halt(f.ctx, outcome.Plan))
		require.NoError(t, f.ledger.Settle(f.ctx, outcome))
		require.NoError(t, killed.eraseHalted(f.ctx))
		require.NoError(t, again(outcome.Plan, scope))
		f.assertErased(outcome.Plan, i+1)
	}
}

func TestAJobSeesWhatItsRetrysRetryBoughtThoughTheOneBetweenIsForgotten(t *testing.T) {
	t.Parallel()
	s, ctx, job := inFolder(t), t.Context(), nth(0)
	between := retryOf(job.Request.ID(), 10)
	last := retryOf(between.Request.ID(), 0)
	last.SubmittedAt, between.SubmittedAt = job.SubmittedAt, job.SubmittedAt
	for _, unsent := range []*archive.Submission{job, between} {
		require.NoError(t, errorOf(s.archive.SaveSubmission(ctx, unsent.Request.ID(), unsent)))
	}
	require.NoError(t, s.collect(last, false))
	require.NoError(t, s.ledger.Link(ctx, job.Request.ID(), between.Request.ID()))
	require.NoError(t, s.ledger.Link(ctx, between.Request.ID(), last.Request.ID()))
	require.NoError(t, s.forgetting(between.Request.ID())(ctx))

	free, err := s.free(ctx, job)
	require.NoError(t, err)
	assert.Equal(t, []bool{true, true}, free)
}

// panicking fails as a fault of the program would.
type panicking struct{ store.Store }

func (panicking) List(context.Context, string) iter.Seq2[store.Listed, error] { panic("a fault") }

func TestAPanicInDisownCanBeRecoveredFrom(t *testing.T) {
	t.Parallel()
	s, ctx, refs := inFolder(t), t.Context(), []string{"sha256:" + strings.Repeat("a", 64)}
	records := s.state.Store
	s.state.Store = panicking{records}
	assert.Panics(t, func() { _ = s.Disown(ctx, nth(0).Request.ID(), refs) })

	s.state.Store = records
	require.NoError(t, records.Put(ctx, "blobs/"+strings.Repeat("a", 64), store.Object{}))
	require.NoError(t, s.Disown(ctx, nth(0).Request.ID(), refs))
	assert.ErrorIs(t, errorOf(records.Get(ctx, "blobs/"+strings.Repeat("a", 64))), store.ErrNotFound)
}

// afterGet calls then after each read of a key.
type afterGet struct {
	store.Store
	key  string
	then func()
}

func (a afterGet) Get(ctx context.Context, key string) ([]byte, error) {
	if key == a.key {
		defer a.then()
	}
	return a.Store.Get(ctx, key)
}

func TestASnippetThatIsStoredWhileTheIDsAreCheckedIsErasedToo(t *testing.T) {
	t.Parallel()
	s, ctx, id := inFolder(t), t.Context(), nth(0).Request.ID()
	require.NoError(t, errorOf(s.archive.SaveSubmission(ctx, id, nth(0))))
	snippet, err := planner.SetText(&evidence.Page{}, "A speaker")
	require.NoError(t, err)
	s.ledger = ledger.New(afterGet{s.state.Store, "ledger/outcomes/" + id + ".s1", sync.OnceFunc(func() {
		search := evidence.Search{ID: "s1", Request: []byte("{}"), Status: evidence.SearchCompleted, Results: []evidence.Result{{Snippet: "A speaker"}}}
		assert.NoError(t, ledger.New(s.writer).Settle(ctx, &ledger.Entry{Plan: id, Search: planner.Search{Search: search}}))
		assert.NoError(t, s.archive.SaveBlob(ctx, snippet, store.JSON))
	})})
	erasure, err := s.Forget(ctx, []string{id}, false)
	require.NoError(t, err)
	assert.Equal(t, &evidence.ErasedReceipts{Deleted: 1}, erasure.Receipts)
}
