package quota

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

const shortLife = 400 * time.Millisecond

func TestAJobTakesAllItsRoomOrNone(t *testing.T) {
	f := newFleet(t, Limits{Fleet: new(4)})
	f.enter("", "", "morning", "s1")
	assert.True(t, f.send(f.worker(), "", "a", "s1", "s2"))
	assert.False(t, f.send(f.worker(), "", "b", "s1", "s2"), "the morning's search counts")
	assert.True(t, f.send(f.worker(), "", "c", "s1"))
	last := f.worker()
	assert.ErrorContains(t, f.reserve(last, "", "d", "s1"), "WEB_SEARCH_DAILY_LIMIT is 4, 4 are taken on 2020-03-04")
	assert.True(t, f.send(f.worker(), "", "a", "s2"), "a job that is redone keeps its room")
	f.now = noon.Add(12 * time.Hour)
	assert.True(t, f.send(last, "", "b", "s1", "s2"))
}

func TestEachScopeHasALimitWithinTheFleets(t *testing.T) {
	f := newFleet(t, Limits{Fleet: new(250), Scope: new(100)})
	c := f.worker()
	assert.Equal(t, 100, f.drain(c, "north", "a"))
	assert.ErrorContains(t, f.reserve(c, "north", "more", "s1"), "WEB_SEARCH_SCOPE_DAILY_LIMIT is 100, this scope has taken 100")
	assert.Equal(t, 100, f.drain(c, "", "b"), "jobs without a scope share one limit")
	assert.Equal(t, 50, f.drain(c, "south", "c"), "a refusal took nothing")
}

func TestWhileTheLimitsAreFarOffJobsDoNotWaitForTheStore(t *testing.T) {
	f := newFleet(t, Limits{Fleet: new(1_000_000), Scope: new(10_000)})
	var writing sync.Mutex
	f.afterWrite = func() error {
		writing.Lock()
		defer writing.Unlock()
		return nil
	}
	c := f.worker()
	require.True(t, f.send(c, "", "first", "s1"))
	writing.Lock()
	for job := range firstBlock - 1 {
		require.True(t, f.send(c, fmt.Sprint("scope ", job%50), fmt.Sprint(job), "s1"))
	}
	writing.Unlock()
	for job := range 5000 {
		require.True(t, f.send(c, "one", fmt.Sprint("more", job), "s1"))
	}
	assert.Less(t, f.writes.Load(), int64(100))
}

func TestTheLedgerIsWalkedOnlyWhenTheLogMayLackSomething(t *testing.T) {
	f := newFleet(t, Limits{Fleet: new(3)})
	for day := range 3 {
		f.now = noon.AddDate(0, 0, day*day)
		c := f.worker()
		assert.Equal(t, 3, f.drain(c, "", fmt.Sprint(day)))
		assert.EqualValues(t, 1, f.walks.Load(), "only on the first day")
	}
	f.now, f.limits = f.now.AddDate(0, 0, 1), Limits{}
	require.True(t, f.send(f.worker(), "north", "unlimited", "s1", "s2"))
	f.limits = Limits{Scope: new(3)}
	assert.Equal(t, 1, f.drain(f.worker(), "north", "noon"))
}

func TestAWorkerThatStopsGivesItsRoomBack(t *testing.T) {
	f := newFleet(t, Limits{Fleet: new(200)})
	leaving := f.worker()
	require.True(t, f.send(leaving, "", "a", "s1") && f.send(leaving, "", "b", "s1"))
	leaving.Close(t.Context())
	assert.Equal(t, 198, f.drain(f.worker(), "", "rest"))
	assert.EqualValues(t, 1, f.walks.Load())
}

