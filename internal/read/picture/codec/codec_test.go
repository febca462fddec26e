package codec

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/tiff"

	"example.com/refleet/internal/read/picture/pixels"
	"example.com/refleet/internal/testkit"
)

// redPixel is a lossless WebP bitstream of one red pixel: each of its five codes has a single symbol.
var redPixel = []byte{0x2f, 0, 0, 0, 0, 0x28, 0x40, 0xff, 0x0b, 0xd0, 0xff, 0x02, 0x00}

// animation returns a WebP of 5 by 4 pixels whose first frame is redPixel, at x = 2 * half.
func animation(half byte) []byte {
	frame := append(pieces{{half, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}}, riffChunk("VP8L", redPixel)...)
	file, _ := io.ReadAll(still(riffChunk("VP8X", []byte{2, 0, 0, 0, 4, 0, 0, 3, 0, 0}), riffChunk("ANMF", frame...)))
	return file
}

func TestAWebPsFirstFrameSitsOnItsCanvas(t *testing.T) {
	t.Parallel()
	file, err := WebP.Open(animation(2))
	require.NoError(t, err)
	source, err := file.Decode(t.Context(), 5)
	require.NoError(t, err)
	want := image.NewNRGBA(image.Rect(0, 0, 5, 4))
	want.Set(4, 2, color.NRGBA{R: 255, A: 255})
	assert.Equal(t, want, imageOf(new(pixels.Canvas).Draw(source, 5)))

	_, err = WebP.Open(animation(3))
	assert.ErrorContains(t, err, "outside its canvas")
}

func TestADecodersPanicIsAnError(t *testing.T) {
	t.Parallel()
	file := File{decode: func(context.Context, int) (pixels.Source, error) { panic("lost") }}
	_, err := file.Decode(t.Context(), 1)
	assert.EqualError(t, err, "the decoder crashed: lost")
}

func TestHeadersTellWhatDecodingAllocates(t *testing.T) {
	// The decoders' own tables, which a conversion's other allowances cover.
	const tables = 256 << 10
	for _, name := range []string{
		"jpeg-411.jpg", "jpeg-cmyk.jpg", "jpeg-gray-prog.jpg", "jpeg-progressive.jpg", "jpeg-ycck.jpg", "photo-watch.jpg",
		"photo-kodak-23.png", "gif-anim-combine.gif", "webp-lossy.webp", "webp-lossless.webp", "webp-lossy-alpha.webp",
	} {
		data := testkit.CorpusFile(t, "images", name)
		file, err := Sniff(data).Open(data)
		require.NoError(t, err)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = file.Decode(t.Context(), 0)
		runtime.ReadMemStats(&after)
		require.NoError(t, err)
		assert.LessOrEqual(t, int64(after.TotalAlloc-before.TotalAlloc), file.Memory()+tables, name)
	}
}

// FuzzHeaders calls the parsers without the net that catches a panic in use.
func FuzzHeaders(f *testing.F) {
	img := image.NewGray(image.Rect(0, 0, 9, 7))
	var files [4]bytes.Buffer
	require.NoError(f, png.Encode(&files[0], img))
	require.NoError(f, jpeg.Encode(&files[1], img, nil))
	require.NoError(f, gif.Encode(&files[2], img, nil))
	require.NoError(f, tiff.Encode(&files[3], img, nil))
	for i := range files {
		f.Add(files[i].Bytes())
	}
	f.Add(animation(1))
	f.Add(append(make([]byte, 131), "\x01rTRC\x00\x00\x00\x90\x00\x00\x00\x0ecurv\x00\x00\x00\x00\x00\x00\x00\x01\x02\x33"...))
	f.Fuzz(func(t *testing.T, data []byte) {
		exifOrientation(data)
		directoryOf(data).blob(tagProfile)
		plainProfile(data)
		if format := Sniff(data); format != nil && format.bounded {
			if file, err := format.open(data); err == nil && file.Pixels() < 1<<30 {
				require.GreaterOrEqual(t, file.Memory(), file.Pixels())
			}
		}
	})
}
