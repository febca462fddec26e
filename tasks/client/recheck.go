package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/recheck"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Recheck reads a final's quoted pages afresh, and says of each claim whether it holds, has changed or is unreadable. It sends no
// search and needs no key. Each call looks again, and what it reads is stored as evidence in the final's scope.
//
// Given the id of such evidence, it returns that recheck again, once its job has ended.
func (c *Client) Recheck(ctx context.Context, id string) (*evidence.Recheck, error) {
	ticket, err := c.SubmitRecheck(ctx, id)
	if err != nil {
		return nil, err
	}
	if _, err := ticket.Wait(ctx); err != nil {
		return nil, err
	}
	return c.Rechecked(ctx, ticket.ID)
}

// SubmitRecheck starts the job behind Recheck. Given a recheck's own id, it joins or resumes that job.
func (c *Client) SubmitRecheck(ctx context.Context, id string) (*Ticket, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	plan := document.PlanID(id)
	submission, err := c.state.Archive.Submission(ctx, plan)
	switch {
	case err != nil:
		return nil, err
	case id == plan && submission.Request.Plan.Rechecks != "":
		return c.submit(ctx, submission, nil)
	case id == plan:
		return nil, evidence.Invalid(evidence.Failure{Field: "id", Message: id + " is a plan's id, and has no claims; give the id that finalize returned"})
	}
	final, claims, err := c.claims(ctx, id)
	if err != nil {
		return nil, err
	}
	request := &document.Request{
		Intent: final.Intent, Text: final.Text, Keep: final.Keep, Changeable: final.Changeable, Depth: final.Depth, Locale: final.Locale,
		Scope: submission.Request.Scope, Plan: document.Plan{Rechecks: id, Nonce: rand.Text()},
	}
	for _, page := range quoted(final, claims) {
		request.Links = append(request.Links, page.URL)
	}
	request.Plan.MaxPages = len(request.Links)
	return c.submit(ctx, &archive.Submission{Request: request}, nil)
}

// Rechecked compares the evidence that a recheck collected with its final, by today's rules. It needs only the store.
func (c *Client) Rechecked(ctx context.Context, id string) (*evidence.Recheck, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	doc, err := c.state.Archive.Evidence(ctx, document.PlanID(id))
	if err != nil {
		return nil, err
	}
	if doc.Rechecks == "" {
		return nil, evidence.Invalid(evidence.Failure{Field: "id", Message: doc.ID + " is not the evidence of a recheck"})
	}
	final, claims, err := c.claims(ctx, doc.Rechecks)
	if err != nil {
		return nil, err
	}
	result := &evidence.Recheck{EvidenceID: doc.ID, FinalID: final.ID, Claims: make([]evidence.Rechecked, len(claims))}
	// earlier has the final's pages by the id of their new reading.
	earlier := map[string][]evidence.Page{}
	for _, then := range quoted(final, claims) {
		at := slices.IndexFunc(doc.Pages, func(page evidence.Page) bool { return urlpolicy.Key(page.URL) == urlpolicy.Key(then.URL) })
		if at < 0 {
			return nil, store.Damaged("evidence/"+doc.ID, evidence.Errorf(evidence.CodeInternal, "it lacks %s of its final", then.ID))
		}
		now := doc.Pages[at]
		earlier[now.ID] = append(earlier[now.ID], then)
		for i, claim := range claims {
			if claim.PageID == then.ID && now.Status != evidence.Read {
				result.Claims[i] = claim.Unreadable(then, now)
			}
		}
	}
	ctx, closeScope := memory.Open(ctx) // The earlier texts belong to the same piece of work as the new ones.
	defer closeScope()
	faults, err := archive.Distil(ctx, c.state.Archive, doc, nil, func(record *evidence.Page, saved shape.Page) error {
		now := recheck.NewPage(*record, saved)
		for _, then := range earlier[record.ID] {
			if err := c.recheckPage(ctx, then, now, claims, result.Claims); err != nil {
				return err
			}
		}
		return nil
	})
	if err := cmp.Or(err, cmp.Or(faults...)); err != nil {
		return nil, err
	}
	return result, nil
}

// recheckPage fills in the results of the claims that quote one of the final's pages.
func (c *Client) recheckPage(ctx context.Context, record evidence.Page, now *recheck.Page, claims []recheck.Claim, results []evidence.Rechecked) error {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	saved, err := archive.Pages(ctx, c.state.Archive, []evidence.Page{record})
	if err != nil {
		return err
	}
	then := recheck.NewPage(record, saved[record.ID])
	for i, claim := range claims {
		if claim.PageID == record.ID && ctx.Err() == nil {
			results[i] = claim.Check(then, now)
		}
	}
	return ctx.Err()
}

// claims returns a final, with the claims of the judgement that is stored with it.
func (c *Client) claims(ctx context.Context, id string) (*evidence.Evidence, []recheck.Claim, error) {
	record, err := c.state.Archive.Record(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	final, err := record.Intact(id)
	if err != nil {
		return nil, nil, err
	}
	judgement, err := document.StoredJudgement(record.Judgement)
	if err != nil {
		return nil, nil, store.Damaged("the judgement of "+id, err)
	}
	return final, recheck.Claims(&judgement.Judgement), nil
}

// quoted returns the final's pages that any of the claims quotes.
func quoted(final *evidence.Evidence, claims []recheck.Claim) []evidence.Page {
	return slices.DeleteFunc(slices.Clone(final.Pages), func(page evidence.Page) bool {
		return !slices.ContainsFunc(claims, func(claim recheck.Claim) bool { return claim.PageID == page.ID })
	})
}
