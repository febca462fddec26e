package pixels

import (
	"image"
	"math"
	"sync"

	"example.com/refleet/internal/rules/silhouette/raster"
)

var chromaSteps = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1},
	image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2},
	image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1},
	image.YCbCrSubsampleRatio410: {4, 2},
}

// planesToRGB resizes each plane first, so that colours are converted only at the final size.
func planesToRGB(img *image.YCbCr, studioRange bool, to image.Point) raster.Rows {
	luma, chroma := resizeLuma(img.Y, img.YStride, img.Rect.Size(), to), resizeChroma(img, to)
	m, out := fullRange(), make([]byte, to.X*raster.RGB)
	if studioRange {
		m = videoRange()
	}
	return raster.Rows{Width: to.X, Height: to.Y, Channels: raster.RGB, Row: func(y int) []byte {
		m.convert(out, luma(y), chroma(y))
		return out
	}}
}

func grayToRGB(img *image.Gray, to image.Point) raster.Rows {
	luma := resizeLuma(img.Pix, img.Stride, img.Rect.Size(), to)
	out := make([]byte, to.X*raster.RGB)
	return raster.Rows{Width: to.X, Height: to.Y, Channels: raster.RGB, Row: func(y int) []byte {
		for x, sum := range luma(y) {
			level := sum.mean(3)
			*(*[3]byte)(out[x*raster.RGB:]) = [3]byte{level, level, level}
		}
		return out
	}}
}

// withAlpha joins RGB rows with a plane of alpha. Without one they are opaque.
func withAlpha(rgb raster.Rows, alpha []byte, stride int) raster.Rows {
	out := make([]byte, rgb.Width*raster.RGBA)
	return raster.Rows{Width: rgb.Width, Height: rgb.Height, Channels: raster.RGBA, Row: func(y int) []byte {
		row := rgb.Row(y)
		for x := range rgb.Width {
			pixel := out[x*raster.RGBA:][:raster.RGBA]
			*(*[3]byte)(pixel), pixel[3] = [3]byte(row[x*raster.RGB:]), 0xff
			if alpha != nil {
				pixel[3] = alpha[y*stride+x]
			}
		}
		return out
	}}
}

// A matrix's entries hold red, green and blue in lanes 0, 1 and 3, with fractionBits after the point. The sum of three
// entries is raised by bias, which keeps every lane above zero.
const (
	fractionBits = 5
	bias         = 1024
)

// matrix converts BT.601 YCbCr to RGB by adding what each plane contributes.
type matrix struct {
	luma, blue, red [256]uint64
	clamp           [1 << (16 - fractionBits)]uint8
}

var (
	fullRange  = sync.OnceValue(func() *matrix { return newMatrix(0, 255, 255) })
	videoRange = sync.OnceValue(func() *matrix { return newMatrix(16, 219, 224) })
)

func newMatrix(black, lumaRange, chromaRange float64) *matrix {
	entry := func(r, g, b float64) uint64 {
		fixed := func(v float64) int64 { return int64(math.Round(v * (1 << fractionBits))) }
		return uint64(fixed(r) + fixed(g)<<16 + fixed(b)<<48)
	}
	m := new(matrix)
	for v := range 256 {
		y, c := (float64(v)-black)*255/lumaRange+bias+0.5, (float64(v)-128)*255/chromaRange
		m.luma[v], m.blue[v], m.red[v] = entry(y, y, y), entry(0, -0.344136*c, 1.772*c), entry(1.402*c, -0.714136*c, 0)
	}
	for v := range m.clamp {
		m.clamp[v] = uint8(min(max(v-bias, 0), 0xff))
	}
	return m
}

func (m *matrix) convert(out []byte, luma, chroma []lanes) {
	chroma = chroma[:len(luma)]
	for x := range luma {
		sum, pixel := m.luma[luma[x].mean(3)]+m.blue[chroma[x].mean(1)]+m.red[chroma[x].mean(3)], out[x*3:x*3+3:x*3+3]
		pixel[0] = m.clamp[uint32(uint16(sum))>>fractionBits]
		pixel[1] = m.clamp[uint32(sum)>>(16+fractionBits)]
		pixel[2] = m.clamp[sum>>(48+fractionBits)]
	}
}
