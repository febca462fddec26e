package client_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestShapesAndLinksAreStoredInOneWriteAJob(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		const manual = `<h1>Jug</h1><a href="manual.pdf">User manual</a>`
		c, request := working(t, f), fleet.Request("a jug")
		request.Links = []string{
			f.Web.Page("/a/jug", manual), f.Web.Page("/b/jug", manual), f.Web.Page("/plain", "<title>Jug</title><p>Height 20 cm"),
			f.Web.Page("/c/jugs", manual+"<table>"+strings.Repeat("<tr><td>Jug<td>20 cm", 8000)), f.Web.Page("/gone", "<h1>Page not found</h1>"),
		}
		doc := research(t, c, request)
		assert.Equal(t, doc.Pages[0].ShapeBlobRef, doc.Pages[1].ShapeBlobRef)
		assert.Empty(t, doc.Pages[2].ShapeBlobRef, "a title alone costs no write")
		assert.NotEqual(t, doc.Pages[0].ShapeBlobRef, doc.Pages[3].ShapeBlobRef, "a large shape does not pass through Redis")

		for id, want := range map[string][]evidence.Link{
			"p1": {{URL: f.Web.URL("/a/manual.pdf"), Text: "User manual"}},
			"p2": {{URL: f.Web.URL("/b/manual.pdf"), Text: "User manual"}},
			"p3": {},
			"p4": {{URL: f.Web.URL("/c/manual.pdf"), Text: "User manual"}},
		} {
			saved, err := c.Links(t.Context(), doc.ID, id)
			require.NoError(t, err)
			assert.Equal(t, want, saved.Links, id)
		}
		_, err := c.Links(t.Context(), doc.ID, "p5")
		assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(err))
		assert.ErrorContains(t, err, string(evidence.ReasonNotFound))

		verification, err := c.Verify(t.Context(), doc.ID)
		require.NoError(t, err)
		assert.True(t, verification.Verified, verification.Differences)
		assert.Equal(t, 5, verification.Checked.Blobs, "three texts and two blobs of shapes")
	})
}
