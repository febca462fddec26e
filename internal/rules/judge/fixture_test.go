package judge_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

const planID = "ref-40ece5312c4ecbf6"

// research is collected evidence with its saved pages.
type research struct {
	doc   *evidence.Evidence
	pages map[string]shape.Page
}

// collect returns research with a photo of ratio 1.8188 and a candidate for each text.
func collect(texts ...string) *research {
	r := &research{pages: map[string]shape.Page{}, doc: &evidence.Evidence{
		ID: planID, Status: evidence.StatusCollected,
		UserImage: &evidence.Photo{Measurement: evidence.Measurement{Status: evidence.Measured, AspectHOverW: 1.8188}},
		Items:     []evidence.Item{{ID: "u1", Kind: evidence.KindUserInput, Status: evidence.ItemReady}},
	}}
	for _, text := range texts {
		r.add(evidence.KindCandidate, text)
	}
	return r
}

// collectHTML returns research whose one page, p1, is read from markup.
func collectHTML(markup string) *research {
	read := page.Read(page.Source{Body: []byte(markup), ContentType: "text/html; charset=utf-8", URL: &url.URL{Scheme: "https", Host: "shop.example"}})
	r := collect(read.Text)
	r.pages["p1"] = shape.Page{Text: read.Text, Shape: read.Shape}
	return r
}

// add appends a page and its item. A page without text is unavailable.
func (r *research) add(kind evidence.ItemKind, text string) *research {
	id := fmt.Sprintf("p%d", len(r.doc.Pages)+1)
	page := evidence.Page{ID: id, Status: evidence.Read}
	item := evidence.Item{
		ID: id, Kind: kind, Title: "Page " + id, Status: evidence.ItemReady,
		Source: &evidence.Source{URL: "https://shop.example/" + id, Site: "shop.example"},
	}
	if text == "" {
		page.Status, page.Reason, item.Status = evidence.Unavailable, new(evidence.ReasonTimeout), evidence.ItemUnavailable
	} else {
		r.pages[id] = shape.Page{Text: text}
	}
	r.doc.Pages, r.doc.Items = append(r.doc.Pages, page), append(r.doc.Items, item)
	return r
}

func (r *research) finalizeJSON(raw string) (*evidence.Evidence, error) {
	judgement, err := document.ParseJudgement([]byte(raw))
	if err != nil {
		return nil, err
	}
	saved := map[string]shape.Page{}
	for _, page := range judge.QuotedPages(r.doc, &judgement.Judgement) {
		saved[page.ID] = r.pages[page.ID]
	}
	return judge.Finalize(r.doc, judgement, saved)
}

func (r *research) finalize(judgement evidence.Judgement) (*evidence.Evidence, error) {
	judgement.EvidenceID = r.doc.ID
	raw, err := document.MarshalJudgement(judgement)
	if err != nil {
		return nil, err
	}
	return r.finalizeJSON(string(raw))
}

// failures returns why a judgement is refused, or nothing if it passes.
func (r *research) failures(tb testing.TB, judgement evidence.Judgement) []evidence.Failure {
	tb.Helper()
	_, err := r.finalize(judgement)
	return failuresOf(tb, err)
}

func failuresOf(tb testing.TB, err error) []evidence.Failure {
	tb.Helper()
	if err == nil {
		return nil
	}
	require.Equal(tb, evidence.CodeValidation, evidence.CodeOf(err), err)
	return evidence.AsError(err).Failures
}

func fields(failures []evidence.Failure) []string {
	var names []string
	for _, failure := range failures {
		names = append(names, failure.Field)
	}
	return names
}

func candidate(id, name, quote string, size *evidence.Dimensions) evidence.Candidate {
	return evidence.Candidate{ItemID: id, Name: name, DimensionsMM: size, Quote: evidence.Quote{PageID: id, Text: quote}}
}

func choosing(id string, candidates ...evidence.Candidate) evidence.Judgement {
	identity := &evidence.IdentityClaim{Candidates: candidates, ChosenItemID: evidence.OrNull(id)}
	if id == "" {
		identity.UnidentifiedReason = "No logo is visible"
	}
	return evidence.Judgement{Identity: identity}
}

// sized and valued make a judgement of one claim about p1.
func sized(quote string, width, height, depth float64) evidence.Judgement {
	return choosing("p1", candidate("p1", "Speaker", quote, &evidence.Dimensions{Width: width, Height: height, Depth: depth}))
}

func valued(quote, value string) evidence.Judgement {
	return evidence.Judgement{Specs: []evidence.Spec{{Title: "Spec", Value: value, Quote: evidence.Quote{PageID: "p1", Text: quote}}}}
}
