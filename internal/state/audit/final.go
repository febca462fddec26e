package audit

import (
	"cmp"
	"context"
	"errors"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// final checks the collected document behind a final, then the final against that and its judgement.
func (a *auditor) final(ctx context.Context, id string, record *archive.Record) {
	doc, plan := a.open(id, record), document.PlanID(id)
	var collected *evidence.Evidence
	a.prefix = "collected."
	source, err := a.archive.Record(ctx, plan)
	if a.usable("record", err) {
		collected = a.collected(ctx, plan, source)
	}
	a.prefix = ""
	judgement := a.judgement(id, record)
	switch {
	case doc == nil:
		return
	case collected == nil:
		a.sources(ctx, plan, record, doc) // The final repeats all that the collected document is made from.
		return
	}
	a.follows(record, source.Versioned, "collected evidence")
	if judgement == nil || doc.Judged == nil {
		return
	}
	pages, err := archive.Pages(ctx, a, judge.QuotedPages(collected, &judgement.Judgement))
	if !errors.Is(err, archive.ErrTextLost) && !errors.Is(err, archive.ErrAltered) { // Those have their difference.
		a.usable("pages", err)
	}

	first := record.Rules.Judging <= firstRules
	a.claims(doc, collected, judgement)
	a.ratios(doc)
	a.photoClaim(doc)
	a.quotes(&judgement.Judgement, pages, first)
	if first {
		a.firstFinal(doc, collected, &judgement.Judgement)
	}
	a.judgeAgain(ctx, doc, collected, record, pages)
	for _, item := range doc.Items {
		if item.Verdict != nil {
			a.result.Checked.Verdicts++
		}
	}
}

// judgement returns the judgement that is stored with a final, or nil if it cannot be read.
func (a *auditor) judgement(id string, record *archive.Record) *document.Judgement {
	if len(record.Judgement) == 0 {
		a.differs("judgement", "is missing from the final's record")
		return nil
	}
	judgement, err := document.StoredJudgement(record.Judgement)
	if err != nil {
		a.differs("judgement", "cannot be read: %v", err)
		return nil
	}
	if made := judgement.FinalID(); made != id {
		a.differs("judgement", "is not the one that made this final: it makes %s", document.Clip(made, shownLength))
	}
	return judgement
}

// judgeAgain compares a final with what today's rules make of its judgement.
func (a *auditor) judgeAgain(ctx context.Context, doc, collected *evidence.Evidence, record *archive.Record, pages map[string]shape.Page) {
	report := a.recomputed(record.Rules.Judging, version.Judging)
	judgement, err := document.ParseJudgement(record.Judgement)
	if err != nil {
		report("judgement", "would be refused today: %s", evidence.AsError(err).Message)
		return
	}
	want, failures := judge.Review(collected, judgement, pages)
	for _, failure := range failures {
		report("judgement."+failure.Field, "would be refused today: %s", failure.Message)
	}
	if want != nil {
		if err := archive.NoteDisputes(ctx, a, want, pages); err != nil {
			if want.Unknowns = doc.Unknowns; !errors.Is(err, archive.ErrTextLost) && !errors.Is(err, archive.ErrAltered) {
				a.usable("pages", err)
			}
		}
		keepRefusedProofs(want, doc)
		compare("", doc, want, "judging it today", report)
	}
}

// keepRefusedProofs gives the claims that today's rules refuse their stored proofs, since the refusal has been reported.
func keepRefusedProofs(want, doc *evidence.Evidence) {
	for i := range want.SpecQuotes {
		want.SpecQuotes[i].Proof = cmp.Or(want.SpecQuotes[i].Proof, at(doc.SpecQuotes, i).Proof)
	}
	candidates := evidence.OrZero(want.Identity).Candidates
	for i := range candidates {
		candidates[i].Proof = cmp.Or(candidates[i].Proof, at(evidence.OrZero(doc.Identity).Candidates, i).Proof)
	}
}