func TestTheRoomOfADeadWorkerIsRecounted(t *testing.T) {
	for name, limits := range map[string]Limits{"fleet": {Fleet: new(200)}, "scope": {Scope: new(200)}} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, limits)
			f.lifetime = shortLife
			dead := f.worker()
			for job := range 4 {
				require.True(t, f.send(dead, "north", fmt.Sprint(job), "s1"))
			}
			kill(dead)
			require.NotEmpty(t, dead.held)
			assert.Equal(t, 196, f.drain(f.worker(), "north", "rest"))
		})
	}
}

func TestAWorkerThatFrozeBeforeItsEntryFindsItsRoomGone(t *testing.T) {
	f := newFleet(t, Limits{Fleet: new(200)})
	f.lifetime = shortLife
	frozen := f.worker()
	require.True(t, f.send(frozen, "", "first", "s1"))
	require.NoError(t, f.reserve(frozen, "", "late", "s1"))
	frozen.mu.Lock()
	inBlock := len(frozen.tally.lacking([]string{"ledger/late.s1"})) > 0 // Unless this machine froze it sooner.
	sent := f.drain(f.worker(), "", "rest")
	frozen.mu.Unlock()
	f.enter(frozen.Holder(), "", "late", "s1")
	if f.reserve(frozen, "", "late", "s1") == nil {
		assert.False(t, inBlock)
		sent++
	}
	assert.Equal(t, 199, sent)
}

func TestTheFirstReleaseSharesTheLog(t *testing.T) {
	f := newFleet(t, Limits{Fleet: new(300)})
	c, sent := f.worker(), 0
	for job := range 150 {
		require.True(t, f.send(c, "", fmt.Sprint("new", job), "s1"))
	}
	for f.firstRelease(fmt.Sprint("old", sent)) {
		sent++
	}
	assert.Greater(t, sent, 100)
	assert.Equal(t, 150, sent+f.drain(c, "", "rest"))
	assert.False(t, f.firstRelease("one more"))
}

func TestWhatTheFirstReleaseReservedCountsForItsScope(t *testing.T) {
	f := newFleet(t, Limits{Fleet: new(10), Scope: new(2)})
	request := &document.Request{Scope: "north"}
	_, err := store.SaveFirst(t.Context(), f.bucket, "requests/"+request.ID(), &archive.Submission{Request: request})
	require.NoError(t, err)
	require.True(t, f.firstRelease(request.ID()))
	assert.Equal(t, 1, f.drain(f.worker(), "north", "new"))
}

// Workers race, die, and lose the replies of the store.
func TestTheLimitsAreReachedAndNeverExceeded(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	const fleetLimit, scopeLimit = 1000, 400
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f := newFleet(t, Limits{Fleet: new(fleetLimit), Scope: new(scopeLimit)})
			f.lifetime = shortLife
			f.afterWrite = func() error {
				if f.writes.Load()%7 == 0 {
					return evidence.Errorf(evidence.CodeHost, "the reply was lost")
				}
				return nil
			}
			scopes, sent := []string{"a", "a", "a", "b", "c"}, map[string]*atomic.Int64{"a": {}, "b": {}, "c": {}}
			var workers sync.WaitGroup
			for worker := range 4 {
				workers.Go(func() {
					random, c := rand.New(rand.NewPCG(seed, uint64(worker))), f.worker()
					for job := range 120 {
						scope, searches := scopes[random.IntN(len(scopes))], []string{"s1", "s2", "s3"}[:1+random.IntN(3)]
						if f.send(c, scope, fmt.Sprint(worker, "-", job), searches...) {
							sent[scope].Add(int64(len(searches)))
						}
						if job == 10+20*worker {
							kill(c)
							c = f.worker()
						}
					}
				})
			}
			workers.Wait()
			total, c := 0, f.worker()
			for _, scope := range []string{"a", "b", "c"} {
				its := int(sent[scope].Load()) + f.drain(c, scope, scope)
				assert.LessOrEqual(t, its, scopeLimit, scope)
				assert.True(t, scope != "a" || its == scopeLimit, "the busiest scope sent %d", its)
				total += its
			}
			assert.Equal(t, fleetLimit, total)
		})
	}
}
