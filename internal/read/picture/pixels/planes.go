package pixels

import (
	"image"
	"sync"

	"example.com/refleet/internal/read/picture/rowmath"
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

var (
	fullRange  = sync.OnceValue(func() *rowmath.Matrix { return rowmath.NewMatrix(0, 255, 255) })
	videoRange = sync.OnceValue(func() *rowmath.Matrix { return rowmath.NewMatrix(16, 219, 224) })
)

// planesToRGB resizes each plane first, so that colours are converted only at the final size.
func planesToRGB(img *image.YCbCr, studioRange bool, to image.Point) raster.Rows {
	from, step := img.Rect.Size(), chromaSteps[img.SubsampleRatio]
	luma := plane{img.Y, img.YStride, image.Pt(1, 1)}.resize(from, to)
	blue := plane{img.Cb, img.CStride, step}.resize(from, to)
	red := plane{img.Cr, img.CStride, step}.resize(from, to)
	m, out := fullRange(), make([]byte, to.X*raster.RGB)
	if studioRange {
		m = videoRange()
	}
	return raster.Rows{Width: to.X, Height: to.Y, Channels: raster.RGB, Row: func(y int) []byte {
		m.ToRGB(out, luma(y), blue(y), red(y))
		return out
	}}
}

func grayToRGB(img *image.Gray, to image.Point) raster.Rows {
	luma := plane{img.Pix, img.Stride, image.Pt(1, 1)}.resize(img.Rect.Size(), to)
	out := make([]byte, to.X*raster.RGB)
	return raster.Rows{Width: to.X, Height: to.Y, Channels: raster.RGB, Row: func(y int) []byte {
		for x, level := range luma(y) {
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
