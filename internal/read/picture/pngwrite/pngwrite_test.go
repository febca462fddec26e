package pngwrite

import (
	"bytes"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/silhouette/raster"
)

func requireReadsBack(t *testing.T, file, pix []byte, channels int) {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(file))
	require.NoError(t, err)
	var got []byte
	for y, rows := 0, raster.Of(img); y < rows.Height; y++ {
		for pixel := range slices.Chunk(rows.Row(y), raster.RGBA) {
			got = append(got, pixel[:channels]...)
		}
	}
	require.True(t, bytes.Equal(pix, got))
}

func TestTheStandardDecoderReadsBackEveryPixel(t *testing.T) {
	t.Parallel()
	random, writer := rand.NewChaCha8([32]byte{}), new(Writer)
	for _, width := range []int{1, 2, 3, 7, 8, 11, 20, 22_000} {
		for _, channels := range []int{raster.RGB, raster.RGBA} {
			pix := make([]byte, width*3*channels)
			_, _ = random.Read(pix)
			for _, effort := range []Effort{Everywhere, WhereFlat} {
				requireReadsBack(t, writer.Encode(raster.Packed(pix, width, 3, channels), effort), pix, channels)
			}
		}
	}
}

func TestFlatAndDetailedBandsMakeOneSmallFile(t *testing.T) {
	t.Parallel()
	const width, height, stripe = 256, 900, 180
	random, writer, pix := rand.New(rand.NewPCG(3, 4)), new(Writer), make([]byte, width*height*raster.RGB)
	for i := range pix {
		if y := i / (width * raster.RGB); y/stripe%2 == 1 {
			pix[i] = uint8(random.IntN(8))
		}
	}
	picture := raster.Packed(pix, width, height, raster.RGB)
	searched, quick := bytes.Clone(writer.Encode(picture, Everywhere)), writer.Encode(picture, WhereFlat)
	requireReadsBack(t, quick, pix, raster.RGB)
	assert.False(t, bytes.Equal(searched, quick))
	assert.Less(t, len(quick), len(searched)*11/10)

	clear(pix)
	assert.Less(t, len(writer.Encode(picture, WhereFlat)), len(pix)/100)
}

func BenchmarkEncode(b *testing.B) {
	random, writer, pix := rand.New(rand.NewPCG(1, 2)), new(Writer), make([]byte, 1024*768*raster.RGB)
	for i := range pix {
		pix[i] = uint8(i/raster.RGB%1024/5 + random.IntN(4))
	}
	b.SetBytes(int64(len(pix)))
	b.ReportAllocs()
	for b.Loop() {
		writer.Encode(raster.Packed(pix, 1024, 768, raster.RGB), WhereFlat)
	}
}
