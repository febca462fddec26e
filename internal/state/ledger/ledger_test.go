package ledger_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

var noon = time.Date(2020, 3, 4, 12, 0, 0, 0, time.UTC)

func entry(plan, provider string, sentAt time.Time, outcome evidence.Outcome) *ledger.Entry {
	return &ledger.Entry{Plan: plan, Provider: provider, Sender: "first", Search: planner.Search{Search: evidence.Search{
		ID: "s1", SentAt: evidence.At(sentAt), Outcome: evidence.OrNull(outcome), Request: []byte("{}"),
	}}}
}

func filled(t *testing.T, entries ...*ledger.Entry) *ledger.Ledger {
	t.Helper()
	l := ledger.New(store.NewDir(t.TempDir()))
	for _, entry := range entries {
		won, err := l.Open(t.Context(), entry)
		require.NoError(t, err)
		require.True(t, won)
	}
	return l
}

func TestOnlyTheSenderWhoCreatedAnEntryMaySend(t *testing.T) {
	t.Parallel()
	mine := entry("plan", "volc", noon, "")
	l := filled(t, mine)
	won, err := l.Open(t.Context(), mine)
	require.NoError(t, err)
	assert.True(t, won, "asking again after a lost reply")

	mine.Sender = "second"
	won, err = l.Open(t.Context(), mine)
	require.NoError(t, err)
	assert.False(t, won)
}

func TestAnOutcomeIsReadInPlaceOfItsEntryAndCountedOnce(t *testing.T) {
	t.Parallel()
	l := filled(t, entry("plan", "volc", noon, ""))
	require.NoError(t, l.Settle(t.Context(), entry("plan", "volc", noon, evidence.OutcomeReceived)))

	standing, err := l.Entry(t.Context(), "plan", "s1")
	require.NoError(t, err)
	assert.Equal(t, new(evidence.OutcomeReceived), standing.Search.Outcome)
	usage, err := l.Usage(t.Context(), time.Time{}, time.Time{})
	require.NoError(t, err)
	assert.Equal(t, []evidence.UsageRow{{Day: "2020-03-04", Provider: "volc", Outcome: evidence.OutcomeReceived, Searches: 1}}, usage.Rows)
}

func TestUsageCountsWhatMayBeBilled(t *testing.T) {
	t.Parallel()
	midnight := noon.Add(12 * time.Hour)
	l := filled(t,
		entry("a", "volc", noon, evidence.OutcomeReceived), entry("b", "volc", midnight.Add(-time.Millisecond), evidence.OutcomeReceived),
		entry("c", "volc", midnight, ""), entry("d", "brave", midnight, evidence.OutcomeRejected),
		entry("e", ledger.DemoProvider, noon, evidence.OutcomeReceived))

	usage, err := l.Usage(t.Context(), time.Time{}, time.Time{})
	require.NoError(t, err)
	assert.Equal(t, evidence.Usage{Total: 4, Rows: []evidence.UsageRow{
		{Day: "2020-03-04", Provider: "volc", Outcome: evidence.OutcomeReceived, Searches: 2},
		{Day: "2020-03-05", Provider: "brave", Outcome: evidence.OutcomeRejected, Searches: 1},
		{Day: "2020-03-05", Provider: "volc", Outcome: evidence.OutcomeUnsettled, Searches: 1},
	}}, usage)

	usage, err = l.Usage(t.Context(), noon.Add(time.Millisecond), midnight)
	require.NoError(t, err)
	assert.Equal(t, 1, usage.Total)
}

func TestTheCapTakesAllOfAJobOrNoneOfIt(t *testing.T) {
	t.Parallel()
	l := filled(t, entry("morning", "volc", noon.Add(-time.Hour), ""), entry("yesterday", "volc", noon.Add(-13*time.Hour), ""))
	reserve := func(at time.Time, plan string, searches ...string) evidence.Code {
		return evidence.CodeOf(l.Cap(4).Reserve(t.Context(), at, plan, searches)) // Each time as a process that has just started.
	}
	assert.Empty(t, reserve(noon, "a", "s1", "s2"))
	assert.Equal(t, evidence.CodeQuota, reserve(noon, "b", "s1", "s2"), "the morning's search counts")
	assert.Empty(t, reserve(noon, "c", "s1"))
	assert.Equal(t, evidence.CodeQuota, reserve(noon, "d", "s1"))
	assert.Empty(t, reserve(noon, "a", "s2"), "a job that is redone keeps its room")
	assert.Empty(t, reserve(noon.Add(12*time.Hour), "b", "s1", "s2"))
}

func TestTheCapHoldsExactlyAcrossProcesses(t *testing.T) {
	t.Parallel()
	l := filled(t)
	var granted atomic.Int64
	var processes sync.WaitGroup
	caps := []*ledger.Cap{l.Cap(20), l.Cap(20), l.Cap(20)}
	for job := range 30 {
		processes.Go(func() {
			if err := caps[job%3].Reserve(t.Context(), noon, fmt.Sprint(job), []string{"s1", "s2"}); err == nil {
				granted.Add(2)
				assert.NoError(t, caps[(job+1)%3].Reserve(t.Context(), noon, fmt.Sprint(job), []string{"s1"}), "taken over by another worker")
			} else {
				assert.Equal(t, evidence.CodeQuota, evidence.CodeOf(err))
			}
		})
	}
	processes.Wait()
	assert.Equal(t, int64(20), granted.Load())
}
