package judge

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/tasks/evidence"
)

// claim is what a quote is meant to prove.
type claim interface {
	// faults counts what one occurrence of the quote leaves unproven.
	faults(at occurrence) int
	// explain returns those faults as failures.
	explain(at occurrence) []evidence.Failure
	// about returns the same claim about another quote.
	about(quote string) claim
}

// checkQuote checks that the quote is on its page, and that it proves the claim at some occurrence.
func (c *checker) checkQuote(field string, quote evidence.Quote, claimed claim) {
	if quote.PageID == "" || !c.checkPage(field+".page_id", quote.PageID) || quote.Text == "" {
		return
	}
	if _, saved := c.texts[quote.PageID]; !saved {
		c.failures = append(c.failures, evidence.Failure{Field: field, Message: "cannot be checked without the saved text of " + quote.PageID})
		return
	}
	page, text := c.page(quote.PageID), passage.Normalise(quote.Text)
	found, length := page.Has(text), utf8.RuneCountInString(text)
	if found && length >= passage.MinQuote {
		c.checkClaim(page, text, claimed)
		return
	}

	failure := evidence.Failure{Field: field + ".text"}
	if found {
		failure.Message = fmt.Sprintf("has %d characters, and a quote needs at least %d", length, passage.MinQuote)
		failure.Nearest = page.Quote(bestOccurrence(page, text, claimed).span)
	} else {
		failure.Message = "is not in the saved text of " + quote.PageID + c.elsewhere(text)
		if length < passage.MinQuote {
			failure.Message += fmt.Sprintf(", and a quote needs at least %d characters", passage.MinQuote)
		}
		failure.Nearest = page.Quote(page.Nearest(text))
	}
	if utf8.RuneCountInString(passage.Normalise(failure.Nearest)) < passage.MinQuote {
		failure.Nearest = ""
	} else {
		failure.Message += "; the nearest passage is «" + failure.Nearest + "»"
		// What pasting it would bring up is said now, to save a round.
		for _, next := range tryQuote(page, failure.Nearest, claimed) {
			failure.Message += ", but with that " + next.String()
		}
	}
	c.failures = append(c.failures, failure)
}

func (c *checker) checkPage(field, id string) bool {
	page := c.doc.Page(id)
	if page != nil && page.Status == evidence.Read {
		return true
	}
	var read []string
	for _, other := range c.doc.Pages {
		if other.Status == evidence.Read {
			read = append(read, other.ID)
		}
	}
	if page == nil {
		c.refuse(field, "there is no page %s; pages that can be quoted: %s", shown(id), listed(read))
	} else {
		c.refuse(field, "%s was not read (%s); pages that can be quoted: %s", id, evidence.OrZero(page.Reason), listed(read))
	}
	return false
}

// maxSearchesElsewhere is how many missing quotes are looked for in the other pages, which takes a pass over them all.
const maxSearchesElsewhere = 4

// elsewhere names another of the quoted pages that has the text, since ids are easily mixed up.
func (c *checker) elsewhere(text string) string {
	if c.missed++; c.missed > maxSearchesElsewhere {
		return ""
	}
	for _, id := range slices.Sorted(maps.Keys(c.texts)) {
		if c.page(id).Has(text) {
			return " (it is in that of " + id + ")"
		}
	}
	return ""
}

// checkClaim refuses a claim that no occurrence proves. If the quote was only cut too short, it offers the wider one.
func (c *checker) checkClaim(page *passage.Page, text string, claimed claim) {
	at := bestOccurrence(page, text, claimed)
	failures := claimed.explain(at)
	if len(failures) == 0 {
		return
	}
	if wider := page.Quote(at.span); passage.Normalise(wider) != text && provesNear(at, wider, claimed) {
		for i := range failures {
			failures[i].Nearest = wider
			failures[i].Message += "; this wider quote passes: «" + wider + "»"
		}
	}
	c.failures = append(c.failures, failures...)
}

// provesNear reports whether a quote that was widened from an occurrence proves the claim at that place. Trying its
// other places would read the whole page a second time.
func provesNear(at occurrence, wider string, claimed claim) bool {
	text := passage.Normalise(wider)
	for offset := range at.page.Occurrences(text) {
		if offset+len(text) <= at.offset {
			continue
		}
		if offset > at.offset {
			break
		}
		span := at.page.Span(offset, len(text))
		if claimed.about(wider).faults(occurrence{reading: read(at.page, span, false), offset: offset, span: span}) == 0 {
			return true
		}
	}
	return false
}

// tryQuote returns the failures that a claim would have with a passage of the page as its quote.
func tryQuote(page *passage.Page, quote string, claimed claim) []evidence.Failure {
	claimed = claimed.about(quote)
	return claimed.explain(bestOccurrence(page, passage.Normalise(quote), claimed))
}

// bestOccurrence returns the first occurrence of a normalised quote at which the claim has the fewest faults.
func bestOccurrence(page *passage.Page, text string, claimed claim) occurrence {
	best, fewest := occurrence{reading: &reading{page: page}}, -1
	current, previous := best.reading, ""
	for offset := range page.Occurrences(text) {
		span := page.Span(offset, len(text))
		// The same surroundings give the same answer, which makes short work of text that repeats itself.
		around := page.Surroundings(span)
		surroundings := page.Saved[around.Start:around.End]
		if surroundings == previous && around.Start > 0 && around.End < len(page.Saved) {
			continue
		}
		if previous = surroundings; !current.covers.Holds(span) || fewest < 0 {
			current = read(page, span, fewest >= 0)
		}
		at := occurrence{reading: current, offset: offset, span: span}
		if faults := claimed.faults(at); fewest < 0 || faults < fewest {
			if best, fewest = at, faults; faults == 0 {
				break
			}
		}
	}
	return best
}

// readAhead is how many bytes are read at once for a quote that occurs many times.
const readAhead = 16 * passage.Context

func read(page *passage.Page, span quantity.Span, ahead bool) *reading {
	if ahead {
		span.End = min(span.End+readAhead, len(page.Saved))
	}
	return &reading{page: page, covers: span, quantities: page.Quantities(span)}
}
