package ledger

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Cap holds a fleet to a number of searches a UTC day.
//
// A day's reservations are a log of numbered, create-only objects. To append, a process must have read all before, so
// the limit holds exactly across processes and owes nothing to Redis. The first object lists what the ledger already
// had that day, so a limit set at noon counts the morning.
type Cap struct {
	ledger *Ledger
	limit  int

	mu       sync.Mutex
	day      string
	next     int
	reserved map[string]bool
}

type reservation struct {
	store.Versioned
	// Searches are ledger keys.
	Searches []string `json:"searches"`
}

// Cap returns a cap of limit searches a day.
func (l *Ledger) Cap(limit int) *Cap { return &Cap{ledger: l, limit: limit} }

// Reserve takes room on now's day for all of a plan's given searches, or for none with a CodeQuota error. A search
// that already has room that day takes no more.
func (c *Cap) Reserve(ctx context.Context, now time.Time, plan string, searches []string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if day := dayOf(now); day > c.day {
		if err := c.begin(ctx, now); err != nil {
			return err
		}
	}
	for {
		var wanted reservation
		for _, search := range searches {
			if !c.reserved[key(plan, search)] {
				wanted.Searches = append(wanted.Searches, key(plan, search))
			}
		}
		if len(wanted.Searches) == 0 {
			return nil
		}
		standing, err := c.append(ctx, &wanted)
		if err != nil {
			return err
		}
		c.apply(standing)
	}
}

// append returns the log's next reservation: wanted, or one that another process made first.
func (c *Cap) append(ctx context.Context, wanted *reservation) (*reservation, error) {
	if len(c.reserved)+len(wanted.Searches) <= c.limit {
		return store.SaveFirst(ctx, c.ledger.store, logKey(c.day, c.next), wanted)
	}
	// There is no room, unless what is wanted is already in the part of the log not yet read.
	unread, err := store.LoadOptional[reservation](ctx, c.ledger.store, logKey(c.day, c.next))
	if err == nil && unread == nil {
		err = evidence.Errorf(evidence.CodeQuota, "WEB_SEARCH_DAILY_LIMIT is %d, %d are taken on %s (UTC), and this job needs %d",
			c.limit, len(c.reserved), c.day, len(wanted.Searches))
	}
	return unread, err
}

// begin reads the day's log as it stands, and starts it if nobody has.
func (c *Cap) begin(ctx context.Context, now time.Time) error {
	day, length := dayOf(now), 0
	for _, err := range c.ledger.store.List(ctx, "quota/"+day) {
		if err != nil {
			return err
		}
		length++
	}
	log := make([]*reservation, max(length, 1))
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for i := range log {
		group.Go(func() (err error) {
			if length == 0 {
				log[i], err = c.start(ctx, now)
			} else {
				log[i], err = store.Load[reservation](ctx, c.ledger.store, logKey(day, i))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.day, c.next, c.reserved = day, 0, map[string]bool{}
	for _, standing := range log {
		c.apply(standing)
	}
	return nil
}

func (c *Cap) start(ctx context.Context, now time.Time) (*reservation, error) {
	var sent reservation
	midnight := now.Truncate(24 * time.Hour)
	err := c.ledger.each(ctx, midnight, midnight.Add(24*time.Hour), func(entry *Entry) {
		sent.Searches = append(sent.Searches, key(entry.Plan, entry.Search.ID))
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(sent.Searches)
	return store.SaveFirst(ctx, c.ledger.store, logKey(dayOf(now), 0), &sent)
}

func (c *Cap) apply(standing *reservation) {
	c.next++
	for _, search := range standing.Searches {
		c.reserved[search] = true
	}
}

func logKey(day string, number int) string { return fmt.Sprintf("quota/%s/%09d", day, number) }
