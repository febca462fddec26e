package lifecycle

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

func (s *stock) assertLists(filter evidence.JobFilter, want ...string) {
	s.tb.Helper()
	filter.Limit = 3
	texts, _ := s.texts(filter)
	assert.Equal(s.tb, want, texts, "%+v", filter)
}

func TestAFoldersListFollowsItsRequestsWhateverItsIndexSays(t *testing.T) {
	t.Parallel()
	s, ctx := inFolder(t), t.Context()
	s.fill(12)
	var processes sync.WaitGroup
	for range 3 {
		other := s.anotherProcess()
		processes.Go(func() { other.assertLists(evidence.JobFilter{}, "job 11", "job 10", "job 9") })
	}
	processes.Wait()

	// A writer that keeps no index adds a degraded job, and one that it leaves unfinished.
	require.NoError(t, s.collect(nth(21), true))
	require.NoError(t, errorOf(s.archive.SaveSubmission(ctx, nth(22).Request.ID(), nth(22))))
	require.NoError(t, errorOf(s.anotherProcess().Forget(ctx, []string{nth(10).Request.ID()}, false)))
	require.NoError(t, os.Remove(filepath.Join(s.config.Dir, "requests", nth(9).Request.ID())))
	require.NoError(t, os.Mkdir(filepath.Join(s.config.Dir, "requests", "a folder"), 0o700))
	index := filepath.Join(s.config.Dir, "index", "jobs")
	for _, then := range []func() error{
		func() error { return os.Truncate(index, 300) },
		func() error { return os.WriteFile(index, make([]byte, 300), 0o600) },
		func() error { return os.Remove(index) },
		func() error { return nil },
	} {
		texts, next := s.texts(evidence.JobFilter{Limit: 2})
		assert.Equal(t, []string{"job 22", "job 21"}, texts)
		s.assertLists(evidence.JobFilter{Cursor: next}, "job 11", "job 8", "job 7")
		s.assertLists(evidence.JobFilter{Scope: "scope 1"}, "job 21", "job 11", "job 1")
		s.assertLists(evidence.JobFilter{Since: nth(21).SubmittedAt.Time}, "job 22", "job 21")
		s.assertLists(evidence.JobFilter{State: evidence.JobCollected}, "job 21", "job 11", "job 8")
		s.assertLists(evidence.JobFilter{State: evidence.JobFailed}, "job 22")
		s.assertLists(evidence.JobFilter{Degraded: true}, "job 21")
		require.NoError(t, then())
	}
}

func TestAFoldersListOpensOnlyTheJobsThatItShows(t *testing.T) {
	t.Parallel()
	s, ctx := inFolder(t), t.Context()
	s.fill(5)
	s.assertLists(evidence.JobFilter{Degraded: true}) // That has seen them all.
	ran := s.anotherProcess()
	require.NoError(t, errorOf(ran.Submit(ctx, nth(5), nil)))
	ran.Close()
	for _, n := range []int{0, 5} { // Reading these now fails.
		request := filepath.Join(s.config.Dir, "requests", nth(n).Request.ID())
		require.NoError(t, os.Remove(request))
		require.NoError(t, os.Symlink(request, request))
	}
	s.assertLists(evidence.JobFilter{Scope: "scope 3"}, "job 3")
	s.assertLists(evidence.JobFilter{Degraded: true})
	texts, _ := s.texts(evidence.JobFilter{State: evidence.JobCollected, Limit: 2})
	assert.Equal(t, []string{"job 4", "job 3"}, texts)
}

func TestAJobThatIsCollectedAgainAsDegradedIsListedSo(t *testing.T) {
	t.Parallel()
	s := inFolder(t)
	s.fill(1)
	s.assertLists(evidence.JobFilter{Degraded: true})
	require.NoError(t, s.collect(nth(0), true))
	s.assertLists(evidence.JobFilter{Degraded: true}, "job 0")
}

// listings counts the passes over a folder.
type listings struct {
	store.Store
	count *atomic.Int64
}

func (l listings) List(ctx context.Context, folder string) iter.Seq2[store.Listed, error] {
	return l.ListPrefix(ctx, folder, "")
}

func (l listings) ListPrefix(ctx context.Context, folder, prefix string) iter.Seq2[store.Listed, error] {
	l.count.Add(1)
	return l.Store.ListPrefix(ctx, folder, prefix)
}

func TestForgettingMorePlansListsNoMore(t *testing.T) {
	t.Parallel()
	passes := func(plans int) int64 {
		s, ctx, ids := inFolder(t), t.Context(), []string{}
		s.fill(plans)
		for n := range plans {
			ids = append(ids, nth(n).Request.ID())
		}
		final := ids[3] + "-f00000001"
		require.NoError(t, errorOf(s.archive.SaveRecord(ctx, final, &archive.Record{Evidence: []byte("{}")})))
		counted := listings{s.writer, new(atomic.Int64)}
		s.state.Store, s.archive, s.ledger = counted, archive.New(counted), ledger.New(counted)

		erasure, err := s.Forget(ctx, ids, false)
		require.NoError(t, err)
		assert.Contains(t, erasure.Plans, evidence.ErasedPlan{ID: ids[3], Finals: []string{final}})
		assert.Equal(t, &evidence.ErasedReceipts{Deleted: 2 * plans}, erasure.Receipts)
		return counted.count.Load()
	}
	assert.Equal(t, passes(manyPlans), passes(manyPlans+4))
}
