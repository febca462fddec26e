package job

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

var recallScript = script("job", "recall")

// recalledKey is missing from a Redis that is new or may have lost writes, until RecallAll has run.
const recalledKey = "refleet:recalled"

var errInterrupted = errors.New("the job was interrupted: its process ended, or Redis lost it; resuming pays for nothing twice")

// Interrupted reports whether a job from Recall has merely lost its place, so that whoever wants it should submit it
// again.
func Interrupted(job *evidence.Job) bool {
	return job.Error != nil && errors.Is(job.Error, errInterrupted)
}

// unreadable reports a record that a walk passes over, so that it does not hide the rest.
func unreadable(err error) bool {
	return errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNewerFormat)
}

// Recall rebuilds a job from the store alone, or returns a CodeNotFound error.
func (b *Board) Recall(ctx context.Context, id string) (*evidence.Job, error) {
	submission, err := b.archive.Submission(ctx, id)
	if err != nil {
		return nil, err
	}
	job := &evidence.Job{
		ID: id, SubmittedAt: submission.SubmittedAt, UpdatedAt: submission.SubmittedAt,
		Text: listedText(submission.Request), Scope: submission.Request.Scope,
	}
	if job.RetriedAs, err = b.archive.RetriedAs(ctx, id); err != nil {
		return nil, err
	}
	// Asked first: a process that has let go of the job has already stored what became of it.
	running, err := b.runningElsewhere(id)
	if err != nil {
		return nil, err
	}
	if err = b.recallCollected(ctx, job); evidence.CodeOf(err) == evidence.CodeNotFound {
		err = b.recallUnfinished(ctx, job, submission, running)
	}
	if errors.Is(err, store.ErrDamaged) {
		job.State, job.Error, err = evidence.JobNeedsReconciliation, evidence.AsError(err), nil
	}
	return job, err
}

func (b *Board) recallCollected(ctx context.Context, job *evidence.Job) error {
	record, err := b.archive.Record(ctx, job.ID)
	if err != nil {
		return err
	}
	doc, err := record.Parse(job.ID)
	if err != nil {
		return err
	}
	job.State, job.UpdatedAt = evidence.JobCollected, record.StoredAt
	job.Progress, job.Degraded = finishedProgress(doc), len(doc.FailedSearches()) > 0
	return nil
}

func (b *Board) recallUnfinished(ctx context.Context, job *evidence.Job, submission *archive.Submission, running bool) error {
	survey, err := b.Survey(ctx, submission.Request)
	if err != nil {
		return err
	}
	job.Progress.Searches.Total = len(survey.Entries)
	for _, entry := range survey.Entries {
		if entry != nil && entry.Search.Settled() {
			job.Progress.Searches.Done++
		}
	}
	stop, err := b.archive.Stop(ctx, job.ID)
	if stop.At.After(job.UpdatedAt.Time) {
		job.UpdatedAt = stop.At
	}
	switch {
	case len(survey.Doubtful) > 0:
		job.State, job.Error, job.Doubtful = evidence.JobNeedsReconciliation, survey.Doubt(), survey.Doubtful
	case stop.State == evidence.JobCancelled || stop.State == evidence.JobFailed:
		job.State, job.Error = stop.State, stop.Error
	case running || survey.InFlight:
		job.State = evidence.JobRunning
	default:
		job.State, job.Error = evidence.JobFailed, evidence.Errorf(evidence.CodeHost, "%w", errInterrupted)
	}
	return err
}

// RecallAll lists again the unfinished jobs that Redis has lost, so that doubt is still doubt and nothing ends in
// silence. It starts none of them: spending is for a host or an operator to ask for. It returns how many it listed.
func (b *Board) RecallAll(ctx context.Context) (int, error) {
	if done, err := b.redis.HExists(ctx, recalledKey, "done").Result(); done || err != nil || b.dir != nil {
		return 0, b.fault(err)
	}
	walk := rand.Text()
	if err := b.redis.HSet(ctx, recalledKey, "walk", walk).Err(); err != nil {
		return 0, b.fault(err)
	}
	listed, complete := 0, true
	for id, err := range b.archive.Unfinished(ctx) {
		if err != nil {
			return listed, err
		}
		if b.redis.Exists(ctx, jobKey(id)).Val() == 1 {
			continue
		}
		job, err := b.Recall(ctx, id)
		switch {
		case unreadable(err):
			continue
		case err != nil:
			return listed, err
		case job.State == evidence.JobRunning:
			complete = false // Its search is in flight. The next walk sees how that ended.
			continue
		case job.State == evidence.JobCollected,
			time.Since(job.UpdatedAt.Time) > retention && (job.State != evidence.JobNeedsReconciliation || job.RetriedAs != ""):
			continue
		}
		_, err = b.run(ctx, recallScript, id, indexEntry(job.SubmittedAt, id), job.Scope, job.Text,
			string(job.State), encode(job.Error), encode(job.Doubtful), encode(job.Progress), job.RetriedAs)
		if err != nil {
			return listed, err
		}
		listed++
	}
	if !complete || b.redis.HGet(ctx, recalledKey, "walk").Val() != walk { // Redis lost more during the walk.
		return listed, nil
	}
	return listed, b.fault(b.redis.HSet(ctx, recalledKey, "done", walk).Err())
}
