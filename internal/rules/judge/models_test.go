package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/tasks/evidence"
)

const (
	flasks = `<h1>Nörd flasks</h1><table><tr><th>Model<th>NX 40<th>NX 60<tr><th>Height (mm)<td>180<td>215<tr><th>Diameter (mm)<td>99<td>72</table>` +
		`<p>Package size: 9 x 25 cm`
	flaskRows = "Height (mm) 180 215 Diameter (mm) 99 72"
)

func flask(name string, width, height float64) evidence.Candidate {
	c := candidate("p1", name, flaskRows, &evidence.Dimensions{Width: width, Height: height})
	c.NameQuote = &evidence.Quote{PageID: "p1", Text: "Model NX 40 NX 60"}
	return c
}

func TestAFinalRecordsTheCellThatProvedAClaim(t *testing.T) {
	t.Parallel()
	r := collectHTML(flasks)
	final, err := r.finalize(choosing("p1", flask("NX 60", 72, 215)))
	require.NoError(t, err)
	text, proof := []rune(r.pages["p1"].Text), final.Identity.Candidates[0].Proof
	at := func(place evidence.Place) string { return string(text[place.Offset : place.Offset+place.Length]) }
	assert.Equal(t, "Height (mm)\t180\t215\nDiameter (mm)\t99\t72", at(proof.Place))
	require.Len(t, proof.Figures, 2)
	height := proof.Figures[1]
	assert.Equal(t, "215", at(height.Place))
	assert.Equal(t, evidence.Figure{
		Dimension: "height", Place: height.Place, Reading: "215 mm", Of: evidence.OfProduct, Subject: "NX 60",
		Label: "Height (mm)", Row: "Height (mm)", Column: "NX 60", Cell: &height.Place,
	}, height)

	page := judge.NewPage(r.pages["p1"])
	assert.Equal(t, proof, page.ProveCandidate(flask("NX 60", 72, 215)))
	assert.Nil(t, page.ProveCandidate(flask("NX 40", 72, 215)))
	assert.Equal(t, evidence.OfPackage, page.ProveSpec(valued("size: 9 x 25 cm", "25 cm").Specs[0]).Figures[0].Of)
}

func TestCandidatesShareAPage(t *testing.T) {
	t.Parallel()
	r, judgement := collectHTML(flasks), choosing("p1", flask("NX 40", 99, 180), flask("NX 60", 72, 215))
	for name, verdict := range map[string]evidence.VerdictCode{"NX 40": evidence.VerdictClosest, "NX 60": evidence.VerdictRatioMismatch} {
		judgement.Identity.ChosenName = name
		final, err := r.finalize(judgement)
		require.NoError(t, err)
		assert.Equal(t, name, final.Items[1].Title)
		assert.Equal(t, verdict, final.Items[1].Verdict.Code)
		assert.Equal(t, name, final.Identity.ChosenName)
	}
	for _, name := range []string{"", "NX 80"} {
		judgement.Identity.ChosenName = name
		assert.Equal(t, []string{"identity.chosen_name"}, fields(r.failures(t, judgement)))
	}

	final, err := r.finalize(choosing("", flask("NX 60", 72, 215), flask("NX 40", 99, 180)))
	require.NoError(t, err)
	assert.Equal(t, "NX 60", final.Items[1].Title, "with no choice, the item is the first candidate's")
	assert.Contains(t, *final.Identity.Conflict, "NX 40")

	assert.Contains(t, fields(r.failures(t, choosing("", flask("NX 60", 72, 215), flask("nx 60", 72, 215)))), "identity.candidates[1].name")
	assert.Equal(t, []string{"identity.candidates[0].name_quote.text"}, fields(r.failures(t, choosing("p1", flask("Flask", 72, 215)))))
}

func TestARefusalGivesTheRivalReadingToPaste(t *testing.T) {
	t.Parallel()
	r := collectHTML(flasks)
	for wrong, says := range map[*evidence.Candidate]string{
		new(flask("NX 60", 99, 180)): "that is “NX 40”'s size",
		new(candidate("p1", "NX 60", "9 x 25 cm", &evidence.Dimensions{Width: 90, Height: 250})): "that is the package's size (“Package size”)",
	} {
		failures := r.failures(t, choosing("p1", *wrong))
		require.Len(t, failures, 1)
		assert.Contains(t, failures[0].Message, says)
		assert.Contains(t, failures[0].Message, "height 215 mm, diameter 72 mm")
		assert.Empty(t, r.failures(t, choosing("p1", candidate("p1", "NX 60", failures[0].Nearest, &evidence.Dimensions{Width: 72, Height: 215}))))
	}
	ambiguous := collect("Height 1.200 mm, width 60 cm")
	assert.Contains(t, ambiguous.failures(t, sized("1.200 mm, width 60 cm", 600, 1200, 0))[0].Message, "1.200 mm may be 1200 or 1.2")
	assert.Contains(t, ambiguous.failures(t, valued("width 60 cm", "60 cm oak"))[0].Message, "put your own words in the title")
}
