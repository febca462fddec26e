package picture

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

func TestPhotoKeepsAPNGThatARequestCanCarry(t *testing.T) {
	t.Parallel()
	png := asPNG(t, product(1500, 3))
	for _, kept := range [][]byte{png, asPNG(t, product(1, 1)), paddedTo(png, document.MaxUserImageBytes)} {
		got, err := Photo(t.Context(), kept)
		require.NoError(t, err)
		assert.Same(t, &kept[0], &got[0])
		assert.Len(t, got, len(kept))
	}
	for _, size := range []int{document.MaxUserImageBytes + 1, MaxPhotoBytes} {
		got, err := Photo(t.Context(), paddedTo(png, size))
		require.NoError(t, err)
		assert.Less(t, len(got), document.MaxUserImageBytes)
		assert.Equal(t, image.Pt(1500, 3), decoded(t, got).Bounds().Size())
	}
}

func TestPhotoIsUprightAndAlwaysTheSame(t *testing.T) {
	t.Parallel()
	for stored, want := range map[image.Point]image.Point{{1, 1}: {1, 1}, {4096, 20}: {20, 4096}, {4097, 1}: {1, 4096}} {
		jpeg := withSegment(asJPEG(t, noise(stored.X, stored.Y)), 0xe1, append([]byte("Exif\x00\x00"), exif(6)...))
		first, err := Photo(t.Context(), jpeg)
		require.NoError(t, err)
		assert.Equal(t, want, decoded(t, first).Bounds().Size())
		again, err := Photo(t.Context(), jpeg)
		require.NoError(t, err)
		assert.Equal(t, first, again)
	}
}

func TestPhotoNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	png := asPNG(t, product(50, 50))
	for want, data := range map[string][]byte{
		"the file is empty":             nil,
		"the file is larger than 64 MB": make([]byte, MaxPhotoBytes+1),
		"the file is not a PNG, JPEG":   []byte("%PDF-1.7"),
		"this PNG file cannot be read":  png[:len(png)-30],
		"the limit is 64 million":       declaring(png, 9000, 9000),
		"it uses text":                  []byte(`<svg width="9" height="9"><text>Hi</text></svg>`),
	} {
		_, err := Photo(t.Context(), data)
		assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err), want)
		assert.ErrorContains(t, err, want)
	}
}
