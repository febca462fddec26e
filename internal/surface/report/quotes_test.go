package report_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

const comparison = `<title>Kettles</title><h1>The Brook range</h1><h2>Sizes</h2><table>
	<tr><th rowspan=2>Measure<th colspan=2>Model
	<tr><th>Brook One<th>Brook Two
	<tr><th>Width<td>140 mm<td>160 mm
	<tr><th>Height<td>210 mm<td>250 mm
	<tr><th>Weight<td>900 g<td>1100 g</table>`

// judgeKettles finalizes the second of two models in a table.
func (s *site) judgeKettles(t *testing.T) string {
	t.Helper()
	quote := evidence.Quote{PageID: "p1", Text: "Brook One Brook Two Width 140 mm 160 mm Height 210 mm 250 mm"}
	return s.finalize(t, evidence.Judgement{
		EvidenceID: s.collect(t, linking("a kettle", s.Web.Page("/kettles", comparison))).ID,
		Identity: &evidence.IdentityClaim{ChosenItemID: new("p1"), ChosenName: "brook two", Candidates: []evidence.Candidate{
			{ItemID: "p1", Name: "Brook One", DimensionsMM: &evidence.Dimensions{Width: 140, Height: 210}, Quote: quote},
			{ItemID: "p1", Name: "Brook Two", DimensionsMM: &evidence.Dimensions{Width: 160, Height: 250}, Quote: quote},
		}},
		Specs: []evidence.Spec{{Title: "Weight", Value: "1100 g", Subject: "Brook Two", Quote: evidence.Quote{PageID: "p1", Text: "Weight 900 g 1100 g"}}},
	})
}

func TestATableIsShownWithTheProvingCellsMarked(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	b := openTab(t, s.url)
	id := s.judgeKettles(t)
	b.visit(s.saved(t, id))
	assert.Equal(t, "Chosen: Brook Two", b.says("#choice h2"))
	for link, want := range map[string][]string{
		"#choice .jump": {"160 mm", "250 mm"}, "#p1 .candidate + .candidate .jump a": {"140 mm", "210 mm"}, "#sp1 .jump a": {"1100 g"},
	} {
		quote := evaluate[string](b, "document.querySelector(`"+link+"`).hash")
		assert.Equal(t, want, b.texts(quote+" td.proves"), link)
		assert.Equal(t, []string{"Sizes"}, b.texts(quote+" caption"))
		assert.Equal(t, "#p1", evaluate[string](b, "document.querySelector(`"+quote+" .jump a`).hash"))
	}
	assert.Equal(t, b.middleOf("#quote-sp1 tr:nth-child(2) th:last-child").X, b.middleOf("#quote-sp1 .proves").X, "the cell stands under its model")
	assert.Regexp(t, "^Read as 1100 g row Weight column .*Brook Two", b.says("#quote-sp1 .reading"))

	doc, err := s.Evidence(t.Context(), id)
	require.NoError(t, err)
	require.NoError(t, os.Remove(s.stored(doc.Pages[0].ShapeBlobRef)))
	b.visit(s.saved(t, id))
	assert.Equal(t, []string{"1100 g"}, b.texts("#quote-sp1 mark b"), "without its shape, the text still has the place")
}

func TestAQuoteIsMarkedWhereItProvedItsClaim(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	b := openTab(t, s.url)
	page := s.Web.Page("/lamp", `<title>Lamps</title><h1>Reed Lamp</h1><p>The shop's own words.<p>More of them.
		<p>Package size (W × H): 120 × 340 mm<p>It ships flat.<p>It is made of ash.<p>Product size (W × H): 120 × 340 mm`)
	id := s.finalize(t, evidence.Judgement{
		EvidenceID: s.collect(t, linking("a lamp", page)).ID,
		Identity: &evidence.IdentityClaim{ChosenItemID: new("p1"), Candidates: []evidence.Candidate{{
			ItemID: "p1", Name: "Reed Lamp", DimensionsMM: &evidence.Dimensions{Width: 120, Height: 340},
			Quote: evidence.Quote{PageID: "p1", Text: "(W × H): 120 × 340 mm"}, NameQuote: &evidence.Quote{PageID: "p1", Text: "Reed Lamp"},
		}}},
	})
	check := func() {
		b.visit(s.saved(t, id))
		assert.Equal(t, []string{"Reed Lamp", "(W × H): 120 × 340 mm"}, b.texts("mark"))
		assert.Contains(t, b.says("blockquote + blockquote"), "Product size (W × H)")
		assert.NotContains(t, b.says("blockquote + blockquote"), "Package")
		assert.Contains(t, b.says(".reading"), "Read as width 120 mm, height 340 mm")
	}
	check()

	// The first release recorded no place.
	rewrite := func(change func(*evidence.CheckedCandidate)) {
		doc, err := s.Evidence(t.Context(), id)
		require.NoError(t, err)
		change(&doc.Identity.Candidates[0])
		data, err := document.MarshalEvidence(doc)
		require.NoError(t, err)
		record, err := store.Encode(&archive.Record{Evidence: data})
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(s.stored("evidence/"+id), record.Data, 0o600))
	}
	rewrite(func(c *evidence.CheckedCandidate) { c.Proof = nil })
	check()
	rewrite(func(c *evidence.CheckedCandidate) { c.DimensionsMM = &evidence.Dimensions{Width: 340, Height: 120} })
	b.visit(s.saved(t, id))
	assert.Contains(t, b.says(".quote .warning"), "today's would not")
	assert.Len(t, b.texts("mark"), 2)
}
