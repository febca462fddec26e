//go:build unix

package faults

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
)

type fault struct {
	name   string
	strike func(*chaos)
}

// roundOfFaults is every kind of fault in a shuffled order, and then a spell in which only workers suffer. Kills early
// in that spell show the time of recovery, which a fault of Redis would start afresh.
func roundOfFaults(random *rand.Rand) []fault {
	kill, term, freeze := fault{"kill -9", (*chaos).kill}, fault{"SIGTERM", (*chaos).terminate}, fault{"freeze", (*chaos).freeze}
	cut := fault{"connections cut", func(c *chaos) { c.toRedis.Down(); c.toStore.Down(); c.toRedis.Up(); c.toStore.Up() }}
	storm := []fault{
		kill, freeze,
		{"Redis restart", func(c *chaos) { c.disturb(c.restartRedis) }},
		{"Redis wipe", func(c *chaos) { c.disturb(c.wipe) }},
		{"Redis rollback", func(c *chaos) { c.disturb(c.restore) }},
		{"store outage", (*chaos).storeOutage},
		{"busy site", (*chaos).busySite},
		{"sick worker", (*chaos).sickWorker},
		{"provider 429", providerBurst(http.StatusTooManyRequests)},
		{"provider 503", providerBurst(http.StatusServiceUnavailable)},
	}
	calm := []fault{kill, kill, kill, kill, term, term, term, freeze, cut, cut}
	for _, faults := range [][]fault{storm, calm} {
		random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	}
	first := storm[0].strike
	storm[0].strike = func(c *chaos) {
		first(c)
		c.restore = c.backUp()
	}
	return append(storm, calm...)
}

type chaosWorker struct {
	*testkit.Process
	id string
}

// startWorker learns the new worker's id from the fleet's list, where it is the one that started last.
func (c *chaos) startWorker() {
	began := time.Now().Truncate(time.Millisecond)
	w := &chaosWorker{Process: testkit.Spawn(c.t, c.Env, "", c.program, "--listen", "127.0.0.1:0")}
	c.untilLogged(w.Process, "serving")
	testkit.Until(c.t, "the worker to be listed", func() bool {
		workers, _ := c.state.Live.Workers(c.t.Context())
		at := slices.IndexFunc(workers, func(listed live.Worker) bool { return !listed.StartedAt.Before(began) })
		if at >= 0 {
			w.id = workers[at].ID
		}
		return at >= 0
	})
	c.workers = append(c.workers, w)
}

// pick takes a worker out of those that are up.
func (c *chaos) pick() *chaosWorker {
	at := c.random.IntN(chaosWorkers) % len(c.workers)
	picked := c.workers[at]
	c.workers = slices.Delete(c.workers, at, at+1)
	select {
	case <-picked.Exited:
		c.t.Errorf("a worker exited by itself with %d:\n%s", picked.Status, &picked.Stderr)
		c.startWorker()
		return c.pick()
	default:
		return picked
	}
}

func (c *chaos) kill() {
	victim := c.pick()
	victim.Kill()
	c.killed[victim.id] = true
	c.timeRecovery(victim.id)
	c.startWorker()
}

func (c *chaos) terminate() {
	leaving := c.pick()
	c.signal(leaving.Process, syscall.SIGTERM)
	c.running.Go(func() {
		<-leaving.Exited
		assert.Zero(c.t, leaving.Status, "the exit status after SIGTERM")
	})
	c.startWorker()
}

// freeze stops a worker for a time that may or may not outlast its heartbeat. One worker is always left running.
func (c *chaos) freeze() {
	if len(c.workers) == 1 {
		c.thaw(true)
	}
	frozen := c.pick()
	c.signal(frozen.Process, syscall.SIGSTOP)
	c.frozen++
	time.AfterFunc(time.Second+c.upTo(live.DefaultLifetime*3/2), func() {
		_ = frozen.Signal(syscall.SIGCONT)
		c.thaws <- frozen
	})
}

// thaw takes back the workers that run again; with wait, at least one.
func (c *chaos) thaw(wait bool) {
	for wait || len(c.thaws) > 0 {
		c.workers, c.frozen, wait = append(c.workers, <-c.thaws), c.frozen-1, false
	}
}

// storeOutage kills MinIO or freezes it, for up to five seconds.
func (c *chaos) storeOutage() {
	length, kill := c.upTo(5*time.Second), c.random.IntN(2) == 0
	c.disturb(func() {
		c.signal(c.minio.Process, syscall.SIGSTOP)
		if kill {
			c.minio.Kill()
			defer c.minio.Restart(c.t)
		} else {
			defer c.signal(c.minio.Process, syscall.SIGCONT)
		}
		time.Sleep(length)
	})
}
