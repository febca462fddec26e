package quota

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
)

// A reader asks for readAhead records at once, and for twice as many each time that they are all there, up to mostReads.
const readAhead, mostReads = 4, 32

const limitedKey = "ledger/marks/limited"

// mark says that something happened on a day.
type mark struct {
	store.Versioned
	Day string `json:"day"`
}

func unlimitedKey(day string) string { return "quota/unlimited/" + day }

// noteUnlimited leaves word, once a day, that the log will not have all of that day's searches.
func (c *Cap) noteUnlimited(ctx context.Context, day string) error {
	c.noting.Lock()
	defer c.noting.Unlock()
	if day <= c.noted {
		return nil
	}
	_, err := c.firstMark(ctx, unlimitedKey(day), day)
	if err == nil {
		c.noted = day
	}
	return err
}

func (c *Cap) firstMark(ctx context.Context, key, day string) (*mark, error) {
	if standing, err := store.LoadOptional[mark](ctx, c.Store, key); standing != nil || err != nil {
		return standing, err
	}
	return store.SaveFirst(ctx, c.Store, key, &mark{Day: day})
}

// openDay reads the log of the day that was last asked for, and begins it if nobody has.
func (c *Cap) openDay(ctx context.Context) error {
	c.mu.Lock()
	t := newTally(c.today)
	c.mu.Unlock()
	if t.day == c.tally.day {
		return nil
	}
	if err := c.catchUp(ctx, t, readAhead); err != nil {
		return err
	}
	if t.next == 0 {
		first := newDraft(t, c.Limits)
		if err := c.countMorning(ctx, first); err != nil {
			return err
		}
		if err := c.create(ctx, first); err != nil && !errors.Is(err, store.ErrExists) {
			return err
		}
		if err := c.catchUp(ctx, t, readAhead); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tally, c.held, c.current, c.recount = t, map[int]*holding{}, nil, recount{running: c.recount.running}
	return nil
}

// countMorning gives a day's first record what was sent before it, so that a limit set at noon counts the morning. That
// takes a walk over the ledger, which is left out when every sender of the day would have begun the log or left word.
func (c *Cap) countMorning(ctx context.Context, first *draft) error {
	day := first.tally.day
	limited, err := c.firstMark(ctx, limitedKey, day)
	if err != nil {
		return err
	}
	unlimited, err := store.LoadOptional[mark](ctx, c.Store, unlimitedKey(day))
	if err != nil || unlimited == nil && limited.Day < day {
		return err
	}
	return c.eachOn(ctx, day, func(entry *ledger.Entry) { first.take(entry.Scope, ledger.Key(entry.Plan, entry.Search.ID)) })
}

func (c *Cap) eachOn(ctx context.Context, day string, visit func(*ledger.Entry)) error {
	midnight, err := time.Parse(time.DateOnly, day)
	if err != nil {
		return err
	}
	return c.Ledger.Each(ctx, ledger.Period{Since: midnight, Until: midnight.Add(24 * time.Hour)}, visit)
}

// catchUp reads a log to its end.
func (c *Cap) catchUp(ctx context.Context, t *tally, count int) error {
	records := make([]*record, count)
	var group errgroup.Group
	for i := range records {
		group.Go(func() (err error) {
			records[i], err = c.read(ctx, logKey(t.day, t.next+i))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if end := slices.Index(records, nil); end >= 0 {
		records = records[:end]
	}
	c.mu.Lock()
	for _, r := range records {
		c.apply(t, r)
	}
	c.mu.Unlock()
	if len(records) < count {
		return nil
	}
	return c.catchUp(ctx, t, min(2*count, mostReads))
}

// read returns a record, or nil. One of the first release is given the scopes that it lacks, if they matter.
func (c *Cap) read(ctx context.Context, key string) (*record, error) {
	r, err := store.LoadOptional[record](ctx, c.Store, key)
	if r == nil || len(r.Searches) == 0 || strings.HasPrefix(r.Searches[0], fillerPrefix) {
		return r, err
	}
	r.Taken = map[string][]string{}
	var plan, scope string
	for _, search := range r.Searches {
		if its := ledger.PlanOf(search); its != plan && c.Scope != nil {
			if scope, err = c.Ledger.ScopeOf(ctx, its); err != nil {
				return nil, err
			}
			plan = its
		}
		r.Taken[scope] = append(r.Taken[scope], search)
	}
	return r, nil
}
