package job

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// ErrClaimLost says that the job was stopped, resumed or lost since the step was claimed, or that another worker has
// taken the step over. The handler must begin nothing more.
var ErrClaimLost = errors.New("the step's claim is no longer this handler's")

// watchAttempts is how many races a checkpoint write may lose. Only other dispatchers and changes of state are rivals.
const watchAttempts = 20

// checkpointer is the part of a dispatch claim that its searches share.
type checkpointer struct {
	// writing keeps siblings from racing each other.
	writing sync.Mutex
	queued  []tasks.Step
}

// Mark writes searches to the checkpoint and lets the job's pages start. It fails with ErrClaimLost unless this claim
// still holds the dispatch of an active job: whoever loses that race sends nothing.
func (c *Claim) Mark(ctx context.Context, searches ...planner.Search) error {
	_, err := c.write(ctx, searches, true)
	return err
}

// Record copies searches from the ledger to the checkpoint, whatever has become of the claim. An outcome that comes
// after its job was stopped in doubt resumes the job, unless an operator has retried it since.
func (c *Claim) Record(ctx context.Context, submission *archive.Submission, searches ...planner.Search) error {
	job, err := c.write(ctx, searches, false)
	if err == nil && job.state == evidence.JobNeedsReconciliation && job.steps["retried_as"] == "" &&
		!slices.ContainsFunc(searches, func(search planner.Search) bool { return !search.Settled() }) {
		_, err = c.board.Submit(ctx, c.Job, submission, lateOutcome)
	}
	return err
}

// write watches the checkpoint and the job's record. Steps live apart from both, so the fan-out causes no conflict.
func (c *Claim) write(ctx context.Context, searches []planner.Search, marking bool) (snapshot, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	for range watchAttempts {
		var written fields
		var refusal error
		err := c.board.redis.Watch(ctx, func(tx *redis.Tx) error {
			job, err := c.read(ctx, tx)
			if err != nil {
				return err
			}
			var updated *checkpoint
			if updated, refusal = c.toUpdate(job, marking); updated == nil {
				return nil
			}
			updated.merge(searches)
			if written, err = c.commit(ctx, tx, updated, marking); err == nil {
				maps.Copy(written, job)
			}
			return err
		}, checkpointKey(c.Job), jobKey(c.Job))
		if errors.Is(err, redis.TxFailedErr) {
			continue
		}
		if err = cmp.Or(c.board.fault(err), refusal); err != nil {
			return snapshot{}, err
		}
		job, err := parseSnapshot(c.Job, written)
		if err == nil {
			c.queued, err = advance(ctx, job, c.queued, c.board.queues.Enqueue)
		}
		return job, err
	}
	return snapshot{}, evidence.Errorf(evidence.CodeCheckpointConflict, "the checkpoint of %s changed under %d writes in a row", c.Job, watchAttempts)
}

func (c *Claim) read(ctx context.Context, tx *redis.Tx) (fields, error) {
	names := []string{"format", "state", "run", "retried_as"}
	pipe := tx.Pipeline()
	record := pipe.HMGet(ctx, jobKey(c.Job), names...)
	holder, saved := pipe.HGet(ctx, stepsKey(c.Job), "claim:"+string(c.Step)), pipe.Get(ctx, checkpointKey(c.Job))
	if err := exec(ctx, pipe); err != nil {
		return nil, err
	}
	job := zip(names, record)
	job["holder"], job["checkpoint"] = holder.Val(), saved.Val()
	return job, nil
}

// toUpdate returns the checkpoint if it may be written. It returns nothing for a job that no longer has one.
func (c *Claim) toUpdate(job fields, marking bool) (*checkpoint, error) {
	state := evidence.JobState(job["state"])
	switch {
	case job.number("format") > store.Format, marking && (!state.Active() || job["holder"] != c.Token):
		return nil, ErrClaimLost
	case state == "" || state == evidence.JobCollected:
		return nil, nil
	}
	return parseCheckpoint(c.Job, job["checkpoint"])
}

func (c *Claim) commit(ctx context.Context, tx *redis.Tx, updated *checkpoint, marking bool) (fields, error) {
	changes := []string{"updated", strconv.FormatInt(time.Now().UnixMilli(), 10)}
	if marking {
		changes = append(changes, "cleared", "1")
	}
	for _, search := range updated.Searches {
		if search.Settled() {
			changes = append(changes, "found:"+search.ID, encode(planner.FoundBy(search.Search)))
		}
	}
	var steps *redis.MapStringStringCmd
	_, err := tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error {
		pipe.Set(ctx, checkpointKey(c.Job), encode(updated), 0)
		pipe.HSet(ctx, stepsKey(c.Job), changes)
		pipe.Publish(ctx, c.board.events.channel(c.Job), "")
		steps = pipe.HGetAll(ctx, stepsKey(c.Job))
		return nil
	})
	return steps.Val(), err
}
