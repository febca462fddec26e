package audit

import (
	"fmt"
	"math"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// claims checks that a final repeats its collected evidence, and claims what its judgement does. What the rules
// compute is taken from the final itself.
func (a *auditor) claims(doc, collected *evidence.Evidence, judgement *document.Judgement) {
	want, judged := *collected, *doc.Judged
	want.ID, want.Status, want.Judged = doc.ID, doc.Status, &judged
	want.Unknowns = slices.Concat(collected.Unknowns, doc.Unknowns[min(len(collected.Unknowns), len(doc.Unknowns)):])
	judged.CollectedID, judged.JudgementDigest, judged.Similar = collected.ID, judgement.Digest(), judgement.Similar
	judged.Identity, judged.SpecQuotes = claimedIdentity(doc.Identity, judgement.Identity), nil
	judged.Photo = judgement.Photo

	want.Items = slices.Clone(collected.Items)
	for i := range want.Items {
		claimItem(&want.Items[i], at(doc.Items, i), &judgement.Judgement)
	}
	for i, spec := range judgement.Specs {
		item, quote := at(doc.Items, len(want.Items)), at(doc.SpecQuotes, i)
		page := at(collected.Items, slices.IndexFunc(collected.Items, func(item evidence.Item) bool { return item.ID == spec.Quote.PageID }))
		item.ID, item.Kind, item.Title, item.Role = fmt.Sprintf("sp%d", i+1), evidence.KindSpec, spec.Title, spec.Value
		item.Source, item.TextSource, item.Status, item.Verdict = page.Source, page.TextSource, evidence.ItemReady, nil
		quote.ID, quote.Subject, quote.Quote = item.ID, spec.Subject, spec.Quote
		want.Items, judged.SpecQuotes = append(want.Items, item), append(judged.SpecQuotes, quote)
	}
	compare("", doc, &want, "its judgement with the collected evidence", a.differs)
}

// claimedIdentity returns stored with the claims of a judgement in place of its own.
func claimedIdentity(stored *evidence.Identity, claimed *evidence.IdentityClaim) *evidence.Identity {
	if claimed == nil {
		return nil
	}
	identity := evidence.OrZero(stored)
	identity.ChosenItemID, identity.UnidentifiedReason, identity.Candidates = claimed.ChosenItemID, claimed.UnidentifiedReason, nil
	identity.ChosenName = claimed.ChosenName
	for i, candidate := range claimed.Candidates {
		checked := at(evidence.OrZero(stored).Candidates, i)
		checked.ItemID, checked.Name, checked.DimensionsMM, checked.Quote = candidate.ItemID, candidate.Name, candidate.DimensionsMM, candidate.Quote
		checked.NameQuote = candidate.NameQuote
		identity.Candidates = append(identity.Candidates, checked)
	}
	return &identity
}

// claimItem gives a collected item what a judgement says of it, in the words of the final's item.
func claimItem(item *evidence.Item, stored evidence.Item, judgement *evidence.Judgement) {
	verdict := func(code evidence.VerdictCode) *evidence.Verdict {
		return &evidence.Verdict{Code: code, Basis: evidence.OrZero(stored.Verdict).Basis}
	}
	for _, candidate := range evidence.OrZero(judgement.Identity).Candidates {
		if candidate.ItemID == item.ID {
			if item.Verdict = stored.Verdict; stored.Title == candidate.Name {
				item.Title = candidate.Name
			}
		}
	}
	for _, similar := range judgement.Similar {
		if similar.ItemID == item.ID {
			if item.Verdict = verdict(evidence.VerdictNotCopied); similar.Decision == evidence.Borrow {
				item.Verdict.Code = evidence.VerdictBorrowed
			}
		}
	}
	for _, exclusion := range judgement.Excluded {
		if exclusion.ItemID == item.ID {
			item.Status, item.Verdict = evidence.ItemExcluded, verdict(evidence.VerdictExcluded)
		}
	}
}

// ratios repeats the sums of each ratio check from the figures that it shows.
func (a *auditor) ratios(doc *evidence.Evidence) {
	const smallestRatio = 0.0001
	for i, candidate := range evidence.OrZero(doc.Identity).Candidates {
		check, field := candidate.RatioCheck, fmt.Sprintf("identity.candidates[%d].ratio_check", i)
		if check.Status == evidence.RatioUnknown {
			continue
		}
		size, spec, apart := evidence.OrZero(candidate.DimensionsMM), evidence.OrZero(check.Spec), evidence.OrZero(check.RelativeError)
		a.quotient(field+".spec", spec, size.Height/size.Width)
		a.quotient(field+".relative_error", apart, math.Abs(evidence.OrZero(check.Measured)-spec)/max(spec, smallestRatio))
		if (apart <= check.Tolerance) != (check.Status == evidence.RatioConsistent) {
			a.differs(field+".status", "is %q, with an error of %v and a tolerance of %v", check.Status, apart, check.Tolerance)
		}
	}
}

// at returns an entry of a list, or the zero value if there is none.
func at[T any](list []T, i int) (entry T) {
	if 0 <= i && i < len(list) {
		return list[i]
	}
	return entry
}
