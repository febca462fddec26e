package lifecycle

import (
	"context"
	"fmt"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// inherit ties a recheck or a follow-up to the plan that it comes of, and gives a follow-up's submission what it keeps of that
// plan's evidence. A resumed or retried follow-up has that already.
func (j *Jobs) inherit(ctx context.Context, submission *archive.Submission) error {
	if submission.Request.Plan.Rechecks != "" {
		return j.archive.SaveSequel(ctx, submission.Request)
	}
	if submission.Request.Plan.Extends == "" || submission.Earlier.FollowUps > 0 {
		return nil
	}
	err := j.extend(ctx, submission)
	if err == nil {
		return nil
	}
	// One that was accepted before has its own copy, whatever has become of the evidence since.
	if accepted, lookErr := j.archive.Submission(ctx, submission.Request.ID()); lookErr == nil {
		*submission, err = *accepted, nil
	}
	return err
}

func (j *Jobs) extend(ctx context.Context, submission *archive.Submission) error {
	request := submission.Request
	id := request.Plan.Extends
	refuse := func(format string, args ...any) error {
		return evidence.Invalid(evidence.Failure{Field: "plan.extends", Message: fmt.Sprintf(format, args...)})
	}
	before, err := j.submissionIn(ctx, request.Scope, "plan.extends", id)
	if err != nil {
		return err
	}
	if before.Earlier.FollowUps >= planner.MaxFollowUps {
		return refuse("%s is the last of the %d follow-ups that a chain may have; extend an earlier one, or begin a new plan", id, planner.MaxFollowUps)
	}
	record, err := j.archive.Record(ctx, id)
	switch {
	case evidence.CodeOf(err) == evidence.CodeNotFound:
		return refuse("%s has no collected evidence: its job is still in progress, or has stopped", id)
	case err != nil:
		return err
	case record.Rules.Assembling > version.Assembling: // Copying it would drop what this build does not know.
		return evidence.Errorf(evidence.CodeHost, "%s cannot be extended, since later rules made it: %w", id, store.ErrNewerFormat)
	}
	doc, err := record.Intact(id)
	if err != nil {
		return err
	}
	if err := planner.Answers(doc, before.Request); err != nil {
		return store.Damaged("the stored evidence "+id, err)
	}
	submission.Earlier = before.Earlier.Extend(before.Request.Links, doc, record.Rules.Measuring, request)
	if request.UserImage == nil {
		submission.Photo, submission.Measuring = before.Photo, before.Measuring
	}
	return j.archive.SaveSequel(ctx, request)
}

// submissionIn returns the plan that a request's field names. Another scope's is as good as unknown: two scopes share nothing.
func (j *Jobs) submissionIn(ctx context.Context, scope, field, id string) (*archive.Submission, error) {
	submission, err := j.archive.Submission(ctx, id)
	foreign := err == nil && submission.Request.Scope != scope
	if evidence.CodeOf(err) == evidence.CodeForgotten {
		tombstone, fault := j.archive.Tombstone(ctx, id)
		if fault != nil {
			return nil, fault
		}
		foreign = tombstone == nil || tombstone.Scope != scope
	}
	if foreign || evidence.CodeOf(err) == evidence.CodeNotFound {
		return nil, evidence.Errorf(evidence.CodeNotFound, "%s: no plan in this scope has the id %s", field, id)
	}
	return submission, err
}
