package gate

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type holdbackTest struct {
	*Holdback
	t *testing.T
}

func withHoldback(t *testing.T, test func(*testing.T, holdbackTest)) {
	inBothModes(t, func(t *testing.T, shared Shared) { test(t, holdbackTest{NewHoldback(shared, 200*time.Millisecond), t}) })
}

func (h holdbackTest) fail(setback Setback) time.Duration {
	h.t.Helper()
	hold, err := h.Failed(h.t.Context(), setback)
	require.NoError(h.t, err)
	return hold
}

func (h holdbackTest) serve(trial bool) { require.NoError(h.t, h.Served(h.t.Context(), trial)) }

func (h holdbackTest) admit(job string) (leave Leave, held bool) {
	h.t.Helper()
	leave, err := h.Admit(h.t.Context(), job, true)
	if _, held = errors.AsType[Held](err); !held {
		require.NoError(h.t, err)
	}
	return leave, held
}

func (h holdbackTest) isHeld(job string) bool {
	_, held := h.admit(job)
	return held
}

// skip has time pass.
func (h holdbackTest) skip(span time.Duration) {
	require.NoError(h.t, h.note.change(h.t.Context(), func(s *strain, _ time.Time) bool {
		for _, at := range []*int64{&s.Until, &s.TrialUntil, &s.Throttled} {
			*at = max(*at-span.Milliseconds(), 0)
		}
		return true
	}))
}

func TestOneThrottledSearchOrARunOfFailuresHoldsTheFleet(t *testing.T) {
	withHoldback(t, func(t *testing.T, h holdbackTest) {
		for range 2 {
			h.serve(false)
			for range failuresInARow - 1 {
				assert.Zero(t, h.fail(Setback{}))
			}
			leave, held := h.admit("a")
			assert.Equal(t, Leave{Shaky: true}, leave)
			assert.False(t, held)
		}
		assert.Equal(t, firstHold, h.fail(Setback{}))
		assert.LessOrEqual(t, h.fail(Setback{}), firstHold, "a search that was in flight too adds nothing")
		h.serve(false)
		assert.True(t, h.isHeld("a"), "nor does a good reply from before the trouble end it")

		h.skip(firstHold)
		h.serve(true)
		assert.Equal(t, firstHold, h.fail(Setback{Throttled: true}))
	})
}

func TestRetryAfterIsHonouredWithinReason(t *testing.T) {
	withHoldback(t, func(t *testing.T, h holdbackTest) {
		assert.Equal(t, 10*time.Minute, h.fail(Setback{RetryAfter: 10 * time.Minute}))
		h.skip(9 * time.Minute)
		assert.True(t, h.isHeld("a"))
		assert.Equal(t, longestHold, h.fail(Setback{RetryAfter: 1000 * time.Hour}))
	})
}

func TestOneJobTriesAfterEachHoldAndHoldsGrow(t *testing.T) {
	withHoldback(t, func(t *testing.T, h holdbackTest) {
		hold := h.fail(Setback{Throttled: true})
		for range 8 {
			h.skip(hold)
			for range 2 {
				leave, _ := h.admit("trial")
				assert.True(t, leave.Trial)
			}
			assert.True(t, h.isHeld("other"))
			next := h.fail(Setback{Throttled: true, Trial: true})
			assert.Equal(t, min(2*hold, longestBackoff), next)
			hold = next
		}
		h.skip(hold)
		assert.False(t, h.isHeld("cancelled"))
		require.NoError(t, h.Forgo(t.Context(), "other"))
		assert.True(t, h.isHeld("other"))
		require.NoError(t, h.Forgo(t.Context(), "cancelled"))
		assert.False(t, h.isHeld("killed"))
		h.skip(trialTime)
		assert.False(t, h.isHeld("served"))
		h.serve(true)
		leave, held := h.admit("other")
		assert.Zero(t, leave, "one spell of trouble does not slow the fleet")
		assert.False(t, held)
	})
}

func TestAProviderThatKeepsThrottlingSlowsTheFleetForAWhile(t *testing.T) {
	withHoldback(t, func(t *testing.T, h holdbackTest) {
		gap := func() time.Duration {
			leave, _ := h.admit("a")
			return leave.Gap
		}
		for _, want := range []time.Duration{0, 2 * h.interval, 4 * h.interval} {
			h.skip(h.fail(Setback{Throttled: true}))
			h.serve(true)
			assert.InDelta(t, want, gap(), float64(want/50))
		}
		h.skip(2 * relapse)
		h.skip(h.fail(Setback{Throttled: true}))
		h.serve(true)
		assert.Less(t, gap(), 4*h.interval, "trouble that comes later is not the rate's fault")
		rates := NewRates(h.note.Shared, 5)
		assert.Greater(t, rates.Spaced(gap()).Interval(), 3*h.interval)
		h.skip(2 * gapHalfLife)
		assert.Same(t, rates.Admit, rates.Spaced(gap()))
	})
}
