// Package facts lists what saved pages state in figures, and where they disagree. It reads with the judge's own reader,
// and puts each fact to the judge before it lists it. It uses no network, disk or clock.
package facts

import (
	"cmp"
	"slices"

	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks/evidence"
)

// MaxPerPage is the most facts that one page gives.
const MaxPerPage = 60

// Page is the facts of one page. It holds none of the page's text but their quotes.
type Page struct {
	id    string
	name  name
	facts []*entry
	// claims are the figures that a final rests on.
	claims  []*entry
	partial bool
}

// reader holds one page while its facts are read.
type reader struct {
	*judge.Page
	text, id string
	// title is what the page calls its product, as a candidate would.
	title string
	named sheet.Name
	name  name
}

func newReader(page *evidence.Page, saved shape.Page) *reader {
	r := &reader{Page: judge.NewPage(saved), text: saved.Text, id: page.ID}
	heading := r.Sheet.MainHeading()
	r.title = clip(cmp.Or(evidence.OrZero(page.Title), heading), maxName)
	r.named, r.name = sheet.NameOf(r.title), productName(page, heading, saved.Text)
	return r
}

// Read returns a page's facts, the best first. Its time hardly grows with the page: see sheet.Survey.
func Read(page *evidence.Page, saved shape.Page) *Page {
	r := newReader(page, saved)
	return r.read(r.prove)
}

// read lists the entries that keep accepts.
func (r *reader) read(keep func(*entry) bool) *Page {
	statements, whole := r.Sheet.Survey()
	p := &Page{id: r.id, name: r.name, partial: !whole}
	queue := worthListing(r.entries(statements))
	slices.SortStableFunc(queue, byRank)
	for tried := 0; len(queue) > 0; tried++ {
		e := queue[0]
		if len(p.facts) == MaxPerPage || tried == surveyedEntries {
			p.partial = true
			break
		}
		switch queue = queue[1:]; {
		case slices.ContainsFunc(p.facts, e.repeats):
		case keep(e):
			p.facts = append(p.facts, e)
		case len(e.statements) > 1: // Its sides may stand too far apart for one quote.
			queue = append(r.sidesOf(e), queue...)
		}
	}
	for _, e := range p.facts {
		r.settle(e)
	}
	doubt(p.facts)
	return p
}

// surveyedEntries bounds those that are put to the judge.
const surveyedEntries = 4 * MaxPerPage

// List returns the facts of the pages, which are in the evidence's order, with their disagreements.
func List(locale evidence.Locale, pages []*Page) *evidence.Facts {
	list := &evidence.Facts{Facts: []evidence.Fact{}, Disagreements: []evidence.Disagreement{}}
	for _, page := range pages {
		for _, e := range page.facts {
			list.Facts = append(list.Facts, e.Fact)
		}
		if page.partial {
			list.PartialPages = append(list.PartialPages, page.id)
		}
	}
	for _, group := range disagreements(pages) {
		d := evidence.Disagreement{Kind: group[0].Kind, Subject: group[0].model.shown, Facts: factsOf(group)}
		d.Message = wording.For(locale).Disagreement(d.Subject, d.Facts)
		list.Disagreements = append(list.Disagreements, d)
	}
	return list
}

func factsOf(entries []*entry) []evidence.Fact {
	facts := make([]evidence.Fact, len(entries))
	for i, e := range entries {
		facts[i] = e.Fact
	}
	return facts
}
