package lifecycle

import (
	"context"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// family is the records that tie plans to each other.
type family struct {
	archive *archive.Archive
	ledger  *ledger.Ledger
}

// heir is a plan that holds something of a forgotten one's.
type heir struct {
	evidence.Heir
	// submission is nil if it cannot be read.
	submission *archive.Submission
}

// descendants returns a plan's retries and follow-ups at any remove, elders first, and its own rechecks. The walk goes
// through plans that are forgotten already, since the links between plans hold only ids and are never erased.
func (f family) descendants(ctx context.Context, id string) (heirs []heir, rechecks []string, err error) {
	submission, err := f.archive.Submission(ctx, id)
	if isAbsent(err) {
		submission = nil
	} else if err != nil {
		return nil, nil, err
	}
	seen := map[string]bool{id: true}
	for unvisited := []heir{{evidence.Heir{ID: id}, submission}}; len(unvisited) > 0; unvisited = unvisited[1:] {
		children, itsRechecks, err := f.children(ctx, unvisited[0])
		if err != nil {
			return nil, nil, err
		}
		if unvisited[0].ID == id {
			rechecks = itsRechecks
		}
		for _, child := range children {
			if seen[child.ID] {
				continue
			}
			seen[child.ID] = true
			switch submission, err := f.archive.Submission(ctx, child.ID); {
			case evidence.CodeOf(err) == evidence.CodeNotFound:
				continue
			case isForgotten(err):
			case err == nil:
				child.submission = submission
				fallthrough
			case store.Unreadable(err):
				heirs = append(heirs, child)
			default:
				return nil, nil, err
			}
			unvisited = append(unvisited, child)
		}
	}
	return heirs, rechecks, nil
}

// children returns the plans that may have been made directly from one.
func (f family) children(ctx context.Context, parent heir) (children []heir, rechecks []string, err error) {
	retries, err := f.ledger.RetryIDs(ctx, parent.ID, evidence.OrZero(parent.submission).Request)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range retries {
		children = append(children, heir{Heir: evidence.Heir{ID: id, Relation: evidence.RelationRetry, Of: parent.ID}})
	}
	sequels, err := f.archive.Sequels(ctx, parent.ID)
	for _, sequel := range sequels {
		if sequel.IsRecheck() {
			rechecks = append(rechecks, sequel.ID)
		} else {
			children = append(children, heir{Heir: evidence.Heir{ID: sequel.ID, Relation: evidence.RelationFollowUp, Of: parent.ID}})
		}
	}
	return children, rechecks, err
}

// bequeath makes a plan's heirs whole without it. A follow-up is so already: its request has a copy of what it inherits.
func (f family) bequeath(ctx context.Context, id string, heirs []heir) error {
	for _, heir := range heirs {
		if heir.submission == nil || heir.submission.Request.Plan.RetryOf == "" {
			continue
		}
		var err error
		if heir.submission.Request.Plan.RetryOf == id { // A retry from before links were kept may be found only by the request.
			err = f.ledger.Link(ctx, id, heir.ID)
		}
		if err == nil {
			err = f.ledger.Bequeath(ctx, heir.submission)
		}
		if err != nil && !isAbsent(err) {
			return err
		}
	}
	return nil
}
