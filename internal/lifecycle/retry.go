package lifecycle

import (
	"context"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// checkRetry refuses a new plan that retries one whose searches may still change.
func (j *Jobs) checkRetry(ctx context.Context, id string, request *document.Request) error {
	retried := request.Plan.RetryOf
	if retried == "" {
		return nil
	}
	if _, err := j.archive.Submission(ctx, id); evidence.CodeOf(err) != evidence.CodeNotFound {
		return err // Nil for a retry that was accepted before.
	}
	if err := j.checkRetried(ctx, request.Scope, retried); !isForgotten(err) {
		return err
	}
	return nil // There is nothing left to reuse or to wait for: the plan starts afresh.
}

func (j *Jobs) checkRetried(ctx context.Context, scope, retried string) error {
	old, err := j.submissionIn(ctx, scope, "plan.retry_of", retried)
	if err != nil {
		return err
	}
	current, err := j.job(ctx, retried)
	if err != nil {
		return err
	}
	survey, err := j.Survey(ctx, old.Request)
	if err == nil && (current.State.Active() || survey.InFlight) {
		return evidence.Invalid(evidence.Failure{Field: "plan.retry_of", Message: retried + " is still running or has a search in flight; retry it once that has ended"})
	}
	return err
}

// linkRetry records that the plan id retries another, if it does.
func (j *Jobs) linkRetry(ctx context.Context, id, retried string) error {
	if retried == "" {
		return nil
	}
	if err := j.ledger.Link(ctx, retried, id); err != nil {
		return err
	}
	return j.live.MarkRetried(ctx, retried, id)
}

// RetryCost says what submitting a request with plan.retry_of would do now, and does none of it.
func (j *Jobs) RetryCost(ctx context.Context, submission *archive.Submission) (*evidence.RetryCost, error) {
	request := submission.Request
	return promptly(ctx, func() (*evidence.RetryCost, error) {
		cost := &evidence.RetryCost{ID: request.ID(), RetryOf: request.Plan.RetryOf, Pays: []evidence.Query{}, Reuses: []evidence.Query{}}
		if err := j.checkRetry(ctx, cost.ID, request); err != nil {
			return nil, err
		}
		retried, err := j.job(ctx, cost.RetryOf)
		if err != nil {
			return nil, err
		}
		existing, err := j.job(ctx, cost.ID)
		if err != nil && evidence.CodeOf(err) != evidence.CodeNotFound {
			return nil, err
		}
		cost.Doubtful = retried.Doubtful
		cost.Joins = existing != nil && (existing.State.Active() || existing.State == evidence.JobCollected)
		free, err := j.free(ctx, submission)
		if err != nil {
			return nil, err
		}
		for i, query := range request.Plan.Queries {
			if cost.Joins || free[i] {
				cost.Reuses = append(cost.Reuses, query)
			} else {
				cost.Pays = append(cost.Pays, query)
			}
		}
		return cost, nil
	})
}

// free reports, in plan order, which searches a request's job would not send.
func (j *Jobs) free(ctx context.Context, submission *archive.Submission) ([]bool, error) {
	sent, err := j.ledger.Entries(ctx, submission.Request)
	if err != nil {
		return nil, err
	}
	kin, err := j.Kin(ctx, submission)
	if err != nil {
		return nil, err
	}
	free := make([]bool, len(sent))
	for i, share := range kin {
		free[i] = sent[i] != nil || share.Inherited != nil || share.Bought != nil || share.Doubt != nil
	}
	return free, nil
}
