package queue

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const shop = "shop.example"

// age makes a site's last refusal, and the run of refusals that it ended, that much older.
func age(t *testing.T, q *Queues, by time.Duration) {
	t.Helper()
	for _, field := range []string{"reopens", "refusing_since"} {
		require.NoError(t, q.redis.HIncrBy(t.Context(), "refleet:site:"+shop, field, -by.Microseconds()).Err())
	}
	require.NoError(t, q.redis.ZIncrBy(t.Context(), dueKey, -float64(by.Microseconds()), "site "+shop).Err())
}

func TestASiteHasItsPlacesAcrossWorkersAndQueuesAndScopesTakeTurnsAtThem(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, 10, Task{Scope: "a", Site: shop})
	pages := byHand(t, q, PoolConfig{Slots: 3})
	images := byHand(t, q, PoolConfig{Queue: tasks.Image, Slots: 3})
	first, second := pages.next(), pages.next()
	untilBacklog(t, q, tasks.Page, 8, 8)

	add(t, q, 1, Task{Scope: "b", Site: shop, Payload: tasks.Payload{Step: "image-1"}})
	untilBacklog(t, q, tasks.Image, 1, 1)
	add(t, q, 1, Task{Scope: "c", Site: "other.example"})
	assert.Equal(t, []string{"c0"}, pages.jobs(1), "the line holds no slot")
	untilWaiting(t, q, page("a9").Payload, evidence.Wait{Reason: evidence.WaitSite, Queue: "page", Site: shop})

	first.finish()
	assert.Equal(t, "a2", pages.next().Job)
	second.finish()
	assert.Equal(t, "b0", images.next().Job)
	untilBacklog(t, q, tasks.Page, 7, 7)
}

func TestAPlaceGoesBackWhenItsRequestEndsThoughItsStepGoesOn(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, 2, Task{Scope: "a", Site: shop})
	pool := byHand(t, q, PoolConfig{Slots: 2, PerSite: 1})
	leave, err := pool.next().Enter(t.Context(), shop)
	require.NoError(t, err)
	untilBacklog(t, q, tasks.Page, 1, 1)
	leave()
	assert.Equal(t, "a1", pool.next().Job)
}

func TestThePlacesOfADeadWorkerComeBackAndThoseOfALiveOneStay(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	config := PoolConfig{PerSite: 1, Lifetime: 2 * time.Second}
	add(t, q, 2, Task{Scope: "a", Site: shop})
	dying := byHand(t, q, config)
	holder := dying.next()
	survivor := byHand(t, q, config)
	expiry := func() float64 { return q.redis.ZScore(t.Context(), "refleet:site-places:"+shop, holder.ID()).Val() }
	given := expiry()
	testkit.Until(t, "the place to be renewed", func() bool { return expiry() > given })
	require.Empty(t, survivor.begun)

	dying.closing.Do(func() { close(dying.closed) })
	assert.Equal(t, "a1", survivor.next().Job)
}

func TestARefusalHoldsAllReadersBackAndHalvesThePlacesForAWhile(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	add(t, q, 12, Task{Scope: "a", Site: shop})
	pool := byHand(t, q, PoolConfig{Slots: 12, PerSite: 4})
	open := []running{pool.next(), pool.next(), pool.next(), pool.next()}
	for _, turn := range open {
		turn.Refused(t.Context(), shop, 30*time.Second)
	}
	for _, turn := range open {
		turn.finish()
	}
	places := func() int64 { return q.redis.ZCard(t.Context(), "refleet:site-places:"+shop).Val() }
	testkit.Until(t, "the places to be given back", func() bool { return places() == 0 })
	untilBacklog(t, q, tasks.Page, 8, 8)

	age(t, q, 30*time.Second)
	untilBacklog(t, q, tasks.Page, 6, 6)
	age(t, q, time.Hour)
	untilBacklog(t, q, tasks.Page, 4, 4)
	assert.EqualValues(t, 4, places())
}

func TestNobodyWaitsForASiteThatRefusesForTooLong(t *testing.T) {
	t.Parallel()
	for name, refuse := range map[string]func(*testing.T, *Queues, running){
		"in one word": func(t *testing.T, _ *Queues, turn running) { turn.Refused(t.Context(), shop, time.Hour) },
		"again and again": func(t *testing.T, q *Queues, turn running) {
			turn.Refused(t.Context(), shop, 40*time.Second)
			age(t, q, 39*time.Second)
			turn.Refused(t.Context(), shop, 40*time.Second)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q, _, _ := setup(t)
			add(t, q, 2, Task{Scope: "a", Site: shop})
			pool := byHand(t, q, PoolConfig{Slots: 2, PerSite: 1})
			first := pool.next()
			untilBacklog(t, q, tasks.Page, 1, 1)
			refuse(t, q, first)
			_, err := pool.next().Enter(t.Context(), shop)
			closed, is := errors.AsType[SiteClosed](err)
			require.True(t, is, "%v", err)
			assert.WithinRange(t, closed.Until, time.Now(), time.Now().Add(siteMemory+time.Second))
		})
	}
}

func TestAStepThatNeedsAnotherSiteIsPutOffOrWaitsInLine(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	pool := byHand(t, q, PoolConfig{Slots: 3, PerSite: 1})
	add(t, q, 1, Task{Scope: "a", Site: shop})
	holder := pool.next()
	add(t, q, 1, Task{Scope: "b", Site: "short.example"})
	visitor := pool.next()
	_, err := visitor.Enter(t.Context(), shop)
	require.Equal(t, SiteFull{shop}, err)

	entered := make(chan error, 2)
	enter := func(ctx context.Context) {
		go func() {
			_, err := visitor.EnterWithin(ctx, shop, time.Hour)
			entered <- err
		}()
		testkit.Until(t, "the guest to join the line", func() bool { return q.redis.ZCard(t.Context(), "refleet:site-guests:"+shop).Val() == 1 })
	}
	impatient, giveUp := context.WithCancel(t.Context())
	enter(impatient)
	giveUp()
	require.ErrorIs(t, testkit.Await(t, entered, "the guest to give up"), context.Canceled)

	enter(t.Context())
	add(t, q, 1, Task{Scope: "c", Site: shop})
	untilBacklog(t, q, tasks.Page, 1, 1)
	holder.finish()
	require.NoError(t, testkit.Await(t, entered, "the guest's place"))
	require.Empty(t, pool.begun)
	visitor.finish()
	assert.Equal(t, "c0", pool.next().Job)
}

func TestNoPlaceIsKeptForAPausedQueue(t *testing.T) {
	t.Parallel()
	q, _, _ := setup(t)
	pages := byHand(t, q, PoolConfig{Slots: 2, PerSite: 1})
	byHand(t, q, PoolConfig{Queue: tasks.Image, PerSite: 1})
	add(t, q, 1, Task{Scope: "a", Site: shop})
	holder := pages.next()
	add(t, q, 3, Task{Scope: "b", Site: shop, Payload: tasks.Payload{Step: "image-1"}})
	untilBacklog(t, q, tasks.Image, 3, 3)
	require.NoError(t, q.inspector.PauseQueue("image"))
	add(t, q, 1, Task{Scope: "c", Site: shop})
	untilBacklog(t, q, tasks.Page, 1, 1)
	holder.finish()
	assert.Equal(t, "c0", pages.next().Job)
}
