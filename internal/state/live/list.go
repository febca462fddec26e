package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks/evidence"
)

// Position is a job's place in a list. It sorts by time of submission when compared as text, and serves as a cursor.
func Position(submitted evidence.Time, id string) string {
	return fmt.Sprintf("%013d:%s", submitted.UnixMilli(), id)
}

var positionPattern = regexp.MustCompile(`^[0-9]{13}:ref-[0-9a-f]{16}$`)

// IsPosition reports whether text can be a Position.
func IsPosition(text string) bool { return positionPattern.MatchString(text) }

// IDs returns the id in each Position.
func IDs(positions []string) []string {
	ids := make([]string, len(positions))
	for i, position := range positions {
		_, ids[i], _ = strings.Cut(position, ":")
	}
	return ids
}

// Bounds returns the positions that a filter's jobs lie between: from the first, and before the second.
func Bounds(filter evidence.JobFilter) (from, before string) {
	return fmt.Sprintf("%013d", max(filter.Since.UnixMilli(), 0)), cmp.Or(filter.Cursor, "~")
}

// Walk yields, newest first, the jobs of the smallest index that holds all of a filter's. It reads a page at a time, so
// its cost does not follow the backlog.
func (j *Jobs) Walk(ctx context.Context, filter evidence.JobFilter, yield func(View) bool) error {
	index, err := j.smallestIndex(ctx, filter)
	if err != nil {
		return err
	}
	for from, before := Bounds(filter); ; {
		positions, err := j.redis.ZRangeArgs(ctx, redis.ZRangeArgs{
			Key: index, ByLex: true, Rev: true, Start: "(" + before, Stop: "[" + from, Count: int64(filter.Limit + 1),
		}).Result()
		if err != nil || len(positions) == 0 {
			return j.fault(err)
		}
		views, err := j.views(ctx, IDs(positions))
		if err != nil {
			return err
		}
		for _, view := range views {
			if !yield(view) {
				return nil
			}
		}
		before = positions[len(positions)-1]
	}
}

func (j *Jobs) smallestIndex(ctx context.Context, filter evidence.JobFilter) (string, error) {
	ctx, cancel := j.briefly(ctx)
	defer cancel()
	pipe := j.redis.Pipeline()
	sizes := map[string]*redis.IntCmd{}
	for index, applies := range map[string]bool{
		allIndex: true, stateIndex(filter.State): filter.State != "", scopeIndex(filter.Scope): filter.Scope != "", degradedIndex: filter.Degraded,
	} {
		if applies {
			sizes[index] = pipe.ZCard(ctx, index)
		}
	}
	if err := exec(ctx, pipe); err != nil {
		return "", j.fault(err)
	}
	return slices.MinFunc(slices.Collect(maps.Keys(sizes)), func(a, b string) int { return cmp.Compare(sizes[a].Val(), sizes[b].Val()) }), nil
}

// Counts returns how many jobs Redis has in each state, and how many doubtful ones have not been retried.
func (j *Jobs) Counts(ctx context.Context) (byState map[evidence.JobState]int, doubtful int, err error) {
	pipe := j.redis.Pipeline()
	sizes := map[evidence.JobState]*redis.IntCmd{}
	for _, state := range evidence.JobStates() {
		sizes[state] = pipe.ZCard(ctx, stateIndex(state))
	}
	open := pipe.SCard(ctx, doubtfulKey)
	if err := exec(ctx, pipe); err != nil {
		return nil, 0, j.fault(err)
	}
	byState = map[evidence.JobState]int{}
	for state, size := range sizes {
		byState[state] = int(size.Val())
	}
	return byState, int(open.Val()), nil
}
