package job

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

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
		at, found := slices.BinarySearchFunc(c.Searches, search.ID, func(s planner.Search, id string) int { return cmp.Compare(s.ID, id) })
		switch {
		case !found:
			c.Searches = slices.Insert(c.Searches, at, search)
		case !c.Searches[at].Settled():
			c.Searches[at] = search
		}
	}
}

// document returns the checkpoint as evidence, if that follows the schema and answers the request.
func (c *checkpoint) document(submission *archive.Submission) (*evidence.Evidence, error) {
	doc := planner.Checkpoint(planner.Results{Request: submission.Request, Photo: submission.Photo, Searches: c.Searches})
	_, err := document.MarshalEvidence(doc)
	if err = cmp.Or(err, planner.Answers(doc, submission.Request)); err != nil {
		return nil, store.Damaged("the checkpoint of "+doc.ID, err)
	}
	return doc, nil
}

// Searches returns the checkpoint's searches as they were when the step was claimed.
func (c *Claim) Searches() ([]planner.Search, error) {
	saved, err := parseCheckpoint(c.Job, c.inputs["checkpoint"])
	return evidence.OrZero(saved).Searches, err
}

// CheckCheckpoint reports a checkpoint, as claimed, that does not follow the schema or answer the request.
func (c *Claim) CheckCheckpoint(submission *archive.Submission) error {
	saved, err := parseCheckpoint(c.Job, c.inputs["checkpoint"])
	if err == nil && len(saved.Searches) > 0 {
		_, err = saved.document(submission)
	}
	return err
}

// Checkpoint returns a job's in-progress evidence, or a CodeNotFound error. One that Redis lacks is rebuilt from the
// ledger.
func (b *Board) Checkpoint(ctx context.Context, id string) (*evidence.Evidence, error) {
	submission, err := b.archive.Submission(ctx, id)
	if err != nil {
		return nil, err
	}
	text, err := b.redis.Get(ctx, checkpointKey(id)).Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, b.fault(err)
	}
	saved, err := parseCheckpoint(id, text)
	if err != nil {
		return nil, err
	}
	if text == "" {
		entries, err := b.ledger.Entries(ctx, submission.Request)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry != nil {
				saved.Searches = append(saved.Searches, entry.Search)
			}
		}
		if len(saved.Searches) == 0 {
			return nil, evidence.Errorf(evidence.CodeNotFound, "job %s has no checkpoint", id)
		}
	}
	return saved.document(submission)
}
