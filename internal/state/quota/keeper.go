package quota

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// keep makes all of this process's writes to the log, so that the jobs which wait share one.
func (c *Cap) keep(ctx context.Context) {
	tick := time.NewTicker(c.lifetime / 40)
	defer tick.Stop()
	for {
		again, due, err := false, tick.C, c.openDay(ctx)
		if err != nil {
			due = nil // Opening may walk the ledger, so only a job has it tried again.
		} else {
			c.recountOverdue(ctx)
			again, err = c.append(ctx)
		}
		if err != nil {
			c.fail(err)
		}
		if again {
			continue
		}
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		case <-due:
		}
	}
}

func (c *Cap) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, a := range c.asks {
		a.answer <- err
	}
	c.asks = nil
}

// append writes the record that is due, if any, and reports whether it learned of one: its own or another's.
func (c *Cap) append(ctx context.Context) (again bool, err error) {
	began := time.Now()
	d, refusals := c.draft()
	if d.empty() && len(refusals) == 0 {
		return false, nil
	}
	if !d.empty() {
		switch err := c.create(ctx, d); {
		case err == nil:
			c.settle(d, began, refusals)
			return true, nil
		case !errors.Is(err, store.ErrExists):
			return false, err
		}
	}
	before := c.tally.next
	if err := c.catchUp(ctx, c.tally, readAhead); err != nil || c.tally.next > before {
		return err == nil, err
	}
	if !d.empty() {
		return false, store.Damaged(logKey(c.tally.day, before), errors.New("the store refused to create it, and does not have it"))
	}
	c.settle(d, began, refusals) // A refusal stands once the log is known to be read to its end.
	return false, nil
}

func (c *Cap) create(ctx context.Context, d *draft) error {
	object, err := store.Encode(d.finish())
	if err != nil {
		return err
	}
	return c.Store.Create(ctx, logKey(d.tally.day, d.tally.next), object)
}

// draft decides what to write next, and which asks that leaves without room.
func (c *Cap) draft() (*draft, map[*ask]error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.asks = slices.DeleteFunc(c.asks, c.grantAtOnce)
	last := c.current
	if last != nil && (c.idle(last) || last.age() >= c.lifetime) {
		c.current = nil
	}
	d, refusals := c.draftAsks()
	if c.current != nil && slices.ContainsFunc(slices.Collect(maps.Values(refusals)), isSetAside) { // Its own block may be in the way.
		c.current = nil
		d, refusals = c.draftAsks()
	}
	if c.Blocks && (c.current == nil && len(c.asks) > len(refusals) || c.current != nil && c.worn(c.current)) {
		d.openBlock(c.holder, min(max(firstBlock, growth*len(evidence.OrZero(last).has)), largestBlock))
	}
	return d, refusals
}

func isSetAside(err error) bool { return errors.Is(err, ErrSetAside) }

// draftAsks closes the blocks that are out of use, and then gives room to those who wait.
func (c *Cap) draftAsks() (*draft, map[*ask]error) {
	d, refusals := newDraft(c.tally, c.Limits), map[*ask]error{}
	for _, number := range slices.Sorted(maps.Keys(c.tally.open)) {
		holder, h := c.tally.open[number].Holder, c.held[number]
		if holder == c.holder && (h == nil || h != c.current) { // One with no holding is from a write whose reply was lost.
			d.close(number, evidence.OrZero(h).spent)
		} else if spent, counted := c.recount.spent[number]; counted {
			d.close(number, spent)
		}
	}
	if c.tally.day != c.today {
		return d, refusals
	}
	for _, a := range c.asks {
		if err := d.grant(a.scope, a.keys); err != nil {
			refusals[a] = err
			c.recount.wanted = c.recount.wanted || isSetAside(err)
		}
	}
	return d, refusals
}

// settle takes in a draft that stands, and answers those whom it concerns.
func (c *Cap) settle(d *draft, began time.Time, refusals map[*ask]error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if d.Opens != nil {
		c.current = &holding{block: *d.Opens, number: c.tally.next, began: began, lastUse: time.Now(), spent: map[string][]string{}, has: map[string]bool{}}
		c.held[c.tally.next] = c.current
	}
	if !d.empty() {
		c.apply(c.tally, &d.record)
	}
	c.asks = slices.DeleteFunc(c.asks, func(a *ask) bool {
		if err := refusals[a]; err != nil {
			a.answer <- err
			return true
		}
		return c.grantAtOnce(a)
	})
}

// apply adds a record to a tally, and forgets the blocks that it closes. The caller holds mu.
func (c *Cap) apply(t *tally, r *record) {
	t.apply(r)
	if t != c.tally {
		return
	}
	for _, number := range r.Closes {
		if c.held[number] == c.current {
			c.current = nil
		}
		delete(c.held, number)
		delete(c.recount.spent, number)
	}
}
