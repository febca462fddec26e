package live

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
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// writeAttempts is how many races a checkpoint write may lose. Only other dispatchers and changes of state are rivals.
const writeAttempts = 20

// checkpoint is a job's searches, in plan order: a copy of the ledger, and the marks of those about to be sent.
type checkpoint struct {
	store.Versioned
	Searches []planner.Search `json:"searches"`
}

func parseCheckpoint(id, text string) (*checkpoint, error) {
	if text == "" {
		return &checkpoint{}, nil
	}
	return store.Decode[checkpoint]("the checkpoint of "+id, []byte(text))
}

// merge adds searches. An outcome, once there, stays.
func (c *checkpoint) merge(searches []planner.Search) {
	for _, search := range searches {
		switch at := slices.IndexFunc(c.Searches, func(s planner.Search) bool { return s.ID == search.ID }); {
		case at < 0:
			c.Searches = append(c.Searches, search)
		case !c.Searches[at].Settled():
			c.Searches[at] = search
		}
	}
	slices.SortFunc(c.Searches, func(a, b planner.Search) int { // s2 comes before s10.
		return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
	})
}

// Checkpoint returns the searches in a job's checkpoint: none if it has no checkpoint.
func (j *Jobs) Checkpoint(ctx context.Context, id string) ([]planner.Search, error) {
	ctx, cancel := j.briefly(ctx)
	defer cancel()
	text, err := j.redis.Get(ctx, checkpointKey(id)).Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, j.fault(err)
	}
	saved, err := parseCheckpoint(id, text)
	return evidence.OrZero(saved).Searches, err
}

// Searches returns the checkpoint's searches as they were when the step was taken.
func (l *Lease) Searches() ([]planner.Search, error) {
	saved, err := parseCheckpoint(l.Job, l.inputs["checkpoint"])
	return evidence.OrZero(saved).Searches, err
}

// checkpointer is the part of a dispatch's lease that its searches share.
type checkpointer struct {
	// writing keeps siblings from racing each other.
	writing sync.Mutex
	queued  []tasks.Step
	// saved is what the lease last wrote, and savedText its JSON, which need not be parsed when it is read again.
	saved     []planner.Search
	savedText string
}

// Mark writes searches to the checkpoint and lets the job's pages start. It fails with ErrLeaseLost unless this lease
// still holds the dispatch of an active job: whoever loses that race sends nothing.
func (l *Lease) Mark(ctx context.Context, searches ...planner.Search) error {
	_, err := l.write(ctx, searches, true)
	return err
}

// Record copies searches from the ledger to the checkpoint, whatever has become of the lease. It returns the job's
// state, which is empty if the job no longer has a checkpoint.
func (l *Lease) Record(ctx context.Context, searches ...planner.Search) (evidence.JobState, error) {
	job, err := l.write(ctx, searches, false)
	return job.state, err
}

func (l *Lease) write(ctx context.Context, searches []planner.Search, marking bool) (snapshot, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	for range writeAttempts {
		var written fields
		var refusal error
		err := l.jobs.redis.Watch(ctx, func(tx *redis.Tx) error {
			job, watching, err := l.watch(ctx, tx)
			defer func() {
				if watching && written == nil { // Only a commit is sure to have ended the watch.
					tx.Unwatch(context.WithoutCancel(ctx))
				}
			}()
			if err != nil {
				return err
			}
			var updated *checkpoint
			if updated, refusal = l.toUpdate(job, marking); updated == nil {
				return nil
			}
			updated.merge(searches)
			if written, err = l.commit(ctx, tx, updated, marking); err == nil {
				maps.Copy(written, job)
			}
			return err
		})
		if errors.Is(err, redis.TxFailedErr) {
			continue
		}
		if err = cmp.Or(l.jobs.fault(err), refusal); err != nil {
			return snapshot{}, err
		}
		job, err := l.taken.reread(l.Job, written)
		if err == nil {
			l.queued, err = advance(ctx, job, l.queued, l.jobs.queues.Enqueue)
		}
		return job, err
	}
	return snapshot{}, evidence.Errorf(evidence.CodeCheckpointConflict, "the checkpoint of %s changed under %d writes in a row", l.Job, writeAttempts)
}

// watch watches and reads the checkpoint and the job's record, in one round trip. Steps live apart from both, so the
// fan-out causes no conflict.
func (l *Lease) watch(ctx context.Context, tx *redis.Tx) (job fields, watching bool, err error) {
	names := []string{"format", "state", "run", "scope"}
	pipe := tx.Pipeline()
	watch := pipe.Do(ctx, "watch", checkpointKey(l.Job), jobKey(l.Job))
	record := pipe.HMGet(ctx, jobKey(l.Job), names...)
	holder, saved := pipe.HGet(ctx, stepsKey(l.Job), holderField(l.Step)), pipe.Get(ctx, checkpointKey(l.Job))
	err = exec(ctx, pipe)
	job = zip(names, record)
	job["holder"], job["checkpoint"] = holder.Val(), saved.Val()
	return job, watch.Err() == nil, err
}

// toUpdate returns the checkpoint if it may be written. It returns nothing for a job that no longer has one.
func (l *Lease) toUpdate(job fields, marking bool) (*checkpoint, error) {
	state := evidence.JobState(job["state"])
	switch {
	case job.number("format") > Format, marking && (!state.Active() || job["holder"] != l.Token):
		return nil, ErrLeaseLost
	case state == "" || state == evidence.JobCollected:
		return nil, nil
	case job["checkpoint"] == l.savedText:
		return &checkpoint{Searches: slices.Clone(l.saved)}, nil
	}
	return parseCheckpoint(l.Job, job["checkpoint"])
}

func (l *Lease) commit(ctx context.Context, tx *redis.Tx, updated *checkpoint, marking bool) (fields, error) {
	changes := []string{"updated", strconv.FormatInt(time.Now().UnixMilli(), 10)}
	if marking {
		changes = append(changes, "cleared", "1")
	}
	for _, search := range updated.Searches {
		if search.Settled() {
			changes = append(changes, foundField(search.ID), encode(planner.FoundBy(search.Search)))
		}
	}
	l.saved, l.savedText = updated.Searches, encode(updated)
	var steps *redis.MapStringStringCmd
	_, err := tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error {
		pipe.Set(ctx, checkpointKey(l.Job), l.savedText, 0)
		pipe.HSet(ctx, stepsKey(l.Job), changes)
		pipe.Publish(ctx, l.jobs.progressChannel(l.Job), "")
		steps = pipe.HGetAll(ctx, stepsKey(l.Job))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return steps.Val(), nil
}
