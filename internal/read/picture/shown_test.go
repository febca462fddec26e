package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
)

func TestAShownPNGHasOnlyWhatDrawsIt(t *testing.T) {
	t.Parallel()
	var plain bytes.Buffer
	require.NoError(t, png.Encode(&plain, image.NewPaletted(image.Rect(0, 0, 9, 9), color.Palette{color.Transparent, color.White})))
	tagged := fakeweb.WithLocation(plain.Bytes())
	_, err := png.Decode(bytes.NewReader(tagged))
	require.NoError(t, err)
	assert.Equal(t, plain.Bytes(), WithoutMetadata(tagged))
	for cut := 8; cut < len(tagged); cut++ {
		assert.True(t, bytes.HasPrefix(plain.Bytes(), WithoutMetadata(tagged[:cut])), "cut off at %d", cut)
	}
	assert.Equal(t, []byte("RIFF"), WithoutMetadata([]byte("RIFF")))
}
