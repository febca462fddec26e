package judge

import (
	"fmt"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/tasks/evidence"
)

func (c *checker) checkIdentity(identity *evidence.IdentityClaim) {
	var ids []string
	for i, candidate := range identity.Candidates {
		field := fmt.Sprintf("identity.candidates[%d]", i)
		earlier := identity.Candidates[:i]
		if twin := slices.IndexFunc(earlier, func(other evidence.Candidate) bool {
			return other.ItemID == candidate.ItemID && candidate.Name != "" && caseless(other.Name) == caseless(candidate.Name)
		}); twin >= 0 {
			c.refuse(field+".name", "is that of identity.candidates[%d], and candidates that share an item need different names", twin)
		}
		if !slices.Contains(ids, candidate.ItemID) {
			item := c.claimItem(field+".item_id", candidate.ItemID, evidence.KindCandidate)
			if item != nil && item.Status != evidence.ItemReady {
				c.refuse(field+".item_id", "%s is %s, and a candidate must be ready; %s", item.ID, item.Status, c.choices(evidence.KindCandidate))
			}
			ids = append(ids, candidate.ItemID)
		}
		c.proofs.candidates = append(c.proofs.candidates, c.checkCandidate(field, candidate))
	}
	// A candidate whose id the schema refused may be the one that is meant.
	switch chosen := identity.ChosenItemID; {
	case chosen == nil && identity.ChosenName != "":
		c.refuse("identity.chosen_name", "is allowed only with a chosen_item_id")
	case chosen == nil || slices.Contains(ids, ""):
	case !slices.Contains(ids, *chosen):
		c.refuse("identity.chosen_item_id", "%s is not among identity.candidates (%s)", shown(*chosen), listed(ids))
	default:
		c.checkChosenName(identity)
	}
}

func (c *checker) checkCandidate(field string, candidate evidence.Candidate) *evidence.Proof {
	check := func(field string, quote evidence.Quote, claimed claim) *evidence.Proof {
		if item := itemOf(c.doc, candidate.ItemID); item != nil && item.Kind == evidence.KindCandidate && quote.PageID != "" && quote.PageID != item.ID {
			c.refuse(field+".page_id", "a candidate quotes its own page, %s, not %s", item.ID, shown(quote.PageID))
		}
		return c.checkQuote(field, quote, claimed)
	}
	proof := check(field+".quote", candidate.Quote, newSizeClaim(field+".dimensions_mm", candidate))
	if candidate.NameQuote != nil {
		check(field+".name_quote", *candidate.NameQuote, nameClaim{field + ".name_quote.text", candidate.Name})
	}
	if size := evidence.OrZero(candidate.DimensionsMM); size.Width > 0 && size.Height/size.Width > maxRatio {
		c.refuse(field+".dimensions_mm.width", "is too small beside the height to give a ratio")
	}
	return proof
}

func (c *checker) checkChosenName(identity *evidence.IdentityClaim) {
	var names []string
	for _, candidate := range identity.Candidates {
		if candidate.ItemID == *identity.ChosenItemID {
			names = append(names, candidate.Name)
		}
	}
	switch {
	case slices.Contains(names, ""):
	case identity.ChosenName == "" && len(names) > 1:
		c.refuse("identity.chosen_name", "is required when several candidates share the chosen item: %s", listed(names))
	case chosenIndex(identity) < 0:
		c.refuse("identity.chosen_name", "%s is not the name of a candidate on %s (%s)", shown(identity.ChosenName), *identity.ChosenItemID, listed(names))
	}
}

// chosenIndex returns that of the chosen candidate, or -1.
func chosenIndex(identity *evidence.IdentityClaim) int {
	return slices.IndexFunc(identity.Candidates, func(candidate evidence.Candidate) bool {
		return candidate.ItemID == evidence.OrZero(identity.ChosenItemID) && MeansName(identity.ChosenName, candidate.Name)
	})
}

// MeansName reports whether a chosen_name, which may be absent, can mean the candidate with this name.
func MeansName(chosen, name string) bool { return chosen == "" || caseless(name) == caseless(chosen) }

func hasName(text, name string) bool { return strings.Contains(caseless(text), caseless(name)) }

// caseless folds a text as a quote is folded, unless that leaves nothing of it.
func caseless(text string) string {
	folded := passage.Fold(text)
	if folded == "" {
		folded = passage.Normalise(text)
	}
	return strings.ToLower(strings.ToUpper(folded))
}
