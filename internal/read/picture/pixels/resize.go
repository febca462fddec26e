package pixels

import (
	"encoding/binary"
	"image"

	"example.com/refleet/internal/rules/silhouette/raster"
)

// resizeLuma returns the rows of a plane that has a sample for every pixel. The means are in lane 3.
func resizeLuma(pix []byte, stride int, from, to image.Point) func(y int) []lanes {
	source := func(y int) []byte { return pix[y*stride:][:from.X] }
	if from == to {
		out := make([]lanes, to.X)
		return func(y int) []lanes {
			out := out[:from.X]
			for x, level := range source(y) {
				out[x][word-1] = level
			}
			return out
		}
	}
	across := newSqueezer(newAxis(from.X, 1, to.X), 1)
	down := blended(source, from.X, across.padding, newAxis(from.Y, 1, to.Y))
	return func(y int) []lanes { return across.squeeze(down(y)) }
}

// resizeChroma returns the rows of both planes of colour, with blue's means in lane 1 and red's in lane 3.
func resizeChroma(img *image.YCbCr, to image.Point) func(y int) []lanes {
	from, step := img.Rect.Size(), chromaSteps[img.SubsampleRatio]
	width := (from.X + step.X - 1) / step.X
	across, down := newSqueezer(newAxis(from.X, step.X, to.X), 2), newAxis(from.Y, step.Y, to.Y)
	plane := func(pix []byte) func(y int) []byte {
		return blended(func(y int) []byte { return pix[y*img.CStride:][:width] }, width, 0, down)
	}
	blue, red, pairs := plane(img.Cb), plane(img.Cr), make([]byte, 2*(width+word)+across.padding)
	return func(y int) []lanes {
		interleave(pairs, blue(y), red(y))
		return across.squeeze(pairs)
	}
}

// interleave writes the bytes of a and b by turns. Their length is a multiple of four.
//
//go:noinline
func interleave(out, a, b []byte) {
	apart := func(four []byte) uint64 {
		v := uint64(binary.LittleEndian.Uint32(four))
		v = (v | v<<16) & 0x0000_ffff_0000_ffff
		return (v | v<<8) & lowBytes
	}
	b = b[:len(a)]
	for i := 0; i+quad <= len(a); i += quad {
		binary.LittleEndian.PutUint64(out[2*i:2*i+word:2*i+word], apart(a[i:i+quad])|apart(b[i:i+quad])<<8)
	}
}

// resizeFour resizes rows of four independent channels.
func resizeFour(rows raster.Rows, to image.Point) raster.Rows {
	if to == image.Pt(rows.Width, rows.Height) {
		return rows
	}
	across := newSqueezer(newAxis(rows.Width, 1, to.X), 4)
	down := blended(rows.Row, rows.Width*4, across.padding, newAxis(rows.Height, 1, to.Y))
	out := make([]byte, to.X*4)
	return raster.Rows{Width: to.X, Height: to.Y, Channels: 4, Row: func(y int) []byte {
		for x, sum := range across.squeeze(down(y)) {
			means := sum.word() >> 8 & lowBytes
			binary.LittleEndian.PutUint32(out[x*4:], uint32(means|means>>24))
		}
		return out
	}}
}

// resizeRGBA weighs colours by their alpha, so that the colour of a transparent pixel never shows.
func resizeRGBA(rows raster.Rows, to image.Point) raster.Rows {
	if to == image.Pt(rows.Width, rows.Height) {
		return rows
	}
	weighed := mapTranslucent(rows, func(value, alpha uint32) uint32 { return (value*alpha + 0x7f) / 0xff })
	return mapTranslucent(resizeFour(weighed, to), func(value, alpha uint32) uint32 {
		return min((value*0xff+alpha/2)/alpha, 0xff)
	})
}

// mapTranslucent changes the colour channels of translucent pixels, and clears those of transparent ones.
func mapTranslucent(rows raster.Rows, change func(value, alpha uint32) uint32) raster.Rows {
	source, out := rows.Row, make([]byte, rows.Width*raster.RGBA)
	rows.Row = func(y int) []byte {
		copy(out, source(y))
		for pixel := out; len(pixel) >= raster.RGBA; pixel = pixel[raster.RGBA:] {
			switch alpha := uint32(pixel[3]); alpha {
			case 0xff:
			case 0:
				pixel[0], pixel[1], pixel[2] = 0, 0, 0
			default:
				for c := range 3 {
					pixel[c] = uint8(change(uint32(pixel[c]), alpha))
				}
			}
		}
		return out
	}
	return rows
}
