package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/recheck"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestEvidenceOfFormat1CanBeFollowedUpAndRetried(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	opened, _ := upgraded(t, f)
	before, err := opened.Client.Evidence(t.Context(), ruledPaper)
	require.NoError(t, err)
	process, _ := f.Work(t)
	c := process.Client
	doc, err := c.Research(t.Context(), evidence.Request{
		Links: []string{f.Web.URL(fakeweb.ProductPath("more", 1))}, Plan: evidence.Plan{Extends: ruledPaper},
	})
	require.NoError(t, err)
	assert.Equal(t, before.Pages, doc.Pages[:1])
	assert.Equal(t, before.UserImage, doc.UserImage, "the photo keeps the measurement that earlier rules gave it")
	ticket, err := c.Retry(t.Context(), doc.ID)
	require.NoError(t, err)
	retried, err := ticket.Wait(t.Context())
	require.NoError(t, err)
	for _, id := range []string{doc.ID, retried.ID} {
		verification, err := c.Verify(t.Context(), id)
		require.NoError(t, err)
		assert.Empty(t, verification.Differences)
	}
}

// The server that these finals quote is gone, so their own texts stand in for a later reading.
func TestTheClaimsOfFormat1CanBeRechecked(t *testing.T) {
	t.Parallel()
	opened, was := upgraded(t, fleet.Embedded(t))
	for name, final := range was.Finals {
		judgement, err := document.StoredJudgement(final.Judgement)
		require.NoError(t, err)
		doc, err := opened.Client.Evidence(t.Context(), final.ID)
		require.NoError(t, err)
		for _, claim := range recheck.Claims(&judgement.Judgement) {
			record := *doc.Page(claim.PageID)
			saved, err := archive.Pages(t.Context(), archive.New(opened.store), []evidence.Page{record})
			require.NoError(t, err)
			then := saved[record.ID]
			check := func(text string) evidence.Rechecked {
				return claim.Check(recheck.NewPage(record, then), recheck.NewPage(record, shape.Page{Text: text, Shape: then.Shape}))
			}
			result := check(then.Text + "\nNow with free delivery.")
			if name == "package size" || name == "swapped axes" {
				assert.Equal(t, evidence.ChangeMisread, result.Change, name)
				continue
			}
			assert.Equal(t, evidence.ClaimHolds, result.Status, "%s: %+v", name, result)
			if strings.Contains(result.Was, "240") {
				assert.Contains(t, check(strings.ReplaceAll(then.Text, "240", "260")).Now, "260", name)
			}
		}
	}
}
