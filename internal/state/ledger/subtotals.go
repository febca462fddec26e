package ledger

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"
	"time"

	"example.com/refleet/internal/state/listing"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const (
	subtotalsFolder = "usage"
	// worthASubtotal is from how many entries on a page is given one.
	worthASubtotal = 32
)

// page is the entries that were last written on one day, or in one hour of today.
type page struct {
	key     string
	entries int
	// names has a line for each, which takes a third of the room of a list.
	names strings.Builder
	// digest takes in each one's name, size and time, so it changes when any entry comes, goes or is rewritten.
	digest hash.Hash
}

// subtotal is what a page came to. It counts only while the page is listed as it was then, so it may be lost or stale at no risk.
type subtotal struct {
	store.Versioned
	Listing string              `json:"listing"`
	Rows    []evidence.UsageRow `json:"rows"`
	// Open are the names of the entries that Rows leaves out, since their outcomes or scopes may yet change.
	Open []string `json:"open,omitempty"`
}

// pages lists the ledger, and returns the pages that may have a search which was sent since a time.
func (l *Ledger) pages(ctx context.Context, since time.Time) (map[string]*page, error) {
	pages, today := map[string]*page{}, time.Now().UTC().Truncate(day)
	for listed, err := range l.entries(ctx) {
		if err != nil {
			return nil, err
		}
		span, name := day, time.DateOnly
		if listed.Modified.Truncate(day).Equal(today) {
			span, name = time.Hour, "hour-15" // Tomorrow's take the same keys.
		}
		if listed.Modified.Truncate(span).Add(span + clockSlack).Before(since) {
			continue
		}
		key := subtotalsFolder + "/" + listed.Modified.UTC().Format(name)
		if pages[key] == nil {
			pages[key] = &page{key: key, digest: sha256.New()}
		}
		p := pages[key]
		p.entries++
		p.names.WriteString(listed.Name + "\n")
		_, _ = fmt.Fprintln(p.digest, listed.Name, listed.Size, listed.Modified.UnixNano())
	}
	return pages, nil
}

// count returns a page's paid searches in a period, with their scopes.
func (l *Ledger) count(ctx context.Context, p *page, period Period) (counts, error) {
	chosen, digest := counts{}, hex.EncodeToString(p.digest.Sum(nil))
	choose := func(_ string, entry *Entry, _ bool) {
		if entry.paid() && period.has(entry.Search.SentAt.Time) {
			chosen.add(entry)
		}
	}
	names := listing.Of(strings.SplitSeq(strings.TrimSuffix(p.names.String(), "\n"), "\n"))
	if p.entries < worthASubtotal {
		return chosen, l.read(ctx, names, choose)
	}

	saved, _ := store.LoadOptional[subtotal](ctx, l.store, p.key) // One that cannot be read is made again.
	current := saved != nil && saved.Listing == digest
	if current && !slices.ContainsFunc(saved.Rows, period.splits) {
		for _, row := range saved.Rows {
			if count := row.Searches; period.has(startOf(row)) {
				row.Searches = 0
				chosen[row] += count
			}
		}
		return chosen, l.read(ctx, listing.Of(slices.Values(saved.Open)), choose)
	}

	settled, made := counts{}, subtotal{Listing: digest}
	err := l.read(ctx, names, func(name string, entry *Entry, final bool) {
		switch choose(name, entry, final); {
		case !final:
			made.Open = append(made.Open, name)
		case entry.paid():
			settled.add(entry)
		}
	})
	if made.Rows = settled.rows(); err == nil && !current {
		_ = store.Save(ctx, l.store, p.key, &made) // Whoever checks the bill may have no right to write.
	}
	return chosen, err
}

const day = 24 * time.Hour

func startOf(row evidence.UsageRow) time.Time {
	start, _ := time.Parse(time.DateOnly, row.Day)
	return start
}

// splits reports whether the period begins or ends within a row's day.
func (p Period) splits(row evidence.UsageRow) bool {
	start := startOf(row)
	within := func(t time.Time) bool { return t.After(start) && t.Before(start.Add(day)) }
	return within(p.Since) || within(p.Until)
}
