package e2e_test

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestOneFileIsMeasuredAsThePhotoAndAsAPagesPicture(t *testing.T) {
	t.Parallel()
	product, onGradient := image.Rect(100, 60, 200, 240), image.NewGray(image.Rect(0, 0, 300, 300))
	for i := range onGradient.Pix {
		if onGradient.Pix[i] = uint8(240 - i/300/4); image.Pt(i%300, i/300).In(product) {
			onGradient.Pix[i] = 40
		}
	}
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, onGradient))
	f, request := fleet.Embedded(t), fleet.Request("a lamp", "lamp")
	f.Web.File(fakeweb.ProductPath("lamp", 1)+".png", evidence.MediaTypePNG, file.Bytes())
	request.UserImage = &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: file.Bytes()}
	opened, _ := f.Work(t)
	doc, err := opened.Client.Research(t.Context(), request)
	require.NoError(t, err)

	require.Equal(t, doc.UserImage.BlobRef, *doc.Images[0].BlobRef)
	assert.Equal(t, evidence.Box{X: 100, Y: 60, Width: 100, Height: 180}, doc.UserImage.Measurement.BBox)
	assert.Equal(t, evidence.BusyBackground, doc.Images[0].Measurement.Reason)
	verification, err := opened.Client.Verify(t.Context(), doc.ID)
	require.NoError(t, err)
	assert.Empty(t, verification.Differences)
	assert.Empty(t, verification.Notes)
}
