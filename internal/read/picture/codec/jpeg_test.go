package codec

import (
	"image"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The two files hold one drawing of 83 by 53 pixels, as libjpeg saves it progressive and 4:2:0. They differ only in a
// restart interval of 5.
const plainJPEG, restartingJPEG = "testdata/progressive.jpg", "testdata/progressive-restarts.jpg"

func openFixture(t *testing.T, path string, cut int) *File {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	file, err := JPEG.Open(data[:len(data)-cut])
	require.NoError(t, err)
	return file
}

func TestRestartMarkersDoNotChangeAProgressivePicture(t *testing.T) {
	plain, err := openFixture(t, plainJPEG, 0).Decode(t.Context(), 0)
	require.NoError(t, err)
	file := openFixture(t, restartingJPEG, 0)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	restarting, err := file.Decode(t.Context(), 0)
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	assert.LessOrEqual(t, int64(after.TotalAlloc-before.TotalAlloc), file.Memory())

	want, got := plain.Image.(*image.YCbCr), restarting.Image.(*image.YCbCr)
	require.Equal(t, want.Rect, got.Rect)
	assert.Equal(t, want.Cb, got.Cb)
	assert.Equal(t, want.Cr, got.Cr)
	for y := range want.Rect.Dy() {
		for x := range want.Rect.Dx() {
			require.InDelta(t, want.YCbCrAt(x, y).Y, got.YCbCrAt(x, y).Y, 1, "at %d, %d", x, y)
		}
	}
}

func TestAProgressivePictureCutOffWithinAScanFails(t *testing.T) {
	t.Parallel()
	_, err := openFixture(t, restartingJPEG, 100).Decode(t.Context(), 0)
	assert.Error(t, err)
}
