package pixels

import (
	"image"

	"example.com/refleet/internal/read/picture/rowmath"
	"example.com/refleet/internal/rules/silhouette/raster"
)

// tapsFor maps a picture's side onto out samples, for a plane that has one sample for every step pixels. An output
// sample averages the area that it covers, but never less than one source sample's, which interpolates.
func tapsFor(side, step, out int) rowmath.Taps {
	// In these units every edge is a whole number.
	sample, pitch := 2*int64(out)*int64(step), 2*int64(side)
	span, samples := max(pitch, sample), int64((side+step-1)/step)
	taps := rowmath.Taps{Count: int((span+sample-1)/sample) + 1, First: make([]int32, out)}
	taps.Weights = make([]uint16, out*taps.Count)
	for i := range int64(out) {
		centre := i*pitch + pitch/2
		from, to := max(centre-span/2, 0), min(centre+span/2, samples*sample)
		taps.First[i] = int32(from / sample)
		// Rounding the running total, not each weight, keeps the sum exact.
		for tap, given := int64(0), int64(0); given < rowmath.FullWeight; tap++ {
			covered := min((from/sample+tap+1)*sample, to) - from
			total := (covered*rowmath.FullWeight + (to-from)/2) / (to - from)
			taps.Weights[i*int64(taps.Count)+tap], given = uint16(total-given), total
		}
	}
	return taps
}

// blended resizes rows vertically. Those that it returns are padded to reach bytes, for the horizontal pass.
func blended(source func(y int) []byte, rowBytes, reach int, down rowmath.Taps) func(y int) []byte {
	blend := rowmath.NewBlend(rowBytes)
	out := make([]byte, max(blend.Len(), reach))
	return func(y int) []byte {
		first, weights := down.At(y)
		for tap, weight := range weights {
			if weight == rowmath.FullWeight {
				copy(out, source(first+tap))
				return out
			}
			if weight != 0 {
				blend.Add(source(first+tap), weight)
			}
		}
		blend.Take(out)
		return out
	}
}

// plane is one channel of a picture, with one sample for every step pixels.
type plane struct {
	pix    []byte
	stride int
	step   image.Point
}

// resize returns the rows of the plane of a picture that goes from one size to another.
func (p plane) resize(from, to image.Point) func(y int) []byte {
	width := (from.X + p.step.X - 1) / p.step.X
	source := func(y int) []byte { return p.pix[y*p.stride:][:width] }
	if from == to && p.step == image.Pt(1, 1) {
		return source
	}
	across := rowmath.NewSqueezer(tapsFor(from.X, p.step.X, to.X))
	down, out := blended(source, width, across.Reach(), tapsFor(from.Y, p.step.Y, to.Y)), make([]byte, to.X)
	return func(y int) []byte {
		across.Squeeze(out, down(y))
		return out
	}
}

// resizeFour resizes rows of four independent channels.
func resizeFour(rows raster.Rows, to image.Point) raster.Rows {
	if to == image.Pt(rows.Width, rows.Height) {
		return rows
	}
	across := tapsFor(rows.Width, 1, to.X)
	down := blended(rows.Row, rows.Width*4, (rows.Width+across.Count)*4, tapsFor(rows.Height, 1, to.Y))
	out := make([]byte, to.X*4)
	return raster.Rows{Width: to.X, Height: to.Y, Channels: 4, Row: func(y int) []byte {
		rowmath.SqueezeFour(out, down(y), across)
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
