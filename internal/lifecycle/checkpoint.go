package lifecycle

import (
	"cmp"
	"context"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Submission returns the request that came with a lease.
func Submission(lease *live.Lease) (*archive.Submission, error) {
	submission, err := store.Decode[archive.Submission]("the queued request of "+lease.Job, lease.SubmissionJSON())
	if err != nil {
		return nil, err
	}
	return submission, submission.Check(lease.Job)
}

// InProgress returns a checkpoint's searches as evidence, if that follows the schema and answers the request.
func InProgress(submission *archive.Submission, searches []planner.Search) (*evidence.Evidence, error) {
	results := submission.Results()
	results.Searches = searches
	doc := planner.Checkpoint(results)
	_, err := document.MarshalEvidence(doc)
	if err = cmp.Or(err, planner.Answers(doc, submission.Request)); err != nil {
		return nil, store.Damaged("the checkpoint of "+doc.ID, err)
	}
	return doc, nil
}

// Checkpoint returns a job's in-progress evidence, or a CodeNotFound error. One that Redis lacks is rebuilt from the
// ledger.
func (j *Jobs) Checkpoint(ctx context.Context, id string) (*evidence.Evidence, error) {
	submission, err := j.archive.Submission(ctx, id)
	if err != nil {
		return nil, err
	}
	searches, err := promptly(ctx, func() ([]planner.Search, error) { return j.live.Checkpoint(ctx, id) })
	if err != nil {
		return nil, err
	}
	if len(searches) == 0 {
		entries, err := j.ledger.Entries(ctx, submission.Request)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry != nil {
				searches = append(searches, entry.Search)
			}
		}
	}
	if len(searches) == 0 {
		return nil, evidence.Errorf(evidence.CodeNotFound, "job %s has no checkpoint", id)
	}
	return InProgress(submission, searches)
}

// Record copies searches from the ledger to the checkpoint, whatever has become of the lease. An outcome that comes
// after its job was stopped in doubt asks for the job to be resumed.
func (j *Jobs) Record(ctx context.Context, lease *live.Lease, submission *archive.Submission, searches ...planner.Search) error {
	state, err := lease.Record(ctx, searches...)
	if err == nil && state == evidence.JobNeedsReconciliation && !slices.ContainsFunc(searches, func(s planner.Search) bool { return !s.Settled() }) {
		_, err = j.restart(ctx, submission, lateOutcome)
	}
	return err
}
