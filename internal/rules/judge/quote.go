package judge

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// claim is what a quote is meant to prove.
type claim interface {
	check(page *Page, place sheet.Span) finding
}

// finding is how a claim fares at one place of its quote.
type finding struct {
	place sheet.Span
	// faults weighs what is left unproven, and explain words it.
	faults  int
	explain func() []evidence.Failure
	// onlyWords says that the fault is in a value's words, and none in its numbers.
	onlyWords bool
	// figures are the page's numbers that were matched.
	figures []figure
}

// checkQuote checks that the quote is on its page, and returns the place at which it proves the claim, or nil.
func (c *checker) checkQuote(field string, quote evidence.Quote, claimed claim) *evidence.Proof {
	if quote.PageID == "" || !c.checkPage(field+".page_id", quote.PageID) || quote.Text == "" {
		return nil
	}
	if _, saved := c.saved[quote.PageID]; !saved {
		c.failures = append(c.failures, evidence.Failure{Field: field, Message: "cannot be checked without the saved text of " + quote.PageID})
		return nil
	}
	page := c.page(quote.PageID)
	switch best, found := page.best(quote.Text, claimed); {
	case !found:
		c.failures = append(c.failures, c.missing(field+".text", quote, claimed))
	case best.faults > 0:
		c.failures = append(c.failures, page.refusal(best, claimed)...)
	default:
		return page.proof(best)
	}
	return nil
}

// missing explains a quote that is too short or not on its page, and offers the nearest passage.
func (c *checker) missing(field string, quote evidence.Quote, claimed claim) evidence.Failure {
	page, failure := c.page(quote.PageID), evidence.Failure{Field: field}
	if best, found := page.bestOf(page.text.Places(quote.Text), claimed); found {
		failure.Message = fmt.Sprintf("has %d characters, and a quote needs at least %d, or to be a whole line",
			utf8.RuneCountInString(passage.Normalise(quote.Text)), passage.MinQuote)
		failure.Nearest = page.Quote(best.place)
	} else {
		failure.Message = "is not in the saved text of " + quote.PageID + c.elsewhere(quote.Text)
		if isShort(quote.Text) {
			failure.Message += fmt.Sprintf(", and a quote needs at least %d characters", passage.MinQuote)
		}
		failure.Nearest = page.Quote(page.text.Nearest(passage.Normalise(quote.Text)))
	}
	// What pasting it would bring up is said now, to save a round.
	next, found := page.best(failure.Nearest, claimed)
	if !found {
		failure.Nearest = ""
		return failure
	}
	failure.Message += "; the nearest passage is «" + failure.Nearest + "»"
	if next.faults > 0 {
		for _, other := range next.explain() {
			failure.Message += ", but with that " + other.String()
		}
	}
	return failure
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
	for _, id := range slices.Sorted(maps.Keys(c.saved)) {
		if c.page(id).text.Contains(text) {
			return " (it is in that of " + id + ")"
		}
	}
	return ""
}

// refusal explains a finding. If the quote was only cut too short, it offers the wider one.
func (p *Page) refusal(f finding, claimed claim) []evidence.Failure {
	failures := f.explain()
	whole := f.place
	for _, fig := range f.figures {
		if fig.in.Size != nil {
			whole = whole.Join(fig.in.Size.Span())
		}
	}
	for _, span := range []sheet.Span{f.place, whole} {
		if wider := p.Quote(span); p.provesNear(f.place, wider, claimed) {
			for i := range failures {
				failures[i].Nearest = wider
				failures[i].Message += "; this wider quote passes: «" + wider + "»"
			}
			break
		}
	}
	return failures
}

// provesNear reports whether a quote that was widened from a place proves the claim there. Trying its other places
// would read the whole page a second time.
func (p *Page) provesNear(place sheet.Span, wider string, claimed claim) bool {
	for at := range p.places(wider) {
		if at.Start > place.Start {
			break
		}
		if at.Holds(place) && claimed.check(p, at).faults == 0 {
			return true
		}
	}
	return false
}

// nameClaim is that a quote has a candidate's name.
type nameClaim struct{ field, name string }

func (n nameClaim) check(page *Page, place sheet.Span) finding {
	if hasName(page.text.Saved[place.Start:place.End], n.name) {
		return finding{place: place}
	}
	return finding{place: place, faults: 1, explain: func() []evidence.Failure {
		return []evidence.Failure{{Field: n.field, Message: "does not have the candidate's name, " + shown(n.name)}}
	}}
}
