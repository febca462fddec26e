// Package recheck says how a final's claims fare on a later reading of their pages. It uses no network, disk or clock.
//
// Finding the quote again would prove little: pages are reworded, and a number may stay while its label changes. So it asks the
// judge what bore a claim out on the saved page, finds the mention on the new page that has the same role, and asks whether that
// one still shows the claim.
package recheck

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/tasks/evidence"
)

// Claim is one of a judgement's candidates or specs.
type Claim struct {
	// PageID is the page that it quotes, in the final.
	PageID string

	field, title, value string
	// name is the model that it is about, and product what the judgement takes its page to be about. Both may be empty.
	name, product string
	candidate     *evidence.Candidate
	judged        judge.Claim
}

// Claims returns a judgement's candidates, then its specs.
func Claims(judgement *evidence.Judgement) []Claim {
	var claims []Claim
	candidates := evidence.OrZero(judgement.Identity).Candidates
	for i, candidate := range candidates {
		claims = append(claims, Claim{
			PageID: candidate.Quote.PageID, field: fmt.Sprintf("identity.candidates[%d]", i), title: candidate.Name, value: describe(candidate.DimensionsMM),
			name: candidate.Name, product: candidate.Name, candidate: &candidate, judged: judge.CandidateClaim(candidate),
		})
	}
	for i, spec := range judgement.Specs {
		claim := Claim{
			PageID: spec.Quote.PageID, field: fmt.Sprintf("specs[%d]", i), title: spec.Title, value: spec.Value,
			name: spec.Subject, product: spec.Subject, judged: judge.SpecClaim(spec),
		}
		if at := slices.IndexFunc(candidates, func(c evidence.Candidate) bool { return c.Quote.PageID == claim.PageID }); at >= 0 {
			claim.product = cmp.Or(claim.product, candidates[at].Name)
		}
		claims = append(claims, claim)
	}
	return claims
}

func describe(size *evidence.Dimensions) string {
	if size == nil {
		return ""
	}
	sides, legend := []float64{size.Width, size.Depth, size.Height}, "W × D × H"
	if size.Depth == 0 {
		sides, legend = []float64{size.Width, size.Height}, "W × H"
	}
	numbers := make([]string, len(sides))
	for i, side := range sides {
		numbers[i] = strconv.FormatFloat(side, 'g', 8, 64)
	}
	return strings.Join(numbers, " × ") + " mm (" + legend + ")"
}

// Unreadable is the result for a claim whose page, which the final has as then, could not be read now.
func (c Claim) Unreadable(then, now evidence.Page) evidence.Rechecked {
	result := c.result(then, now)
	result.Status, result.Reason, result.HTTPStatus = evidence.ClaimUnreadable, evidence.OrZero(now.Reason), now.HTTPStatus
	return result
}

func (c Claim) result(then, now evidence.Page) evidence.Rechecked {
	return evidence.Rechecked{
		Field: c.field, Status: evidence.ClaimHolds, Title: c.title, Was: c.value, PageID: now.ID, OnSnippet: then.TextSource == evidence.SearchSnippet,
	}
}

// Check compares the claim's page as the final has it with the page as it is now.
func (c Claim) Check(then, now *Page) evidence.Rechecked {
	result, found := c.result(then.record, now.record), (&comparison{Claim: c, then: then, now: now}).run()
	switch absent := found.change == evidence.ChangeGone || found.change == evidence.ChangeProduct; {
	case now.record.Scripted && (absent || found.change != "" && then.record.Rendered && !now.record.Rendered):
		// It may stand, as it was, in what no browser drew.
		result.Status, result.Reason = evidence.ClaimUnreadable, evidence.ReasonNotDrawn
		return result
	case result.OnSnippet && absent:
		// Nothing shows that the page ever said it, so it cannot be said to have changed.
		result.Status, result.Reason = evidence.ClaimUnreadable, evidence.ReasonOnlyInSnippet
		return result
	case found.change != "":
		result.Status, result.Change, result.Now, result.DimensionsMM = evidence.ClaimChanged, found.change, found.now, found.dimensions
	}
	if found.at.End > 0 {
		result.Quote = &evidence.Quote{PageID: now.record.ID, Text: now.Quote(found.at)}
	}
	return result
}
