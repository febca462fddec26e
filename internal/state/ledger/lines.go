package ledger

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"example.com/refleet/internal/state/store"
)

// struck fills a line that no entry may have. It decodes as an Entry, and no other is as short.
const struck = `{"format":2,"struck":true}`

// Line is a key for a search's entry. The entry goes on the search's first line that is not struck out, which is line 0
// unless a related plan has wanted the same search.
type Line struct {
	Plan, Search string
	Number       int
}

func (line Line) key() string {
	if line.Number == 0 {
		return Key(line.Plan, line.Search)
	}
	return Key(line.Plan, line.Search) + "-" + strconv.Itoa(line.Number)
}

// lineOf undoes key, for a name without its folder.
func lineOf(name string) (line Line) {
	line.Plan, name, _ = strings.Cut(name, ".")
	line.Search, name, _ = strings.Cut(name, "-")
	line.Number, _ = strconv.Atoi(name)
	return line
}

// Claim is how a sender comes to be the only one among related plans. Its zero value serves a plan that has never run
// and retries none.
//
// A sender notes its own free line, then those of its rivals, strikes theirs out, and enters the search on its own. Two
// cannot both succeed: each would have noted its own line after the other had struck the one before it, and so after the
// other had noted its own. No lease or clock has a part in that.
type Claim struct {
	// Line is the number of the sender's own.
	Line   int
	Rivals []Line
}

// strikeOut keeps any entry off a line, and reports false if it has one already.
func (l *Ledger) strikeOut(ctx context.Context, line Line) (bool, error) {
	err := l.store.Create(ctx, line.key(), store.Object{Data: []byte(struck), MediaType: store.JSON})
	if !errors.Is(err, store.ErrExists) {
		return err == nil, err
	}
	standing, err := store.Load[Entry](ctx, l.store, line.key())
	if isForgotten(err) { // A fence does as well.
		return true, nil
	}
	return err == nil && standing.Struck, err
}

// current returns a search's first line that is not struck out, and its entry, which is nil if the line is free.
func (l *Ledger) current(ctx context.Context, line Line) (Line, *Entry, error) {
	for ; ; line.Number++ {
		if entry, err := store.LoadOptional[Entry](ctx, l.store, line.key()); entry == nil || !entry.Struck {
			return line, entry, err
		}
	}
}
