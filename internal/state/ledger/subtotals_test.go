package ledger_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// counting counts reads of the ledger. If blind, it keeps no subtotal.
type counting struct {
	store.Store
	reads atomic.Int64
	blind bool
}

func (c *counting) Get(ctx context.Context, key string) ([]byte, error) {
	if strings.HasPrefix(key, "ledger/") {
		c.reads.Add(1)
	} else if c.blind && strings.HasPrefix(key, "usage/") {
		return nil, store.ErrNotFound
	}
	return c.Store.Get(ctx, key)
}

func (c *counting) Put(ctx context.Context, key string, object store.Object) error {
	if c.blind {
		return os.ErrPermission
	}
	return c.Store.Put(ctx, key, object)
}

func TestSubtotalsSaveReadingAndNeverChangeTheBill(t *testing.T) {
	t.Parallel()
	root, ctx := t.TempDir(), t.Context()
	dir := &counting{Store: store.NewDir(root)}
	l, plain := ledger.New(dir), ledger.New(&counting{Store: dir.Store, blind: true})
	send := func(plan string, at time.Time, outcome evidence.Outcome) *ledger.Entry {
		sent := entry(plan, "volc", at, outcome)
		sent.Scope = "scope " + plan[len(plan)-1:]
		_, err := l.Open(ctx, sent, ledger.Claim{})
		require.NoError(t, err)
		require.NoError(t, os.Chtimes(filepath.Join(root, ledger.Key(plan, "s1")), at, at))
		return sent
	}
	for i := range 40 {
		send(fmt.Sprint("plan", i), noon.Add(time.Duration(i)*time.Minute), evidence.OutcomeReceived)
	}
	slow, midnight := send("slow", noon, ""), noon.Add(12*time.Hour)
	agree := func(when string, total int) {
		for _, filter := range []evidence.UsageFilter{
			{ByScope: true}, {Scope: "scope 7"}, {Since: noon.Add(10 * time.Minute)}, {Until: noon.Add(time.Minute)}, {Since: midnight}, {Until: midnight},
		} {
			want, err := plain.Usage(ctx, filter)
			require.NoError(t, err)
			got, err := l.Usage(ctx, filter)
			require.NoError(t, err)
			assert.Equal(t, want, got, "%s: %+v", when, filter)
		}
		assert.Equal(t, total, billed(t, l), when)
	}

	agree("at first", 41)
	dir.reads.Store(0)
	billed(t, l)
	assert.EqualValues(t, 2, dir.reads.Load(), "only the search without an outcome is looked at again")

	request := &document.Request{Scope: "north"}
	old := entry(request.ID(), "volc", noon, evidence.OutcomeReceived) // As the first release wrote it, with no scope.
	require.NoError(t, store.Save(ctx, dir, ledger.Key(old.Plan, "s1"), old))
	require.NoError(t, os.Chtimes(filepath.Join(root, ledger.Key(old.Plan, "s1")), noon, noon))
	agree("while a request is missing", 42)
	require.NoError(t, store.Save(ctx, dir, "requests/"+old.Plan, &archive.Submission{Request: request}))
	agree("once it is restored", 42)

	slow.Search.Outcome = new(evidence.OutcomeRejected)
	require.NoError(t, l.Settle(ctx, slow))
	agree("after a late outcome", 42)
	send("late", noon, evidence.OutcomeUnknown)
	agree("after a late entry", 43)
	_, err := l.Forget(ctx, "plan7", "scope 7", 2)
	require.NoError(t, err)
	agree("after an erasure", 43)
	require.NoError(t, dir.Put(ctx, "usage/2020-03-04", store.Object{Data: []byte(`{"cut short`)}))
	agree("after damage", 43)
}
