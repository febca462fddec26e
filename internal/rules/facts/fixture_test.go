package facts_test

import (
	"cmp"
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// research is collected evidence with its saved pages.
type research struct {
	doc   *evidence.Evidence
	saved map[string]shape.Page
}

// collect reads a page from each piece of markup.
func collect(markups ...string) *research {
	r := &research{&evidence.Evidence{ID: "ref-40ece5312c4ecbf6", Status: evidence.StatusCollected, Locale: evidence.English}, map[string]shape.Page{}}
	for _, markup := range markups {
		r.add([]byte(markup), "text/html; charset=utf-8")
	}
	return r
}

func (r *research) add(body []byte, contentType string) *research {
	id := fmt.Sprintf("p%d", len(r.doc.Pages)+1)
	address := &url.URL{Scheme: "https", Host: id + ".shop.example"}
	read := page.Read(page.Source{Body: body, ContentType: contentType, URL: address})
	r.saved[id] = shape.Page{Text: read.Text, Shape: read.Shape}
	r.doc.Pages = append(r.doc.Pages, evidence.Page{ID: id, URL: address.String(), Status: evidence.Read, Title: evidence.OrNull(read.Title)})
	r.doc.Items = append(r.doc.Items, evidence.Item{ID: id, Kind: evidence.KindCandidate, Title: read.Title, Status: evidence.ItemReady})
	return r
}

func titled(title, body string) string { return "<title>" + title + "</title>" + body }

func (r *research) facts() *evidence.Facts {
	var pages []*facts.Page
	for _, page := range r.doc.Pages {
		pages = append(pages, facts.Read(&page, r.saved[page.ID]))
	}
	return facts.List(r.doc.Locale, pages)
}

func (r *research) judge(judgement evidence.Judgement) (*evidence.Evidence, error) {
	judgement.EvidenceID = r.doc.ID
	raw, err := document.MarshalJudgement(judgement)
	if err != nil {
		return nil, err
	}
	parsed, err := document.ParseJudgement(raw)
	if err != nil {
		return nil, err
	}
	return judge.Finalize(r.doc, parsed, r.saved)
}

// disputes returns what a judgement's final has in its unknowns for them.
func (r *research) disputes(tb testing.TB, judgement evidence.Judgement) []string {
	tb.Helper()
	final, err := r.judge(judgement)
	require.NoError(tb, err)
	final.Unknowns = nil
	var pages []*facts.Page
	for _, page := range r.doc.Pages {
		pages = append(pages, facts.ReadAgainst(final, &page, r.saved[page.ID]))
	}
	facts.NoteDisputes(final, pages)
	return final.Unknowns
}

// claiming returns the judgement that an agent makes of a fact as it stands.
func (r *research) claiming(fact evidence.Fact) evidence.Judgement {
	judgement := evidence.Judgement{Specs: []evidence.Spec{fact.Spec()}}
	if fact.DimensionsMM != nil {
		name := []rune(cmp.Or(fact.Subject, evidence.OrZero(r.doc.Page(fact.Quote.PageID).Title), "Product"))
		judgement.Identity = &evidence.IdentityClaim{
			Candidates: []evidence.Candidate{fact.Candidate(string(name[:min(len(name), 120)]))}, ChosenItemID: &fact.Quote.PageID,
		}
	}
	return judgement
}

// provenFacts returns the facts, and checks that each passes the whole of finalizing.
func (r *research) provenFacts(tb testing.TB) []evidence.Fact {
	tb.Helper()
	list := r.facts().Facts
	for _, fact := range list {
		_, err := r.judge(r.claiming(fact))
		assert.NoError(tb, err, "%+v", fact)
	}
	return list
}

// brief returns a fact on one line.
func brief(fact evidence.Fact) string {
	text := fmt.Sprintf("%s %s", fact.Of, fact.Kind)
	if fact.Subject != "" {
		text += " [" + fact.Subject + "]"
	}
	text += " " + fact.Label + " = " + fact.Value
	if size := fact.DimensionsMM; size != nil {
		text += fmt.Sprintf(" → w%v d%v h%v", size.Width, size.Depth, size.Height)
	}
	for i, set := range []bool{fact.AxesAssumed, fact.OtherModel, fact.Aside} {
		if set {
			text += []string{" (assumed)", " (other)", " (aside)"}[i]
		}
	}
	return text
}

func briefs(list []evidence.Fact) (lines []string) {
	for _, fact := range list {
		lines = append(lines, brief(fact))
	}
	return lines
}
