package evidence

// Recheck says how a final's claims fare on its pages as they are now.
type Recheck struct {
	// EvidenceID names what was read: collected evidence in the final's scope, whose pages the claims' quotes are from.
	EvidenceID string `json:"evidence_id"`
	FinalID    string `json:"final_id"`
	// Claims has the final's candidates, then its specs.
	Claims []Rechecked `json:"claims"`
}

// Rechecked is one claim of a Recheck.
type Rechecked struct {
	// Field is the claim's place in the judgement: identity.candidates[0], specs[1].
	Field  string      `json:"field"`
	Status ClaimStatus `json:"status"`
	// Title is a candidate's name or a spec's title, and Was its size or its value.
	Title string `json:"title"`
	Was   string `json:"was,omitzero"`
	// PageID is the claim's page in the recheck's evidence.
	PageID string `json:"page_id"`
	// Change says how a changed claim has, and Reason why an unreadable one is: as its page has it, ReasonOnlyInSnippet or ReasonNotDrawn.
	Change     Change `json:"change,omitzero"`
	Reason     Reason `json:"reason,omitzero"`
	HTTPStatus int    `json:"http_status,omitzero"`
	// Now is what the page gives in the claim's place, if it gives something. A candidate has it as DimensionsMM too, if the page
	// shows which side is which.
	Now          string      `json:"now,omitzero"`
	DimensionsMM *Dimensions `json:"dimensions_mm,omitzero"`
	// Quote is the passage that the status rests on.
	Quote *Quote `json:"quote,omitzero"`
	// OnSnippet says that the final had only a search snippet of this page. The page is compared with that, so a difference need
	// not mean that the page has changed.
	OnSnippet bool `json:"rested_on_snippet,omitzero"`
}

// ClaimStatus is how a claim fares in a recheck.
type ClaimStatus string

// The statuses of a rechecked claim.
const (
	ClaimHolds      ClaimStatus = "holds"
	ClaimChanged    ClaimStatus = "changed"
	ClaimUnreadable ClaimStatus = "unreadable"
)

// Change is a way in which a page no longer bears a claim out.
type Change string

// The changes.
const (
	// ChangeValue says that the page gives another value for the same thing.
	ChangeValue Change = "value"
	// ChangeReassigned says that the page has the value only under another label, or for another model, a part or the package.
	ChangeReassigned Change = "reassigned"
	// ChangeProduct says that the page is now about another product.
	ChangeProduct Change = "other_product"
	// ChangeGone says that the page no longer gives it.
	ChangeGone Change = "gone"
	// ChangeMisread says that earlier rules accepted a claim which today's do not find on the saved page, or on the new one.
	ChangeMisread Change = "misread"
)

// ReasonOnlyInSnippet is the reason of a claim that rested on a snippet, and of which the page itself says nothing. No page has it.
const ReasonOnlyInSnippet = "only_in_snippet"

// ReasonNotDrawn is the reason of a claim that was not found on a page which is now Scripted. No page has it.
const ReasonNotDrawn = "not_drawn"

// Count returns how many of the claims have the status.
func (r *Recheck) Count(status ClaimStatus) (count int) {
	for _, claim := range r.Claims {
		if claim.Status == status {
			count++
		}
	}
	return count
}
