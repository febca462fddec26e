package mcpserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestAShownPictureCarriesNoLocation(t *testing.T) {
	t.Parallel()
	f, tagged := fleet.Embedded(t), fakeweb.WithLocation(fakeweb.Picture())
	f.Web.File(fakeweb.ProductPath("lamp", 1)+".png", evidence.MediaTypePNG, tagged)
	opened, _ := f.Work(t)
	request := fleet.Request("a lamp", "lamp")
	request.UserImage = &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: tagged}
	doc, err := opened.Client.Research(t.Context(), request)
	require.NoError(t, err)
	a := connect(t, opened.Client, Config{})
	for _, item := range doc.Items[:2] {
		assert.Equal(t, fakeweb.Picture(), a.picture(t, doc.ID, item.ID), item.ID)
		stored, err := opened.Client.Blob(t.Context(), item.Image.BlobRef)
		require.NoError(t, err)
		assert.Equal(t, tagged, stored, "ids depend on the bytes")
	}
}
