package lifecycle

import (
	"cmp"
	"context"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// erasurePoll is how often a retry looks whether the plan that it retries has been erased.
const erasurePoll = 50 * time.Millisecond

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
	return j.awaitErasure(ctx, retried) // The plan then starts afresh.
}

// awaitErasure keeps a retry from reusing the searches of a plan that is forgotten, and not yet erased.
func (j *Jobs) awaitErasure(ctx context.Context, forgotten string) error {
	for began := time.Now(); ; {
		if _, err := j.archive.Submission(ctx, forgotten); isAbsent(err) {
			return nil
		} else if err != nil {
			return err
		}
		if time.Since(began) > j.archive.NamingTime {
			return evidence.Errorf(evidence.CodeHost, "%s is still being erased; submit this again once its forget has ended, or has been run again", forgotten)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(erasurePoll):
		}
	}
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

// linkRetry records that the plan id retries another.
func (j *Jobs) linkRetry(ctx context.Context, id, retried string) error {
	if err := j.ledger.Link(ctx, retried, id); err != nil {
		return err
	}
	return j.live.MarkRetried(ctx, retried, id)
}

// confirmRetry follows linkRetry. If the retried plan was forgotten first, its erasure may not have seen the link. A new plan
// whose request was copied from it is then erased too: it has that plan's words, and names blobs that a prune may have taken.
func (j *Jobs) confirmRetry(ctx context.Context, id, retried string, copied bool) error {
	if err := j.archive.Remembered(ctx, retried); !isForgotten(err) {
		return err
	} else if !copied {
		return j.awaitErasure(ctx, retried)
	}
	e := j.newErasure(false)
	return cmp.Or(e.halt(ctx, id), e.eraseHalted(ctx), error(evidence.Forgotten(id)))
}

// RetryCost says what submitting a request with plan.retry_of would do now, and does none of it. It refuses what that would.
func (j *Jobs) RetryCost(ctx context.Context, submission *archive.Submission) (*evidence.RetryCost, error) {
	request := submission.Request
	return promptly(ctx, func() (*evidence.RetryCost, error) {
		cost := &evidence.RetryCost{ID: request.ID(), RetryOf: request.Plan.RetryOf, Pays: []evidence.Query{}, Reuses: []evidence.Query{}}
		existing, err := j.job(ctx, cost.ID)
		if err != nil && evidence.CodeOf(err) != evidence.CodeNotFound {
			return nil, err
		}
		found := evidence.OrZero(existing).State
		if _, err := j.mayStart(ctx, request, submitted, found); err != nil {
			return nil, err
		}
		retried, err := j.job(ctx, cost.RetryOf)
		if err != nil {
			return nil, err
		}
		cost.Doubtful, cost.Joins = retried.Doubtful, found.Active() || found == evidence.JobCollected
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
