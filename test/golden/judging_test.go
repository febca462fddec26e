package golden_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/tasks/evidence"
)

var (
	measuredPhoto = &evidence.Photo{Measurement: evidence.Measurement{
		Status: evidence.Measured, Image: evidence.Size{Width: 200, Height: 400}, BBox: evidence.Box{X: 9, Y: 9, Width: 120, Height: 300}, AspectHOverW: 2.5,
	}}
	busyPhoto = &evidence.Photo{Measurement: evidence.Measurement{Status: evidence.Unmeasured, Reason: evidence.BusyBackground}}
)

// Every passage is tried with each of these.
var (
	sizes = []evidence.Dimensions{
		{Width: 120, Depth: 80, Height: 300}, {Width: 80, Depth: 120, Height: 300}, {Width: 120, Depth: 300, Height: 80},
		{Width: 300, Depth: 80, Height: 120}, {Width: 120, Height: 300}, {Width: 80, Height: 300}, {Width: 300, Height: 120},
		{Width: 120, Height: 120}, {Width: 150, Height: 400}, {Width: 120, Height: 400}, {Width: 127, Height: 304.8}, {Width: 12, Height: 30},
	}
	values = []string{"300 mm", "30 cm", "12 in", "300", "1.2 kg", "1200 g", "1.2 g", "1.5 kg", "40 W", "40 V", "0.5 L", "120 × 300 mm", "oak"}
)

// TestJudging says, for each passage of testdata/passages.txt, which sizes and values it proves.
func TestJudging(t *testing.T) {
	t.Parallel()
	got := outputs{}
	passages, err := os.ReadFile("testdata/passages.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(passages)) {
		name := strings.TrimSpace(line)
		if name == "" || name[0] == '#' {
			continue
		}
		page, quote := pageOf(name)
		var passed strings.Builder
		var finals []*evidence.Evidence
		try := func(judgement evidence.Judgement) {
			final := finalize(t, collected(evidence.English, measuredPhoto), judgement, page)
			passed.WriteString(map[bool]string{true: "+", false: "-"}[final != nil])
			finals = append(finals, final)
		}
		for _, size := range sizes {
			try(evidence.Judgement{Identity: &evidence.IdentityClaim{
				ChosenItemID: new("p1"), Candidates: []evidence.Candidate{{ItemID: "p1", Name: "Arc 2", DimensionsMM: &size, Quote: quote}},
			}})
		}
		passed.WriteString(" ")
		for _, value := range values {
			try(evidence.Judgement{Specs: []evidence.Spec{{Title: "Spec", Value: value, Quote: quote}}})
		}
		got[name] = passed.String() + " " + fingerprint(t, finals)
	}
	addVerdicts(t, got)
	check(t, "judging", version.Judging, version.Released.Judging, got)
}

