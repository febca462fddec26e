package queue

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"
)

const (
	// linger is how long a place is kept after its request. A step that ends or asks again by then needs no round trip for it.
	linger = 100 * time.Millisecond
	// guestPatience is how long a step waits in its slot for a place, and guestPoll how often it asks meanwhile.
	guestPatience = 2 * time.Second
	guestPoll     = 25 * time.Millisecond
	// shortestRefusal is how long a site is left alone that refuses without saying for how long.
	shortestRefusal = time.Second
)

var (
	enterScript   = script("lanes", "site", "enter")
	leaveScript   = script("lanes", "site", "done", "leave") // Its keys, if any, are finished tasks.
	renewScript   = script("lanes", "site", "renew")
	refusedScript = script("lanes", "site", "refused")
)

// SiteFull says that a step should be put off as a Task with this Site. It will have a place there when it next runs.
type SiteFull struct{ Site string }

func (e SiteFull) Error() string { return "the site " + e.Site + " has no place for another request" }

// SiteClosed says that a site was not asked: it has refused every request for too long to wait on, or has said that it will.
type SiteClosed struct {
	Site  string
	Until time.Time
}

func (e SiteClosed) Error() string {
	return fmt.Sprintf("the site %s refuses requests until %s", e.Site, e.Until.UTC().Format(time.RFC3339))
}

// place is the right to have one request open to a site. It runs out unless its pool renews it, so those of a dead
// worker come back by themselves. Its turn's lock guards it.
type place struct {
	site, holder        string
	used, open, refused bool
}

// Enter takes a place for one request, until leave. The turn's first place came with it. If another is not free, the
// error is SiteFull, unless running the step again would only bring it back here: then it waits in line for a while.
func (t *Turn) Enter(ctx context.Context, site string) (leave func(), err error) {
	t.mu.Lock()
	var patience time.Duration
	if slices.Contains(t.visited, site) || slices.ContainsFunc(t.places, func(p *place) bool { return !p.used }) && t.Attempt > 0 {
		patience = guestPatience
	}
	t.mu.Unlock()
	return t.EnterWithin(ctx, site, patience)
}

// EnterWithin is Enter for a step that waits in its slot for as long as patience, such as one with a page open in a
// browser. Requests may be made side by side.
func (t *Turn) EnterWithin(ctx context.Context, site string, patience time.Duration) (leave func(), err error) {
	held, guest := t.reuse(site)
	if held == nil {
		if err := t.pool.enter(ctx, guest, patience); err != nil {
			return nil, err
		}
		t.mu.Lock()
		held, t.places, t.visited = guest, append(t.places, guest), append(t.visited, site)
		t.mu.Unlock()
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		held.open = false
		time.AfterFunc(linger, func() { t.pool.leave(t.drop(func(p *place) bool { return p == held && !p.open })) })
	}, nil
}

// reuse opens a place that the turn has at a site, or else returns one to ask for.
func (t *Turn) reuse(site string) (held, guest *place) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.places {
		if p.site == site && !p.open && !p.refused {
			p.used, p.open = true, true
			return p, nil
		}
	}
	t.guests++
	return nil, &place{site: site, holder: t.id + "#" + strconv.Itoa(t.guests), used: true, open: true}
}

// Refused halves a site's places, and holds all of its readers back for retryAfter. The next refusal makes up for one
// that Redis does not hear of.
func (t *Turn) Refused(ctx context.Context, site string, retryAfter time.Duration) {
	t.mu.Lock()
	for _, p := range t.places {
		p.refused = p.refused || p.site == site
	}
	t.mu.Unlock()
	shutFor := min(max(retryAfter, shortestRefusal), siteMemory)
	refusedScript.Run(ctx, t.pool.redis, nil, t.pool.siteArgs(site, shutFor.Microseconds())...)
}

// isSpare reports whether a place is of no more use to a turn that has given back its slot.
func (t *Turn) isSpare(p *place) bool { return t.ended || p.used && !p.open }

// drop takes places from the turn, for the caller to give back.
func (t *Turn) drop(unwanted func(*place) bool) (dropped []*place) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.places = slices.DeleteFunc(t.places, func(p *place) bool {
		if unwanted(p) {
			dropped = append(dropped, new(*p))
			return true
		}
		return false
	})
	return dropped
}

// siteArgs returns the arguments of a script that begins with lua/site.lua.
func (p *Pool) siteArgs(own ...any) []any {
	return append([]any{p.PerSite, p.Lifetime.Microseconds()}, own...)
}

func (p *Pool) enter(ctx context.Context, guest *place, patience time.Duration) (err error) {
	defer func() {
		if err != nil && patience > 0 { // It is still in line, or has just been given a place.
			p.leave([]*place{{site: guest.site, holder: guest.holder}})
		}
	}()
	for began := time.Now(); ; {
		switch answer, err := enterScript.Run(ctx, p.redis, nil, p.siteArgs(guest.site, guest.holder, patience > 0)...).Int64(); {
		case ctx.Err() != nil && err != nil:
			return ctx.Err()
		case err == nil && answer == 0:
			return nil
		case answer > 0:
			return SiteClosed{Site: guest.site, Until: time.Now().Add(time.Duration(answer) * time.Millisecond)}
		case err != nil || time.Since(began) >= patience: // Putting a step off sits out an outage.
			return SiteFull{guest.site}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(guestPoll):
		}
	}
}

func (p *Pool) leaveArgs(places []*place) []any {
	args := p.siteArgs()
	for _, held := range places {
		args = append(args, held.site, held.holder, held.used && !held.refused)
	}
	return args
}

// leave gives places back. If Redis does not hear of it, they run out.
func (p *Pool) leave(places []*place) {
	if len(places) > 0 {
		leaveScript.Run(context.Background(), p.redis, nil, p.leaveArgs(places)...)
	}
}

// keepPlaces renews the places of the pool's running turns until it closes.
func (p *Pool) keepPlaces() {
	ticker := time.NewTicker(p.Lifetime / 4)
	defer ticker.Stop()
	for {
		select {
		case <-p.closed:
			return
		case <-ticker.C:
		}
		var held []any
		for _, t := range p.running() {
			t.mu.Lock()
			for _, place := range t.places {
				if t.begun && !t.ended {
					held = append(held, place.site, place.holder)
				}
			}
			t.mu.Unlock()
		}
		if len(held) > 0 {
			renewScript.Run(context.Background(), p.redis, nil, p.siteArgs(held...)...)
		}
	}
}
