package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/tasks/evidence"
)

func claim(line int, rival string, rivalsLine int) ledger.Claim {
	return ledger.Claim{Line: line, Rivals: []ledger.Line{{Plan: rival, Search: "s1", Number: rivalsLine}}}
}

func open(t *testing.T, l *ledger.Ledger, plan string, claim ledger.Claim) bool {
	t.Helper()
	won, err := l.Open(t.Context(), entry(plan, "volc", noon, ""), claim)
	require.NoError(t, err)
	return won
}

func billed(t *testing.T, l *ledger.Ledger) int {
	t.Helper()
	usage, err := l.Usage(t.Context(), evidence.UsageFilter{})
	require.NoError(t, err)
	return usage.Total
}

func TestOfTwoRivalsThatSawNoEntryOnlyTheFirstMaySend(t *testing.T) {
	t.Parallel()
	l := filled(t)
	assert.True(t, open(t, l, "retry", claim(0, "job", 0)))
	assert.True(t, open(t, l, "retry", claim(0, "job", 0)), "asking again after a lost reply")
	assert.False(t, open(t, l, "job", ledger.Claim{}), "its first run, which knows of no retry")
	assert.False(t, open(t, l, "job", claim(1, "retry", 0)), "a later run")
	assert.Equal(t, 1, billed(t, l))

	l = filled(t, entry("job", "volc", noon, ""))
	assert.False(t, open(t, l, "retry", claim(0, "job", 0)))
}

func TestAnEntryOnALaterLineIsReadBilledAndForgottenLikeAnyOther(t *testing.T) {
	t.Parallel()
	l, ctx := filled(t), t.Context()
	require.True(t, open(t, l, "retry", claim(0, "job", 0)))
	require.True(t, open(t, l, "job", ledger.Claim{Line: 1}))
	standing, err := l.Entry(ctx, "job", "s1")
	require.NoError(t, err)
	assert.Equal(t, "first", standing.Sender)
	require.NoError(t, l.Settle(ctx, entry("job", "volc", noon, evidence.OutcomeReceived)))
	assert.Equal(t, 2, billed(t, l))

	_, err = l.Forget(ctx, "job", "", ledger.Uncounted)
	require.NoError(t, err)
	_, err = l.Entry(ctx, "job", "s1")
	assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(err))
	assert.Equal(t, 2, billed(t, l))
}

func TestForgettingFencesTheLineAfterOneThatIsStruckOut(t *testing.T) {
	t.Parallel()
	l := filled(t)
	require.True(t, open(t, l, "retry", claim(0, "job", 0)))
	_, err := l.Forget(t.Context(), "job", "", 1)
	require.NoError(t, err)
	_, err = l.Open(t.Context(), entry("job", "volc", noon, ""), ledger.Claim{Line: 1})
	assert.Equal(t, evidence.CodeForgotten, evidence.CodeOf(err))
	assert.True(t, open(t, l, "another retry", claim(0, "job", 1)))
}
