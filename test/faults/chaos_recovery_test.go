//go:build unix

package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// timings are the times from a kill -9 until the last step that the worker held was taken up again.
type timings struct {
	// disturbances goes up at the start and at the end of each fault of a server.
	disturbances atomic.Int64

	mu sync.Mutex
	// clean recoveries met no fault of a server; disturbed ones did.
	clean, disturbed []time.Duration
}

func (t *timings) disturb(fault func()) {
	t.disturbances.Add(1)
	defer t.disturbances.Add(1)
	fault()
}

// hosts counts, by job, the hosts that still want an answer.
type hosts struct {
	mu      sync.Mutex
	waiting map[string]int
}

func (h *hosts) join(id string) (leave func()) {
	h.add(id, 1)
	return func() { h.add(id, -1) }
}

func (h *hosts) add(id string, more int) (now int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.waiting == nil {
		h.waiting = map[string]int{}
	}
	h.waiting[id] += more
	return h.waiting[id]
}

func (h *hosts) waitFor(id string) bool { return h.add(id, 0) > 0 }

// timeRecovery follows the leases of a worker that has just been killed, if it had any.
func (c *chaos) timeRecovery(worker string) {
	killed, disturbances := time.Now(), c.disturbances.Load()
	orphans := slices.DeleteFunc(c.state.Redis.ZRange(c.t.Context(), "refleet:leases", 0, -1).Val(), func(token string) bool {
		return senderOf(token) != worker || c.goesOn(token)
	})
	if len(orphans) == 0 {
		return
	}
	c.running.Go(func() {
		for len(orphans) > 0 && time.Since(killed) < testkit.Deadline && c.t.Context().Err() == nil {
			time.Sleep(200 * time.Millisecond)
			orphans = slices.DeleteFunc(orphans, c.goesOn)
		}
		for _, token := range orphans {
			id, _ := live.ParseToken(token)
			job, err := c.host.Job(c.t.Context(), id)
			c.t.Errorf("%s did not go on after its worker was killed: %+v, %v, with a host waiting: %t", token, job, err, c.hosts.waitFor(id))
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.disturbances.Load() == disturbances {
			c.clean = append(c.clean, time.Since(killed))
		} else {
			c.disturbed = append(c.disturbed, time.Since(killed))
		}
	})
}

// senderOf returns the worker in a lease's token.
func senderOf(token string) string {
	worker, _, _ := strings.Cut(token[strings.LastIndex(token, "/")+1:], "-")
	return worker
}

// goesOn reports whether a lease's step has a result or another holder, or waits for the provider, or its job has ended.
func (c *chaos) goesOn(token string) bool {
	id, name := live.ParseToken(token)
	step := string(name)
	current, err := c.host.Job(c.t.Context(), id)
	if err != nil {
		return evidence.CodeOf(err) == evidence.CodeForgotten
	}
	// Redis has lost it, and only a host starts it again. One that was told of a doubt has left, although a late outcome
	// may have resumed the job since.
	if current.State == evidence.JobFailed {
		return !c.hosts.waitFor(id)
	}
	steps := c.state.Redis.HGetAll(c.t.Context(), "refleet:steps:"+id).Val()
	holder, searches := steps["claim:"+step], current.Progress.Searches
	if holder == "" && current.Wait.Reason == evidence.WaitProvider {
		return true
	}
	return !current.State.Active() || holder != "" && holder != token || steps["done:"+step] != "" || step == "search" && searches.Done == searches.Total
}

// recoveries holds the clean ones to the promise, and describes all.
func (c *chaos) recoveries() string {
	describe := func(times []time.Duration) string {
		if slices.Sort(times); len(times) == 0 {
			return "none"
		}
		return fmt.Sprintf("median %.1f s, longest %.1f s, over %d kills", times[len(times)/2].Seconds(), slices.Max(times).Seconds(), len(times))
	}
	for _, took := range c.clean {
		assert.Less(c.t, took, recoveryBound, "the time from a kill -9 to its jobs going on")
	}
	return fmt.Sprintf("recovery            %s\n  with a server hit %s\n", describe(c.clean), describe(c.disturbed))
}
