// Package judge checks a judgement against the saved pages and computes its verdicts. It uses no network, disk or
// clock, so the same judgement always makes the same final.
package judge

import (
	"fmt"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// Finalize returns the final evidence that a judgement makes of collected, which it leaves unchanged. saved holds
// each of QuotedPages, by id. A CodeValidation error lists every failure, those of the schema included.
func Finalize(collected *evidence.Evidence, judgement *document.Judgement, saved map[string]shape.Page) (*evidence.Evidence, error) {
	final, failures := Review(collected, judgement, saved)
	if len(failures) > 0 {
		return nil, evidence.Invalid(failures...)
	}
	return final, nil
}

// Review is Finalize for a judgement that was accepted before. It returns the final even if quotes no longer hold, so
// that verdicts can still be compared, and nil only if the judgement is malformed or names the wrong items.
func Review(collected *evidence.Evidence, judgement *document.Judgement, saved map[string]shape.Page) (*evidence.Evidence, []evidence.Failure) {
	c := checker{
		doc: collected, saved: saved, pages: map[string]*Page{}, named: map[string]string{},
		failures: slices.Clone(judgement.Failures), unsound: len(judgement.Failures) > 0,
	}
	if judgement.Identity != nil {
		c.checkIdentity(judgement.Identity)
	}
	for i, similar := range judgement.Similar {
		c.checkSimilar(fmt.Sprintf("similar[%d].item_id", i), similar.ItemID)
	}
	for i, exclusion := range judgement.Excluded {
		c.checkExcluded(fmt.Sprintf("excluded[%d].item_id", i), exclusion.ItemID)
	}
	for i, spec := range judgement.Specs {
		field := fmt.Sprintf("specs[%d]", i)
		c.proofs.specs = append(c.proofs.specs, c.checkQuote(field+".quote", spec.Quote, newValueClaim(field+".value", spec)))
	}
	c.checkPhoto(judgement.Photo)
	if c.unsound {
		return nil, c.failures
	}
	return decide(collected, judgement, c.proofs), c.failures
}

// QuotedPages returns the read pages that a judgement quotes, once each.
func QuotedPages(collected *evidence.Evidence, judgement *evidence.Judgement) []evidence.Page {
	quoted := map[string]bool{}
	for _, candidate := range evidence.OrZero(judgement.Identity).Candidates {
		quoted[candidate.Quote.PageID], quoted[evidence.OrZero(candidate.NameQuote).PageID] = true, true
	}
	for _, spec := range judgement.Specs {
		quoted[spec.Quote.PageID] = true
	}
	return slices.DeleteFunc(slices.Clone(collected.Pages), func(page evidence.Page) bool {
		return !quoted[page.ID] || page.Status != evidence.Read
	})
}

// checker gathers a judgement's failures. It passes over zero values: the schema has refused those already.
type checker struct {
	doc    *evidence.Evidence
	saved  map[string]shape.Page
	pages  map[string]*Page
	proofs proofs
	// named holds the field in which each item was first named.
	named map[string]string
	// missed counts the quotes that were not found.
	missed   int
	failures []evidence.Failure
	// unsound is set by a failure that leaves no verdicts to compute.
	unsound bool
}

// proofs has an entry for each candidate and each spec, which is nil if the claim does not hold.
type proofs struct{ candidates, specs []*evidence.Proof }

// refuse notes a failure in the judgement's structure, as opposed to one in what its quotes say.
func (c *checker) refuse(field, format string, args ...any) {
	c.unsound = true
	c.failures = append(c.failures, evidence.Failure{Field: field, Message: fmt.Sprintf(format, args...)})
}

// page prepares a page the first time that it is needed.
func (c *checker) page(id string) *Page {
	if c.pages[id] == nil {
		c.pages[id] = NewPage(c.saved[id])
	}
	return c.pages[id]
}
