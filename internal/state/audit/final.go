package audit

import (
	"context"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

// final verifies the collected document behind a final, then judges it again and compares the result with the record.
func (a *auditor) final(ctx context.Context, id string, record *archive.Record) {
	doc, plan := a.parse(id, record), document.PlanID(id)
	var collected *evidence.Evidence
	a.prefix = "collected."
	if source, err := a.archive.Record(ctx, plan); a.usable("record", err) {
		collected = a.collected(ctx, plan, source)
	}
	a.prefix = ""
	if collected == nil && doc != nil {
		// The final repeats all that the collected document is made from.
		collected = a.rebuild(ctx, plan, doc)
	}

	judgement := a.judgement(id, record, doc)
	if judgement == nil || collected == nil {
		return
	}
	texts := map[string]string{}
	for _, page := range judge.QuotedPages(collected, &judgement.Judgement) {
		if b := a.blobs[evidence.OrZero(page.TextBlobRef)]; b != nil && b.err == nil {
			if text, err := document.BlobText(b.data); err == nil {
				texts[page.ID] = text
			}
		}
	}
	want, failures := judge.Review(collected, judgement, texts)
	for _, failure := range failures {
		a.differs("judgement."+failure.Field, "%s", failure.Message)
	}
	a.result.Checked.Quotes = len(evidence.OrZero(judgement.Identity).Candidates) + len(judgement.Specs)
	if want != nil {
		a.compare(record.Evidence, want, "judging the collected evidence again")
		a.result.Checked.Verdicts = len(slices.DeleteFunc(want.Items, func(item evidence.Item) bool { return item.Verdict == nil }))
	}
}

// judgement returns the judgement that is stored with a final, or nil if it cannot be read. doc may be nil.
func (a *auditor) judgement(id string, record *archive.Record, doc *evidence.Evidence) *document.Judgement {
	if len(record.Judgement) == 0 {
		a.differs("judgement", "is missing from the final's record")
		return nil
	}
	judgement, err := document.ParseJudgement(record.Judgement)
	if !a.usable("judgement", err) {
		return nil
	}
	if made := judgement.FinalID(); made != id {
		a.differs("judgement", "is not the one that made this final: it makes %s", made)
	}
	if doc != nil && doc.Judged != nil && doc.JudgementDigest != judgement.Digest() {
		a.differs("judgement_digest", "is %q, and the stored judgement has the digest %q", doc.JudgementDigest, judgement.Digest())
	}
	return judgement
}
