package lifecycle

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const secret = "quokka"

// interrupting calls before ahead of each change, which does not happen if that fails.
type interrupting struct {
	store.Store
	before func() error
}

func (s interrupting) then(change func() error) error {
	if err := s.before(); err != nil {
		return err
	}
	return change()
}

func (s interrupting) Put(ctx context.Context, key string, object store.Object) error {
	return s.then(func() error { return s.Store.Put(ctx, key, object) })
}

func (s interrupting) Create(ctx context.Context, key string, object store.Object) error {
	return s.then(func() error { return s.Store.Create(ctx, key, object) })
}

func (s interrupting) Delete(ctx context.Context, key string) error {
	return s.then(func() error { return s.Store.Delete(ctx, key) })
}

// through returns another process of the fleet, which calls before ahead of its nth change to the store and all later ones.
func (f *fixture) through(nth int64, before func() error) *Jobs {
	var changes atomic.Int64
	s := *f.state
	s.Store = interrupting{f.state.Store, func() error {
		if changes.Add(1) < nth {
			return nil
		}
		return before()
	}}
	s.Archive, s.Ledger = archive.New(s.Store), ledger.New(s.Store)
	s.Archive.NamingTime, f.archive.NamingTime = 0, 0
	return New(&s, Options{})
}

// scoped submits a job of a scope, with a search that is sent and one that is not. It returns the outcome to come.
func (f *fixture) scoped(scope string) (*archive.Submission, *ledger.Entry) {
	raw := fmt.Sprintf(`{"intent":"restore","text":%q,"scope":%q,"plan":{"queries":[{"purpose":"identify","query":%[1]q},
		{"purpose":"identify","query":"another %[1]s"}]}}`, secret, scope)
	request, _, err := document.ParseRequest([]byte(raw), nil)
	require.NoError(f.t, err)
	id, submission := f.submitted(request)
	lease := f.take(f.task(id))
	search := f.send(lease, submission, 0)
	receipt, err := document.TextBlob(scope + " asked for a " + secret)
	require.NoError(f.t, err)
	require.NoError(f.t, f.archive.SaveBlob(f.ctx, receipt, store.JSON))
	search.Status, search.Outcome, search.ReceiptBlobRef = evidence.SearchCompleted, new(evidence.OutcomeReceived), &receipt.Ref
	return submission, &ledger.Entry{Plan: id, Sender: lease.Token, Search: search}
}

func (f *fixture) assertErased(id string, billed int) {
	f.t.Helper()
	for _, folder := range []string{"requests", "evidence", "repeats", "ledger", "ledger/outcomes", "stops", "forgotten", "blobs", "trash"} {
		for listed, err := range f.state.Store.List(f.ctx, folder) {
			require.NoError(f.t, err)
			data, err := f.state.Store.Get(f.ctx, folder+"/"+listed.Name)
			require.NoError(f.t, err)
			require.NotContains(f.t, string(data), secret, folder)
		}
	}
	assert.Subset(f.t, []string{"refleet:forgotten:" + id}, f.redis.Keys(f.ctx, "*"+id+"*").Val())
	assert.Empty(f.t, f.listed())
	_, err := f.Job(f.ctx, id)
	assert.Equal(f.t, evidence.CodeForgotten, evidence.CodeOf(err))
	usage, err := f.ledger.Usage(f.ctx, evidence.UsageFilter{})
	require.NoError(f.t, err)
	assert.Equal(f.t, billed, usage.Total)
}

func (f *fixture) final(id string) error {
	_, err := f.archive.SaveRecord(f.ctx, id+"-f00000001", &archive.Record{Evidence: []byte(`"` + secret + `"`)})
	require.NoError(f.t, err)
	return f.archive.ConfirmFinal(f.ctx, id+"-f00000001")
}

func TestAForgetThatIsKilledAnywhereIsFinishedByAnyLaterErasure(t *testing.T) {
	f, billed := setup(t), 0
	finishers := []func(id, scope string) error{
		func(id, _ string) error { _, err := f.Forget(f.ctx, []string{id}, false); return err },
		func(_, scope string) error { _, err := f.ForgetScope(f.ctx, scope, false); return err },
		func(string, string) error { _, err := f.Prune(f.ctx, PruneOptions{}); return err },
	}
	for nth, killed := int64(2), true; killed; nth++ { // Before its first change, nothing is forgotten.
		for _, finish := range finishers {
			billed++
			scope := fmt.Sprint("scope ", billed)
			_, outcome := f.scoped(scope)
			require.NoError(t, f.ledger.Settle(f.ctx, outcome))
			require.NoError(t, f.final(outcome.Plan))
			_, err := f.through(nth, func() error { return context.Canceled }).Forget(f.ctx, []string{outcome.Plan}, false)
			killed = err != nil
			require.True(t, killed || nth > 10, "it makes more changes than that")
			require.NoError(t, finish(outcome.Plan, scope))
			f.assertErased(outcome.Plan, billed)
		}
	}
}

