package client

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// Finalize checks a judgement against the saved pages, and returns the final evidence, which is stored with it. The
// same judgement always gives the same final, and the collected evidence never changes. It needs only the store.
//
// A refusal is a CodeValidation error whose Failures list every broken rule. The rules are always this build's: a
// judgement that they refuse is refused even if earlier rules stored a final for it.
func (c *Client) Finalize(ctx context.Context, judgement evidence.Judgement) (*evidence.Evidence, error) {
	raw, err := document.MarshalJudgement(judgement)
	if err != nil {
		return nil, err
	}
	return c.FinalizeJSON(ctx, raw)
}

// FinalizeJSON is Finalize for a judgement as an agent wrote it. The final's id comes from that JSON, so a null and a
// field left out make two finals.
func (c *Client) FinalizeJSON(ctx context.Context, raw []byte) (*evidence.Evidence, error) {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	judgement, err := document.ParseJudgement(raw)
	if err != nil {
		return nil, err
	}
	if c, _, err = c.enter(ctx, judgement.EvidenceID); err != nil {
		return nil, err
	}
	collected, err := c.judged(ctx, judgement)
	if err != nil {
		return nil, err
	}
	pages, err := archive.Pages(ctx, c.state.Archive, judge.QuotedPages(collected, &judgement.Judgement))
	if err != nil {
		return nil, err
	}
	if box := judgement.Photo.Box; box != nil && collected.UserImage != nil {
		size, err := c.state.Archive.PhotoSize(ctx, collected.UserImage)
		if err != nil {
			return nil, err
		}
		judgement.Failures = append(judgement.Failures, judge.CheckBox(*box, size)...)
	}
	final, err := judge.Finalize(collected, judgement, pages)
	if err != nil {
		return nil, err
	}
	if err := archive.NoteDisputes(ctx, c.state.Archive, final, pages); err != nil {
		return nil, err
	}
	standing, err := c.saveFinal(ctx, final, collected, judgement) // Even a write that failed may have landed.
	if err := cmp.Or(c.state.Archive.ConfirmFinal(ctx, final.ID), err); err != nil {
		return nil, err
	}
	return standing, nil
}

// judged returns the collected evidence that a judgement names.
func (c *Client) judged(ctx context.Context, judgement *document.Judgement) (*evidence.Evidence, error) {
	id := judgement.EvidenceID
	refuse := func(message string) error {
		return evidence.Invalid(append([]evidence.Failure{{Field: "evidence_id", Message: message}}, judgement.Failures...)...)
	}
	doc, err := c.state.Archive.Evidence(ctx, id)
	switch {
	case err == nil && doc.Status == evidence.StatusFinal:
		return nil, refuse(fmt.Sprintf("%s is final evidence; judge the collected evidence, %s", id, doc.CollectedID))
	case evidence.CodeOf(err) != evidence.CodeNotFound:
		return doc, err
	}
	switch submitted, fault := c.wasSubmitted(ctx, id); {
	case fault != nil:
		return nil, fault
	case submitted:
		return nil, refuse(id + " has no collected evidence: its job is still in progress, or has stopped")
	case len(judgement.Failures) > 0:
		return nil, refuse(evidence.AsError(err).Message)
	}
	return nil, err
}

// wasSubmitted reports whether a parsed id is that of a stored request.
func (c *Client) wasSubmitted(ctx context.Context, id string) (bool, error) {
	_, err := c.state.Archive.Submission(ctx, id)
	if evidence.CodeOf(err) == evidence.CodeNotFound {
		return false, nil
	}
	return err == nil, err
}

// saveFinal stores a final unless it is there already, and returns the one that stands.
func (c *Client) saveFinal(ctx context.Context, final, collected *evidence.Evidence, judgement *document.Judgement) (*evidence.Evidence, error) {
	data, err := document.MarshalFinal(final, collected)
	if err != nil {
		return nil, fmt.Errorf("the final evidence breaks its schema: %w", err)
	}
	now := evidence.At(time.Now())
	record, err := c.state.Archive.SaveRecord(ctx, final.ID, &archive.Record{
		StoredAt: now, Rules: version.Rules{Judging: version.Judging}, Evidence: data, Judgement: judgement.Given,
	})
	if err != nil {
		return nil, err
	}
	standing, err := record.Parse(final.ID)
	if err != nil {
		return nil, err
	}
	if standing.JudgementDigest != final.JudgementDigest {
		// An id has only eight digits of the digest.
		return nil, evidence.Invalid(evidence.Failure{
			Message: "the id " + final.ID + " belongs to the final of another judgement; change any word of this one",
		})
	}
	if !record.StoredAt.Equal(now.Time) {
		if err := c.state.Archive.SaveRepeat(ctx, final.ID, now); err != nil {
			return nil, err
		}
	}
	return standing, nil
}
