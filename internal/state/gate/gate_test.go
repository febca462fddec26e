package gate

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

func connect(t *testing.T) *redis.Client {
	t.Helper()
	client := redis.NewClient(&redis.Options{Addr: testkit.Redis(t).Addr})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func inBothModes(t *testing.T, test func(*testing.T, Shared)) {
	t.Parallel()
	t.Run("Redis", func(t *testing.T) { test(t, Shared{Redis: connect(t), Fingerprint: "key"}) })
	t.Run("folder", func(t *testing.T) { test(t, Shared{Dir: store.NewDir(t.TempDir()), Fingerprint: "key"}) })
}

func TestNoWindowHoldsMoreTurnsThanTheLimit(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		perSecond float64
		turns     int
		window    time.Duration
	}{{5, 5, time.Second}, {1, 1, time.Second}, {0.25, 1, 4 * time.Second}, {2.5, 2, 800 * time.Millisecond}} {
		t.Run(fmt.Sprint(c.perSecond), func(t *testing.T) {
			inBothModes(t, func(t *testing.T, shared Shared) {
				turns, err := NewRates(shared, c.perSecond).Admit.Book(t.Context(), 4*c.turns)
				require.NoError(t, err)
				assert.False(t, turns[c.turns-1].After(time.Now()), "the first window's turns are at once")
				for i := range turns[c.turns:] {
					assert.InDelta(t, 1.1, turns[i+c.turns].Sub(turns[i]).Seconds()/c.window.Seconds(), 0.01, "turn %d", i)
				}
			})
		})
	}
}

func TestWorkersShareTheirTurns(t *testing.T) {
	inBothModes(t, func(t *testing.T, shared Shared) {
		var booked []time.Time
		for range 3 {
			turns, err := NewRates(shared, 0.01).Admit.Book(t.Context(), 1)
			require.NoError(t, err)
			booked = slices.Concat(booked, turns)
		}
		assert.Greater(t, booked[2].Sub(booked[0]), 200*time.Second)
	})
}

func TestAFoldersTurnsSurviveHalfAFileAndAClockThatIsSetBack(t *testing.T) {
	t.Parallel()
	future := time.Now().Add(time.Hour).UnixMilli()
	for _, left := range []string{`{"at":17`, fmt.Sprintf(`{"at":%d,"turns":[%[1]d]}`, future)} {
		shared := Shared{Dir: store.NewDir(t.TempDir()), Fingerprint: "key"}
		require.NoError(t, shared.Dir.Edit(t.Context(), "admit-key", func([]byte) []byte { return []byte(left) }))
		turns, err := NewRates(shared, 1).Admit.Book(t.Context(), 1)
		require.NoError(t, err)
		assert.False(t, turns[0].After(time.Now()), left)
	}
}

func newBreaker(t *testing.T) *Breaker {
	return NewBreaker(connect(t), store.NewDir(t.TempDir()), "key")
}

func admitted(t *testing.T, b *Breaker, job string) evidence.Code {
	t.Helper()
	_, err := b.Admit(t.Context(), job)
	return evidence.CodeOf(err)
}

// pass moves one of the breaker's times into the past.
func pass(t *testing.T, b *Breaker, field string) {
	t.Helper()
	require.NoError(t, b.redis.HSet(t.Context(), b.key(), field, strconv.FormatInt(time.Now().Add(-time.Second).UnixMilli(), 10)).Err())
}

func TestTheBreakerOpensAfterFailuresInARow(t *testing.T) {
	t.Parallel()
	b := newBreaker(t)
	for range 2 {
		require.NoError(t, b.Clear(t.Context()))
		for range connectFailures - 1 {
			require.NoError(t, b.Unreachable(t.Context(), evidence.CodeDNS))
		}
		shaky, err := b.Admit(t.Context(), "a")
		require.NoError(t, err)
		assert.True(t, shaky)
	}
	require.NoError(t, b.Unreachable(t.Context(), evidence.CodeDNS))
	assert.Equal(t, evidence.CodeDNS, admitted(t, b, "a"))
	assert.Empty(t, admitted(t, NewBreaker(b.redis, b.store, "another key"), "a"))
}

func TestAfterTheCoolDownOneJobTriesAndTheOthersShareItsFate(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer func(*testing.T, *Breaker)
		others evidence.Code
	}{
		"served":  {func(t *testing.T, b *Breaker) { require.NoError(t, b.Clear(t.Context())) }, ""},
		"refused": {func(t *testing.T, b *Breaker) { require.NoError(t, b.Refused(t.Context(), evidence.CodeAuth)) }, evidence.CodeAuth},
		"silent":  {func(t *testing.T, b *Breaker) { pass(t, b, "trial_until") }, evidence.CodeQuota},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBreaker(t)
			require.NoError(t, b.Refused(t.Context(), evidence.CodeQuota))
			trouble, err := b.Trouble(t.Context())
			require.NoError(t, err)
			assert.WithinDuration(t, time.Now().Add(coolDown), time.UnixMilli(trouble.Until), coolDown/4)
			assert.Equal(t, evidence.CodeQuota, admitted(t, b, "early"))

			pass(t, b, "until")
			assert.Empty(t, admitted(t, b, "trial"))
			assert.Empty(t, admitted(t, b, "trial"), "asking again")
			_, err = b.Admit(t.Context(), "other")
			require.ErrorAs(t, err, new(Held), "another job waits for the trial")

			c.answer(t, b)
			assert.Equal(t, c.others, admitted(t, b, "other"))
		})
	}
}

func TestANewRedisLearnsOfTroubleFromTheStore(t *testing.T) {
	t.Parallel()
	b := newBreaker(t)
	require.NoError(t, b.Refused(t.Context(), evidence.CodeAuth))
	require.NoError(t, b.redis.FlushAll(t.Context()).Err())
	require.NoError(t, b.Recall(t.Context()))
	assert.Equal(t, evidence.CodeAuth, admitted(t, b, "a"))

	require.NoError(t, b.Clear(t.Context()))
	require.NoError(t, b.Recall(t.Context()))
	assert.Empty(t, admitted(t, b, "a"))
}
