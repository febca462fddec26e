package ledger_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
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
		won, err := l.Open(t.Context(), entry, ledger.Claim{})
		require.NoError(t, err)
		require.True(t, won)
	}
	return l
}

func TestOnlyTheSenderWhoCreatedAnEntryMaySend(t *testing.T) {
	t.Parallel()
	mine := entry("plan", "volc", noon, "")
	l := filled(t, mine)
	won, err := l.Open(t.Context(), mine, ledger.Claim{})
	require.NoError(t, err)
	assert.True(t, won, "asking again after a lost reply")

	mine.Sender = "second"
	won, err = l.Open(t.Context(), mine, ledger.Claim{})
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
	usage, err := l.Usage(t.Context(), evidence.UsageFilter{})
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

	usage, err := l.Usage(t.Context(), evidence.UsageFilter{})
	require.NoError(t, err)
	assert.Equal(t, evidence.Usage{Total: 4, Rows: []evidence.UsageRow{
		{Day: "2020-03-04", Provider: "volc", Outcome: evidence.OutcomeReceived, Searches: 2},
		{Day: "2020-03-05", Provider: "brave", Outcome: evidence.OutcomeRejected, Searches: 1},
		{Day: "2020-03-05", Provider: "volc", Outcome: evidence.OutcomeUnsettled, Searches: 1},
	}}, usage)

	usage, err = l.Usage(t.Context(), evidence.UsageFilter{Since: noon.Add(time.Millisecond), Until: midnight})
	require.NoError(t, err)
	assert.Equal(t, 1, usage.Total)
}

func TestUsageByScopeFindsTheScopeOfTheFirstReleasesEntries(t *testing.T) {
	t.Parallel()
	dir := store.NewDir(t.TempDir())
	l, request := ledger.New(dir), &document.Request{Scope: "north"}
	require.NoError(t, store.Save(t.Context(), dir, "requests/"+request.ID(), &archive.Submission{Request: request}))
	for plan, scope := range map[string]string{request.ID(): "", "a": "north", "b": "south", "its request is lost": ""} {
		sent := entry(plan, "volc", noon, evidence.OutcomeReceived)
		sent.Scope = scope
		_, err := l.Open(t.Context(), sent, ledger.Claim{})
		require.NoError(t, err)
	}
	row := func(scope string, searches int) evidence.UsageRow {
		return evidence.UsageRow{Day: "2020-03-04", Provider: "volc", Outcome: evidence.OutcomeReceived, Scope: scope, Searches: searches}
	}
	for _, when := range []string{"as stored", "once forgotten"} {
		for filter, rows := range map[evidence.UsageFilter][]evidence.UsageRow{
			{}: {row("", 4)}, {Scope: "north"}: {row("", 2)}, {Scope: "nobody"}: {},
			{ByScope: true}: {row("", 1), row("north", 2), row("south", 1)},
		} {
			usage, err := l.Usage(t.Context(), filter)
			require.NoError(t, err)
			assert.Equal(t, rows, usage.Rows, "%+v %s", filter, when)
		}
		_, err := l.Forget(t.Context(), request.ID(), "north", 2)
		require.NoError(t, err)
		require.NoError(t, store.Fence(t.Context(), dir, "requests/"+request.ID()))
	}
}