// addVerdicts adds the finals of each kind of judgement, in each language and with each kind of photo.
func addVerdicts(t *testing.T, got outputs) {
	t.Helper()
	candidate := func(item, name, quote string, size *evidence.Dimensions) evidence.Candidate {
		return evidence.Candidate{ItemID: item, Name: name, DimensionsMM: size, Quote: evidence.Quote{PageID: item, Text: quote}}
	}
	page, _ := pageOf("Arc 2: width 120 mm, height 300 mm ¶ Arc 3: width 150 mm, height 400 mm ¶ Dot: width 120 mm, height 120 mm")
	fits := candidate("p1", "arc 2", "Arc 2: width 120 mm, height 300 mm", &evidence.Dimensions{Width: 120, Height: 300})
	near := candidate("p2", "Arc 3", "Arc 3: width 150 mm, height 400 mm", &evidence.Dimensions{Width: 150, Height: 400})
	squat := candidate("p2", "Dot", "Dot: width 120 mm, height 120 mm", &evidence.Dimensions{Width: 120, Height: 120})
	bare := candidate("p2", "Unnamed", "height 120 mm", nil)
	choosing := func(item string, candidates ...evidence.Candidate) evidence.Judgement {
		identity := &evidence.IdentityClaim{ChosenItemID: evidence.OrNull(item), Candidates: candidates}
		if item == "" {
			identity.UnidentifiedReason = "No label"
		}
		return evidence.Judgement{Identity: identity}
	}
	for kind, judgement := range map[string]evidence.Judgement{
		"nothing": {}, "the one that fits": choosing("p1", fits, squat), "one that nearly fits": choosing("p2", fits, near),
		"one that does not fit": choosing("p2", fits, squat), "one without a size": choosing("p2", fits, bare),
		"none": choosing("", fits, squat), "an item twice": choosing("p2", near, squat), "no candidate": choosing("p3", fits),
		"borrowing": {Similar: []evidence.Similar{{ItemID: "p3", Decision: evidence.Borrow, Borrowed: "the arm", Why: "it folds", NotCopied: "the logo"}}},
		"skipping":  {Similar: []evidence.Similar{{ItemID: "p3", Decision: evidence.Skip, Why: "too large"}}},
		"excluding": {Excluded: []evidence.Exclusion{{ItemID: "p2", Reason: "an advert"}}},
		"the input": {Excluded: []evidence.Exclusion{{ItemID: "u1", Reason: "vague"}}},
	} {
		for name, photo := range map[string]*evidence.Photo{"a measured": measuredPhoto, "a busy": busyPhoto, "no": nil} {
			finals := []*evidence.Evidence{finalize(t, collected("", photo), judgement, page), finalize(t, collected(evidence.English, photo), judgement, page)}
			got[fmt.Sprintf("(judging %s with %s photo)", kind, name)] = fmt.Sprint(finals[0] != nil, " ", fingerprint(t, finals))
		}
	}
}

// pageOf returns the page and the quote that a line of passages.txt stands for.
func pageOf(line string) (shape.Page, evidence.Quote) {
	text, quote, _ := strings.Cut(line, " « ")
	var page layout.Builder
	var table [][]string
	for _, block := range append(strings.Split(text, " ¶ "), "") {
		if strings.Contains(block, "|") {
			table = append(table, strings.Split(block, "|"))
			continue
		}
		if table != nil {
			page.Table(slices.Clone(table))
			table = nil
		}
		start := page.Len()
		page.WriteLines([]byte(strings.TrimLeft(block, "=~")))
		if strings.HasPrefix(block, "=") {
			page.Heading(start, 2)
		} else if strings.HasPrefix(block, "~") {
			page.Mark(start, shape.Struck)
		}
		page.WriteLines([]byte("\n"))
	}
	built := page.Page("")
	if quote == "" {
		quote = strings.Join(strings.Fields(built.Text), " ")
	}
	return built, evidence.Quote{PageID: "p1", Text: quote}
}

// collected has two candidates and a similar product.
func collected(locale evidence.Locale, photo *evidence.Photo) *evidence.Evidence {
	doc := &evidence.Evidence{ID: "ref-0123456789abcdef", Locale: locale, UserImage: photo, Items: []evidence.Item{{ID: "u1", Kind: evidence.KindUserInput}}}
	for i, kind := range []evidence.ItemKind{evidence.KindCandidate, evidence.KindCandidate, evidence.KindSimilar} {
		id := fmt.Sprint("p", i+1)
		doc.Pages = append(doc.Pages, evidence.Page{ID: id, Status: evidence.Read})
		doc.Items = append(doc.Items, evidence.Item{ID: id, Kind: kind, Title: "Page " + id, Status: evidence.ItemReady})
	}
	return doc
}

// finalize returns nil for a refusal, whose wording is never stored. Every page of doc is the one given.
func finalize(t *testing.T, doc *evidence.Evidence, claims evidence.Judgement, page shape.Page) *evidence.Evidence {
	t.Helper()
	claims.EvidenceID = doc.ID
	raw, err := document.MarshalJudgement(claims)
	require.NoError(t, err)
	judgement, err := document.ParseJudgement(raw)
	require.NoError(t, err)
	final, _ := judge.Finalize(doc, judgement, map[string]shape.Page{"p1": page, "p2": page})
	if final != nil {
		facts.NoteDisputes(final, []*facts.Page{facts.ReadAgainst(final, &doc.Pages[0], page)})
	}
	return final
}
