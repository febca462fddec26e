package client_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestARecheckReadsTheQuotedPagesAfreshEachTime(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		c, request := working(t, f), fleet.Request("a lamp", "lamp")
		const before = "<title>Kestrel Lamp</title><p>Size (W × H): 120 × 300 mm<p>Weight: 800 g"
		f.Web.Handle("lamp", fakeweb.Results(
			fakeweb.Hit{URL: f.Web.Page("/unquoted", "<title>Lamps</title><p>All about lamps")}, fakeweb.Hit{URL: f.Web.URL("/hidden"), Snippet: "Kestrel Lamp, power 7 W"},
		))
		request.Scope, request.Links = "north", []string{f.Web.Page("/lamp", before), f.Web.Page("/review", "<title>Review</title><p>Its cable is 2 m long.")}
		doc := research(t, c, request)
		quote := func(page, text string) evidence.Quote { return evidence.Quote{PageID: page, Text: text} }
		final, err := c.Finalize(t.Context(), evidence.Judgement{
			EvidenceID: doc.ID,
			Identity: &evidence.IdentityClaim{ChosenItemID: new("p1"), Candidates: []evidence.Candidate{
				{ItemID: "p1", Name: "Kestrel Lamp", DimensionsMM: &evidence.Dimensions{Width: 120, Height: 300}, Quote: quote("p1", "Size (W × H): 120 × 300 mm")},
			}},
			Specs: []evidence.Spec{
				{Title: "Power", Value: "7 W", Quote: quote("p4", "power 7 W")},
				{Title: "Weight", Value: "800 g", Quote: quote("p1", "Weight: 800 g")},
				{Title: "Cable", Value: "2 m", Quote: quote("p2", "cable is 2 m long")},
			},
		})
		require.NoError(t, err)

		f.Web.Page("/lamp", "<title>Kestrel Lamp</title><p>On sale.<p>It weighs 0.8 kg.<p>Size (W × H): 120 × 320 mm")
		f.Web.Handle("/review", http.NotFound)
		f.Web.Page("/hidden", "<title>Kestrel Lamp</title><p>A lamp for any desk.")
		first, err := c.Recheck(t.Context(), final.ID)
		require.NoError(t, err)
		assert.Equal(t, []evidence.Rechecked{
			{
				Field: "identity.candidates[0]", Status: evidence.ClaimChanged, Title: "Kestrel Lamp", Was: "120 × 300 mm (W × H)", PageID: "p1",
				Change: evidence.ChangeValue, Now: "120 × 320 mm", DimensionsMM: &evidence.Dimensions{Width: 120, Height: 320},
				Quote: new(quote("p1", "Size (W × H): 120 × 320 mm")),
			},
			{Field: "specs[0]", Status: evidence.ClaimUnreadable, Title: "Power", Was: "7 W", PageID: "p3", Reason: evidence.ReasonOnlyInSnippet, OnSnippet: true},
			{Field: "specs[1]", Status: evidence.ClaimHolds, Title: "Weight", Was: "800 g", PageID: "p1", Quote: new(quote("p1", "It weighs 0.8 kg"))},
			{Field: "specs[2]", Status: evidence.ClaimUnreadable, Title: "Cable", Was: "2 m", PageID: "p2", Reason: evidence.ReasonHTTPStatus, HTTPStatus: 404},
		}, first.Claims)

		changed := first.Claims[0]
		mended, err := c.Finalize(t.Context(), evidence.Judgement{EvidenceID: first.EvidenceID, Identity: &evidence.IdentityClaim{
			ChosenItemID: &changed.PageID, Candidates: []evidence.Candidate{{ItemID: changed.PageID, Name: changed.Title, DimensionsMM: changed.DimensionsMM, Quote: *changed.Quote}},
		}})
		require.NoError(t, err, "what a recheck read can be judged")
		requireVerified(t, c, mended.ID)

		f.Web.Page("/lamp", before)
		second, err := c.Recheck(t.Context(), final.ID)
		require.NoError(t, err)
		assert.Equal(t, evidence.ClaimHolds, second.Claims[0].Status)
		again, err := c.Recheck(t.Context(), first.EvidenceID)
		require.NoError(t, err)
		assert.Equal(t, first, again)

		assert.Equal(t, map[string]int{"lamp": 1}, f.Web.Searches())
		assert.Equal(t, map[string]int{"/lamp": 3, "/review": 3, "/hidden": 3, "/unquoted": 1}, f.Web.Reads())
		assert.Len(t, list(t, c, evidence.JobFilter{Scope: "north"}), 3)
		sequels, err := c.Sequels(t.Context(), doc.ID)
		require.NoError(t, err)
		require.Len(t, sequels, 2)
		assert.ElementsMatch(t, []string{first.EvidenceID, second.EvidenceID}, []string{sequels[0].ID, sequels[1].ID})
		assert.True(t, sequels[0].IsRecheck())
	})
}

func TestOnlyAFinalCanBeRechecked(t *testing.T) {
	t.Parallel()
	c := working(t, fleet.Embedded(t))
	doc := research(t, c, fleet.Request("a lamp"))
	for id, want := range map[string]evidence.Code{doc.ID: evidence.CodeValidation, doc.ID + "-f00000000": evidence.CodeNotFound, "lamp": evidence.CodeValidation} {
		_, err := c.Recheck(t.Context(), id)
		assert.Equal(t, want, evidence.CodeOf(err), id)
	}
	final, err := c.Finalize(t.Context(), evidence.Judgement{EvidenceID: doc.ID})
	require.NoError(t, err)
	empty, err := c.Recheck(t.Context(), final.ID)
	require.NoError(t, err)
	assert.Equal(t, []evidence.Rechecked{}, empty.Claims)
}
