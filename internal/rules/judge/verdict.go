package judge

import (
	"fmt"
	"math"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks/evidence"
)

const (
	// ratioTolerance is the relative error up to which a size is consistent with the photo.
	ratioTolerance = 0.1
	// maxRatio is a height over width beyond any product's. It keeps the ratio finite.
	maxRatio = 1e9
)

// decide builds the final of a judgement that has passed its checks.
func decide(collected *evidence.Evidence, judgement *document.Judgement, proven proofs) *evidence.Evidence {
	final := *collected
	final.ID, final.Status = judgement.FinalID(), evidence.StatusFinal
	final.Items, final.Unknowns = slices.Clone(collected.Items), append([]string{}, collected.Unknowns...)
	final.Judged = &evidence.Judged{
		CollectedID: collected.ID, JudgementDigest: judgement.Digest(),
		Similar: append([]evidence.Similar{}, judgement.Similar...), SpecQuotes: []evidence.SpecQuote{},
	}
	words := wording.For(collected.Locale)
	notePhoto(&final, judgement.Photo, words)
	if judgement.Identity != nil {
		identify(&final, judgement.Identity, proven.candidates, words)
	}
	for _, similar := range judgement.Similar {
		code := evidence.VerdictNotCopied
		if similar.Decision == evidence.Borrow {
			code = evidence.VerdictBorrowed
		}
		itemOf(&final, similar.ItemID).Verdict = &evidence.Verdict{Code: code, Basis: words.Similar(similar)}
	}
	for _, exclusion := range judgement.Excluded {
		item := itemOf(&final, exclusion.ItemID)
		item.Status = evidence.ItemExcluded
		item.Verdict = &evidence.Verdict{Code: evidence.VerdictExcluded, Basis: words.Excluded(exclusion.Reason)}
	}
	for i, spec := range judgement.Specs {
		id, page := fmt.Sprintf("sp%d", i+1), evidence.OrZero(itemOf(collected, spec.Quote.PageID))
		final.Items = append(final.Items, evidence.Item{
			ID: id, Kind: evidence.KindSpec, Title: spec.Title, Role: spec.Value, Source: page.Source,
			Status: evidence.ItemReady, TextSource: page.TextSource,
		})
		final.SpecQuotes = append(final.SpecQuotes, evidence.SpecQuote{ID: id, Subject: spec.Subject, Quote: spec.Quote, Proof: proven.specs[i]})
	}
	return &final
}

// identify gives final its identity. An item gets the title and the verdict of its chosen candidate, or else of its first.
func identify(final *evidence.Evidence, claimed *evidence.IdentityClaim, proven []*evidence.Proof, words wording.Words) {
	identity := &evidence.Identity{
		Candidates: []evidence.CheckedCandidate{}, ChosenItemID: claimed.ChosenItemID, ChosenName: claimed.ChosenName,
		UnidentifiedReason: claimed.UnidentifiedReason,
	}
	var chosen evidence.CheckedCandidate
	choice := chosenIndex(claimed)
	for i, candidate := range claimed.Candidates {
		checked := evidence.CheckedCandidate{
			ItemID: candidate.ItemID, Name: candidate.Name, DimensionsMM: candidate.DimensionsMM, Quote: candidate.Quote,
			NameQuote: candidate.NameQuote, Proof: proven[i], RatioCheck: checkRatio(candidate.DimensionsMM, final),
			NameInQuote: hasName(candidate.Quote.Text, candidate.Name) || hasName(evidence.OrZero(candidate.NameQuote).Text, candidate.Name),
		}
		identity.Candidates = append(identity.Candidates, checked)

		first := slices.IndexFunc(claimed.Candidates, func(other evidence.Candidate) bool { return other.ItemID == candidate.ItemID })
		if i != choice && (i != first || candidate.ItemID == evidence.OrZero(claimed.ChosenItemID)) {
			continue
		}
		item := itemOf(final, candidate.ItemID)
		if checked.NameInQuote {
			item.Title = candidate.Name
		}
		if i == choice {
			chosen = checked
			item.Verdict = &evidence.Verdict{Code: evidence.VerdictClosest, Basis: words.Closest(item.Title, checked.RatioCheck)}
		}
		if checked.RatioCheck.Status == evidence.RatioMismatch {
			item.Verdict = &evidence.Verdict{Code: evidence.VerdictRatioMismatch, Basis: words.Ratio(checked.RatioCheck)}
		}
	}
	switch {
	case claimed.ChosenItemID == nil:
		final.Unknowns = append(final.Unknowns, claimed.UnidentifiedReason)
	case chosen.RatioCheck.Status == evidence.RatioUnknown:
		final.Unknowns = append(final.Unknowns, words.RatioUnchecked(chosen.RatioCheck.Reason))
	}
	final.Identity = identity
	identity.Conflict = conflict(final, chosen, words)
}

// conflict says how the photo speaks against the choice, or returns nil. chosen is zero if there is none.
func conflict(final *evidence.Evidence, chosen evidence.CheckedCandidate, words wording.Words) *string {
	switch chosen.RatioCheck.Status {
	case evidence.RatioConsistent:
		return nil
	case evidence.RatioMismatch:
		return new(words.ChosenMismatches(itemOf(final, chosen.ItemID).Title, chosen.RatioCheck))
	}
	var titles []string
	for _, other := range final.Identity.Candidates {
		title := titleOf(final, other)
		if other.RatioCheck.Status == evidence.RatioConsistent && other.Name != chosen.Name && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	if len(titles) == 0 {
		return nil
	}
	return new(words.OthersConsistent(titles))
}

// checkRatio works from the rounded figures that it shows, so that anyone can repeat the sum.
func checkRatio(size *evidence.Dimensions, final *evidence.Evidence) evidence.RatioCheck {
	if size == nil {
		return evidence.RatioCheck{Status: evidence.RatioUnknown, Reason: evidence.NoDimensions}
	}
	measured, lacking := photoRatio(final)
	if lacking != "" {
		return evidence.RatioCheck{Status: evidence.RatioUnknown, Reason: lacking}
	}
	spec := fourPlaces(size.Height / size.Width)
	const smallestRatio = 0.0001
	relativeError := fourPlaces(math.Abs(measured-spec) / max(spec, smallestRatio))
	status := evidence.RatioMismatch
	if relativeError <= ratioTolerance {
		status = evidence.RatioConsistent
	}
	return evidence.RatioCheck{
		Status: status, Measured: &measured, Spec: &spec, RelativeError: &relativeError, Tolerance: ratioTolerance, FromBox: final.Photo.Box != nil,
	}
}

func fourPlaces(value float64) float64 { return math.Round(value*1e4) / 1e4 }

// titleOf returns what a sentence calls a candidate: its item's title, unless that is another candidate's.
func titleOf(final *evidence.Evidence, candidate evidence.CheckedCandidate) string {
	if slices.ContainsFunc(final.Identity.Candidates, func(other evidence.CheckedCandidate) bool {
		return other.ItemID == candidate.ItemID && other.Name != candidate.Name
	}) && candidate.NameInQuote {
		return candidate.Name
	}
	return itemOf(final, candidate.ItemID).Title
}
