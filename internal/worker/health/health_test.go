package health

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/tasks/evidence"
)

// network is a monitor's surroundings. Hosts answer unless they are down or silent.
type network struct {
	*Monitor
	t *testing.T

	mu           sync.Mutex
	down, silent map[string]bool
	probed       []string
	peer         live.Worker
}

func onNetwork(t *testing.T, test func(*testing.T, *network)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		n := &network{t: t, down: map[string]bool{}, silent: map[string]bool{}}
		n.Monitor = &Monitor{
			Probe: n.probe, Changed: func(Condition, []live.Worker) {},
			Fleet: func(context.Context) ([]live.Worker, error) { return []live.Worker{n.peer}, nil },
		}
		test(t, n)
	})
}

func (n *network) probe(ctx context.Context, host string) error {
	n.mu.Lock()
	n.probed = append(n.probed, host)
	down, silent := n.down[host], n.silent[host]
	n.mu.Unlock()
	if silent {
		<-ctx.Done()
	}
	if down || silent {
		return errors.New("no way to " + host)
	}
	return nil
}

func (n *network) blame(host string, telling bool) Blame {
	return n.blameFor(Failure{Obstacle: fetch.Obstacle{Host: host, Part: fetch.PartResolver, Telling: telling}, Began: time.Now()})
}

func (n *network) blameFor(failure Failure) Blame {
	blame, _, err := n.Blame(n.t.Context(), failure)
	assert.NoError(n.t, err)
	return blame
}

func (n *network) sickAfter(wait time.Duration) bool {
	time.Sleep(wait)
	require.NoError(n.t, n.Recheck(n.t.Context()))
	return n.Condition().Sick()
}

func TestDeadLinksMakeNoWorkerSickAndCostFewProbes(t *testing.T) {
	onNetwork(t, func(t *testing.T, n *network) {
		n.Answered("good.example")
		var reads sync.WaitGroup
		for i := range 200 {
			reads.Go(func() { assert.Equal(t, Site, n.blame(fmt.Sprintf("dead%d.example", i), true)) })
			time.Sleep(5 * time.Millisecond)
		}
		reads.Wait()
		assert.False(t, n.Condition().Sick())
		assert.Len(t, n.probed, int(time.Second/examGap)+1)
	})
}

func TestOneWitnessIsEnoughToClearAWorker(t *testing.T) {
	onNetwork(t, func(t *testing.T, n *network) {
		for _, host := range []string{"good.example", "gone.example", "mute.example"} {
			n.Answered(host)
		}
		n.down["gone.example"], n.silent["mute.example"] = true, true
		began := time.Now()
		assert.Equal(t, Site, n.blame("dead.example", true))
		assert.Equal(t, stagger, time.Since(began))
	})
}

func TestABatchOfSitesThatGoDownTogetherLeavesOtherWitnesses(t *testing.T) {
	onNetwork(t, func(t *testing.T, n *network) {
		n.Answered("good.example")
		for i := range 10 * maxWitnesses {
			time.Sleep(time.Second)
			host := fmt.Sprintf("batch%d.example", i)
			n.Answered(host)
			n.down[host] = true
		}
		assert.Equal(t, Site, n.blame("batch0.example", true))
		assert.Len(t, n.probed, maxWitnesses)
	})
}

func TestAnotherWorkersWitnessesConvictANewOneUntilTheyAnswer(t *testing.T) {
	onNetwork(t, func(t *testing.T, n *network) {
		n.peer.Witnesses = []live.Witness{{Host: "good.example:8443", At: evidence.At(time.Now())}}
		n.Answered("11.0.0.1") // It needs no resolver, and so proves nothing.
		n.down["good.example:8443"] = true
		slow := Failure{Obstacle: fetch.Obstacle{Host: "slow.example"}, Began: time.Now()}
		assert.Equal(t, Worker, n.blame("first.example", false))
		assert.True(t, n.Condition().Confirmed)
		n.peer = live.Worker{}
		assert.True(t, n.sickAfter(time.Minute), "although the other worker has gone")

		clear(n.down)
		assert.False(t, n.sickAfter(time.Second))
		assert.Equal(t, Worker, n.blameFor(slow), "a read that began during the outage")
		assert.Equal(t, Site, n.blame("slow.example", false))
	})
}

func TestASiteThatGoesDownIsNoWitnessAgainstTheWorker(t *testing.T) {
	onNetwork(t, func(t *testing.T, n *network) {
		n.Answered("www.shop.example")
		n.down["www.shop.example"] = true
		assert.Equal(t, Unknown, n.blame("img.shop.example", false))
		assert.False(t, n.Condition().Sick())
	})
}

func TestWithoutWitnessesOnlyManyUnrelatedSitesMakeAWorkerSick(t *testing.T) {
	onNetwork(t, func(t *testing.T, n *network) {
		n.Answered("old.example")
		time.Sleep(witnessLife + time.Second)
		for i := range 2 * manySites {
			assert.Equal(t, Unknown, n.blame(fmt.Sprintf("typo%d.example", i), false))
			assert.Equal(t, Unknown, n.blame(fmt.Sprintf("shop%d.one.example", i), true))
		}
		assert.Equal(t, Unknown, n.blame("two.example", true))
		assert.Equal(t, Worker, n.blame("three.example", true))
		assert.Equal(t, Condition{Fault: fetch.PartResolver}, n.Condition())
		assert.Empty(t, n.probed)

		assert.True(t, n.sickAfter(suspicionLife/2))
		assert.False(t, n.sickAfter(suspicionLife), "nothing could ever clear it otherwise")
	})
}

func TestAProxysFaultIsNeverTheSites(t *testing.T) {
	onNetwork(t, func(t *testing.T, n *network) {
		failure := Failure{Obstacle: fetch.Obstacle{Host: "shop.example", Part: fetch.PartProxy, Telling: true, Own: true}}
		assert.Equal(t, Worker, n.blameFor(failure))
		assert.True(t, n.Condition().Sick())
		n.Answered("good.example")
		assert.Equal(t, Worker, n.blameFor(failure))
		assert.False(t, n.Condition().Sick(), "it refuses only that address")
	})
}
