package quota

import (
	"slices"
	"time"
)

const (
	// blockLifetime is also how long a job may have to wait for the room of a worker that has died.
	blockLifetime = 20 * time.Second
	// A process's first block is firstBlock, and each next one growth times what it spent of the last.
	firstBlock, growth, largestBlock = 256, 4, 8192
)

// holding is a block of this process's.
type holding struct {
	block
	number int
	// began is a time before any other process could see the block.
	began, lastUse time.Time
	// spent lists its searches by scope, and has the same as a set.
	spent map[string][]string
	has   map[string]bool
	// busiest is the most that one scope has spent.
	busiest int
}

// age goes by both clocks: the one stands still while the machine sleeps, and the other can be set back.
func (h *holding) age() time.Duration {
	return max(time.Since(h.began), time.Now().Round(0).Sub(h.began))
}

// worn reports that it is time for the next block, so that no job has to wait for it.
func (c *Cap) worn(h *holding) bool {
	return 2*len(h.has) >= h.Size || 2*h.busiest > h.PerScope && h.PerScope >= smallestBlock || h.age() > c.lifetime*3/5
}

// idle reports that a block is better given back.
func (c *Cap) idle(h *holding) bool { return time.Since(h.lastUse) > c.lifetime/10 }

// grantAtOnce answers an ask that needs no write. The caller holds mu.
func (c *Cap) grantAtOnce(a *ask) bool {
	if c.tally.day != c.today {
		return false
	}
	lacking := c.tally.lacking(a.keys)
	for _, h := range c.held {
		if h.age() < c.lifetime {
			lacking = slices.DeleteFunc(lacking, func(key string) bool { return h.has[key] })
		}
	}
	if len(lacking) > 0 && !c.spend(a.scope, lacking) {
		return false
	}
	a.answer <- nil
	return true
}

func (c *Cap) spend(scope string, keys []string) bool {
	h := c.current
	if h == nil || h.age() >= c.lifetime || len(h.has)+len(keys) > h.Size || len(h.spent[scope])+len(keys) > c.tally.share(h.number, scope) {
		return false
	}
	h.spent[scope], h.lastUse = append(h.spent[scope], keys...), time.Now()
	h.busiest = max(h.busiest, len(h.spent[scope]))
	for _, key := range keys {
		h.has[key] = true
	}
	if c.worn(h) {
		c.nudge()
	}
	return true
}