func TestNoWriterThatComesDuringOrAfterAForgetLeavesAWord(t *testing.T) {
	f := setup(t)
	for nth, during := int64(1), true; during; nth++ {
		submission, outcome := f.scoped(fmt.Sprint("scope ", nth))
		id := outcome.Plan
		next := queue.Task{Payload: tasks.Payload{Job: id, Run: 1, Step: "page-1"}, Scope: submission.Request.Scope}
		write := func() {
			require.NoError(t, f.state.Queues.Enqueue(f.ctx, next))
			if isForgotten(f.ledger.Settle(f.ctx, outcome)) {
				require.NoError(t, f.Disown(f.ctx, id, []string{*outcome.Search.ReceiptBlobRef}))
			}
			_, _ = f.archive.SaveRecord(f.ctx, id, &archive.Record{Evidence: []byte(`"` + secret + `"`)})
			_ = f.final(id)
			_, _ = f.accept(f.ctx, &archive.Submission{Request: submission.Request}, permit{from: []evidence.JobState{"unknown"}}, false)
		}
		during = false
		_, err := f.through(nth, func() error {
			if !during {
				during = true
				write()
			}
			return nil
		}).Forget(f.ctx, []string{id}, false)
		require.NoError(t, err)
		if !during {
			write()
		}
		f.assertErased(id, int(nth))

		unsent := *outcome
		unsent.Search.ID = "s2"
		won, err := f.ledger.Open(f.ctx, &unsent, ledger.Claim{})
		assert.False(t, won, "a worker that thaws may not send")
		assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(err))
	}
}

func TestNeitherAWipeNorABackupOfRedisBringsAForgottenJobBack(t *testing.T) {
	f := setup(t)
	f.archive.NamingTime = 0
	submission, outcome := f.scoped("scope")
	id, backup := outcome.Plan, map[string]string{}
	require.NoError(t, f.ledger.Settle(f.ctx, outcome))
	for _, key := range f.redis.Keys(f.ctx, "*").Val() {
		backup[key] = f.redis.Dump(f.ctx, key).Val()
	}
	allowed, err := f.mayStart(f.ctx, submission.Request, lost, "")
	require.NoError(t, err)
	wipe := func() { require.NoError(t, f.redis.FlushAll(f.ctx).Err()) }
	wipe()
	erasure, err := f.ForgetScope(f.ctx, "scope", false)
	require.NoError(t, err)
	require.Len(t, erasure.Plans, 1, "although Redis does not list it")

	wipe()
	_, _, err = f.start(f.ctx, submission, lost, allowed, false) // A waiter that was frozen since it asked.
	assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(err))
	f.assertErased(id, 1)

	wipe()
	for key, value := range backup {
		require.NoError(t, f.redis.Restore(f.ctx, key, 0, value).Err())
	}
	require.Equal(t, []string{id}, f.listed())
	relisted, err := f.Relist(f.ctx)
	require.NoError(t, err)
	assert.Zero(t, relisted)
	f.assertErased(id, 1)
}

func TestAnUnreadableRequestIsNeverPassedOverInSilence(t *testing.T) {
	f := setup(t)
	f.archive.NamingTime = 0
	_, outcome := f.scoped("scope")
	require.NoError(t, f.ledger.Settle(f.ctx, outcome))
	const damaged, newer = "ref-00000000000000aa", "ref-00000000000000bb"
	for id, data := range map[string]string{damaged: `{"text":"` + secret, newer: `{"format":9}`} {
		require.NoError(t, f.state.Store.Put(f.ctx, "requests/"+id, store.Object{Data: []byte(data)}))
	}
	_, err := f.Prune(f.ctx, PruneOptions{EndedBefore: time.Now()})
	require.ErrorContains(t, err, "no blob was deleted")

	erasure, err := f.ForgetScope(f.ctx, "scope", false)
	assert.ErrorContains(t, err, damaged+", "+newer)
	assert.Len(t, erasure.Plans, 1)
	assert.Equal(t, 1, erasure.Receipts.Left)
	_, err = f.Forget(f.ctx, []string{newer}, false)
	assert.ErrorIs(t, err, store.ErrNewerFormat)
	require.NoError(t, f.state.Store.Delete(f.ctx, "requests/"+newer))
	_, err = f.Forget(f.ctx, []string{damaged, outcome.Plan}, false)
	require.NoError(t, err)
	f.assertErased(outcome.Plan, 1)
}
