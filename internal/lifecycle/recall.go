package lifecycle

import (
	"context"
	"errors"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// listedTextLength is how much of a request's text a Job shows.
const listedTextLength = 120

var errInterrupted = errors.New("the job was interrupted: its process ended, or Redis lost it; resuming pays for nothing twice")

// interrupted reports whether a job from recall has merely lost its place.
func interrupted(job *evidence.Job) bool {
	return job.Error != nil && errors.Is(job.Error, errInterrupted)
}

// Relist lists again the unfinished jobs that Redis has lost, so that doubt is still doubt and nothing ends in silence.
// It starts none of them: spending is for a host or an operator to ask for. It returns how many it listed.
func (j *Jobs) Relist(ctx context.Context) (int, error) { return j.runner.relist(ctx) }

// jobOf returns what a job shows of its request.
func jobOf(submission *archive.Submission) *evidence.Job {
	request := submission.Request
	return &evidence.Job{
		ID: request.ID(), SubmittedAt: submission.SubmittedAt, UpdatedAt: submission.SubmittedAt,
		Text: document.Shorten(planner.BriefOf(request, submission.Earlier).Text, listedTextLength), Scope: request.Scope,
		Extends: request.Plan.Extends, Rechecks: request.Plan.Rechecks,
	}
}

// recall rebuilds a job from the store alone, or returns a CodeNotFound error.
func (j *Jobs) recall(ctx context.Context, id string) (*evidence.Job, error) {
	submission, err := j.archive.Submission(ctx, id)
	if err != nil {
		return nil, err
	}
	job := jobOf(submission)
	if job.RetriedAs, err = j.archive.RetriedAs(ctx, id); err != nil {
		return nil, err
	}
	// Asked first: a process that has let go of the job has already stored what became of it.
	running, err := j.runner.runsElsewhere(id)
	if err != nil {
		return nil, err
	}
	if err = j.recallCollected(ctx, job); evidence.CodeOf(err) == evidence.CodeNotFound {
		err = j.recallUnfinished(ctx, job, submission.Request, running)
	}
	if errors.Is(err, store.ErrDamaged) {
		job.State, job.Error, err = evidence.JobNeedsReconciliation, evidence.AsError(err), nil
	}
	return job, err
}

func (j *Jobs) recallCollected(ctx context.Context, job *evidence.Job) error {
	record, err := j.archive.Record(ctx, job.ID)
	if err != nil {
		return err
	}
	doc, err := record.Parse(job.ID)
	if err != nil {
		return err
	}
	setCollected(job, doc)
	job.UpdatedAt = record.StoredAt
	return nil
}

func (j *Jobs) recallUnfinished(ctx context.Context, job *evidence.Job, request *document.Request, running bool) error {
	if job.RetriedAs == "" { // The note may have expired.
		retries, err := j.ledger.Retries(ctx, request)
		if err != nil {
			return err
		} else if len(retries) > 0 {
			job.RetriedAs = retries[0].ID()
		}
	}
	survey, err := j.Survey(ctx, request)
	if err != nil {
		return err
	}
	job.Doubtful, job.Progress.Searches.Total = survey.Doubtful, len(survey.Entries)
	for _, entry := range survey.Entries {
		if entry != nil && entry.Search.Settled() {
			job.Progress.Searches.Done++
		}
	}
	note, err := j.archive.Stop(ctx, job.ID)
	if note.At.After(job.UpdatedAt.Time) {
		job.UpdatedAt = note.At
	}
	begun := running || slices.ContainsFunc(survey.Entries, func(entry *ledger.Entry) bool { return entry != nil })
	switch {
	case isCancellation(note), note.State == evidence.JobCancelled && !begun: // The second is a refusalNote.
		job.State, job.Error = note.State, note.Error
	case len(survey.Doubtful) > 0:
		job.State, job.Error = evidence.JobNeedsReconciliation, survey.Doubt()
	case note.State == evidence.JobFailed:
		job.State, job.Error = note.State, note.Error
	case running || survey.InFlight:
		job.State = evidence.JobRunning
	default:
		job.State, job.Error = evidence.JobFailed, evidence.Errorf(evidence.CodeHost, "%w", errInterrupted)
	}
	return err
}
