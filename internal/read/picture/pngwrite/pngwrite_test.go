package pngwrite

import (
	"bytes"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/silhouette/raster"
)

func TestTheStandardDecoderReadsBackEveryPixel(t *testing.T) {
	t.Parallel()
	random, writer := rand.NewChaCha8([32]byte{}), new(Writer)
	for width := 1; width <= 20; width++ {
		for _, channels := range []int{raster.RGB, raster.RGBA} {
			pix := make([]byte, width*9*channels)
			_, _ = random.Read(pix)
			img, err := png.Decode(bytes.NewReader(writer.Encode(raster.Packed(pix, width, 9, channels))))
			require.NoError(t, err)
			var got []byte
			for y, rows := 0, raster.Of(img); y < rows.Height; y++ {
				for x := range rows.Width {
					got = append(got, rows.Row(y)[x*raster.RGBA:][:channels]...)
				}
			}
			require.Equal(t, pix, got)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	random, writer, pix := rand.New(rand.NewPCG(1, 2)), new(Writer), make([]byte, 1024*768*raster.RGB)
	for i := range pix {
		pix[i] = uint8(i/raster.RGB%1024/5 + random.IntN(4))
	}
	b.SetBytes(int64(len(pix)))
	b.ReportAllocs()
	for b.Loop() {
		writer.Encode(raster.Packed(pix, 1024, 768, raster.RGB))
	}
}
