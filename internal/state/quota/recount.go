package quota

import (
	"context"
	"maps"
	"time"

	"example.com/refleet/internal/state/ledger"
)

// recount finds out what was spent of blocks whose holders have not closed them.
//
// A holder sends a search only if its block is still alive once the ledger has the entry. So a walk that begins after
// the block's end sees every search that it let through. Each process times that end by its own clock.
type recount struct {
	// wanted says that a job lacks room which is set aside.
	wanted, running bool
	// spent has, for each block that may now be closed, its searches by scope.
	spent map[int]map[string][]string
}

// recountOverdue starts a walk over the ledger if a job needs room that the dead have set aside.
func (c *Cap) recountOverdue(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.recount.wanted || c.recount.running || len(c.recount.spent) > 0 {
		return
	}
	c.recount.wanted = false
	t, overdue := c.tally, c.overdue()
	if len(overdue) == 0 {
		return
	}
	c.recount.running = true
	c.background.Go(func() {
		byHolder := map[string]map[string][]string{}
		for _, holder := range overdue {
			byHolder[holder] = map[string][]string{}
		}
		err := c.eachOn(ctx, t.day, func(entry *ledger.Entry) {
			if spent := byHolder[entry.Holder]; spent != nil {
				spent[entry.Scope] = append(spent[entry.Scope], ledger.Key(entry.Plan, entry.Search.ID))
			}
		})
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.recount.running = false; err != nil || t != c.tally { // The next job that lacks room tries again.
			return
		}
		c.recount.spent = map[int]map[string][]string{}
		for number, holder := range overdue {
			if t.open[number] != nil {
				c.recount.spent[number] = byHolder[holder]
			}
		}
		c.nudge()
	})
}

// overdue returns, by number, the holders of the open blocks of those who have none alive.
func (c *Cap) overdue() map[int]string {
	holders, alive := map[int]string{}, map[string]bool{c.holder: true}
	for number, b := range c.tally.open {
		holders[number] = b.Holder
		if time.Since(b.seen) < c.lifetime*21/20 { // Clocks differ a little in speed.
			alive[b.Holder] = true
		}
	}
	maps.DeleteFunc(holders, func(_ int, holder string) bool { return alive[holder] })
	return holders
}
