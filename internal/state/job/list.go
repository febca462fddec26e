package job

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks/evidence"
)

const indexPrefix = "refleet:index:"

func stateIndex(state evidence.JobState) string { return indexPrefix + "state:" + string(state) }

// List returns a page of jobs, newest first. filter.Limit must be positive. In a fleet its cost follows the page, not
// the backlog.
func (b *Board) List(ctx context.Context, filter evidence.JobFilter) (evidence.JobList, error) {
	list := evidence.JobList{Jobs: []evidence.Job{}}
	source := b.indexed
	if b.dir != nil {
		source = b.inDirectory
	}
	err := source(ctx, filter, func(job evidence.Job) bool {
		switch {
		case filter.State != "" && job.State != filter.State, filter.Scope != "" && job.Scope != filter.Scope, filter.Degraded && !job.Degraded:
		case len(list.Jobs) == filter.Limit:
			last := list.Jobs[len(list.Jobs)-1]
			list.Next = indexEntry(last.SubmittedAt, last.ID)
			return false
		default:
			list.Jobs = append(list.Jobs, job)
		}
		return true
	})
	return list, err
}

// bounds returns the index entries that a filter's jobs lie between: from the first, and before the second.
func bounds(filter evidence.JobFilter) (from, before string) {
	return fmt.Sprintf("%013d", max(filter.Since.UnixMilli(), 0)), cmp.Or(filter.Cursor, "~")
}

// indexed walks the smallest index that holds all of a filter's jobs.
func (b *Board) indexed(ctx context.Context, filter evidence.JobFilter, yield func(evidence.Job) bool) error {
	pipe := b.redis.Pipeline()
	sizes := map[string]*redis.IntCmd{}
	for index, applies := range map[string]bool{
		indexPrefix + "all": true, stateIndex(filter.State): filter.State != "",
		indexPrefix + "scope:" + filter.Scope: filter.Scope != "", indexPrefix + "degraded": filter.Degraded,
	} {
		if applies {
			sizes[index] = pipe.ZCard(ctx, index)
		}
	}
	if err := exec(ctx, pipe); err != nil {
		return b.fault(err)
	}
	index := slices.MinFunc(slices.Collect(maps.Keys(sizes)), func(a, b string) int { return cmp.Compare(sizes[a].Val(), sizes[b].Val()) })

	for from, before := bounds(filter); ; {
		entries, err := b.redis.ZRangeArgs(ctx, redis.ZRangeArgs{
			Key: index, ByLex: true, Rev: true, Start: "(" + before, Stop: "[" + from, Count: int64(filter.Limit + 1),
		}).Result()
		if err != nil || len(entries) == 0 {
			return b.fault(err)
		}
		views, err := b.views(ctx, idsOf(entries))
		if err != nil {
			return err
		}
		for _, view := range views {
			if !yield(view.Job) {
				return nil
			}
		}
		before = entries[len(entries)-1]
	}
}

// inDirectory walks the stored requests, since an embedded Redis knows only its own process's jobs.
func (b *Board) inDirectory(ctx context.Context, filter evidence.JobFilter, yield func(evidence.Job) bool) error {
	ids := b.archive.Submitted(ctx)
	if filter.State != "" && filter.State != evidence.JobCollected {
		ids = b.archive.Unfinished(ctx)
	}
	from, before := bounds(filter)
	var entries []string
	for id, err := range ids {
		if err != nil {
			return err
		}
		submission, err := b.archive.Submission(ctx, id)
		if unreadable(err) {
			continue
		} else if err != nil {
			return err
		}
		entry := indexEntry(submission.SubmittedAt, id)
		if from <= entry && entry < before && (filter.Scope == "" || filter.Scope == submission.Request.Scope) {
			entries = append(entries, entry)
		}
	}
	slices.Sort(entries)
	for _, id := range slices.Backward(idsOf(entries)) {
		job, err := b.Job(ctx, id)
		if !unreadable(err) && (err != nil || !yield(*job)) {
			return err
		}
	}
	return nil
}

func idsOf(entries []string) []string {
	ids := make([]string, len(entries))
	for i, entry := range entries {
		_, ids[i], _ = strings.Cut(entry, ":")
	}
	return ids
}

// Counts returns how many jobs Redis has in each state, and how many doubtful ones have not been retried.
func (b *Board) Counts(ctx context.Context) (byState map[evidence.JobState]int, doubtful int, err error) {
	pipe := b.redis.Pipeline()
	sizes := map[evidence.JobState]*redis.IntCmd{}
	for _, state := range evidence.JobStates() {
		sizes[state] = pipe.ZCard(ctx, stateIndex(state))
	}
	open := pipe.SCard(ctx, "refleet:doubtful")
	if err := exec(ctx, pipe); err != nil {
		return nil, 0, b.fault(err)
	}
	byState = map[evidence.JobState]int{}
	for state, size := range sizes {
		byState[state] = int(size.Val())
	}
	return byState, int(open.Val()), nil
}
