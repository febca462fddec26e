package pixels

import (
	"encoding/binary"
	"image"

	"example.com/refleet/internal/rules/silhouette/raster"
)

// The arithmetic works on four 16-bit lanes of a word at once. Weights add up to fullWeight, so a lane that sums
// weighted bytes never carries into the next, and a flat area keeps its exact value.
const (
	fullWeight = 256
	lowBytes   = 0x00ff_00ff_00ff_00ff
	halves     = 0x0080_0080_0080_0080
	word       = 8
)

// axis says which source samples make up each output sample along one direction.
type axis struct {
	// taps is the number of weights for each output sample. Those that it does not need are 0.
	taps    int
	first   []int32
	weights []uint16
}

// newAxis maps a picture's side onto out samples, for a plane that has one sample for every step pixels. An output
// sample averages the area that it covers, but never less than one source sample's, which interpolates.
func newAxis(side, step, out int) axis {
	// In these units every edge is a whole number.
	sample, pitch := 2*int64(out)*int64(step), 2*int64(side)
	span, samples := max(pitch, sample), int64((side+step-1)/step)
	a := axis{taps: int((span+sample-1)/sample) + 1, first: make([]int32, out)}
	a.weights = make([]uint16, out*a.taps)
	for i := range int64(out) {
		centre := i*pitch + pitch/2
		from, to := max(centre-span/2, 0), min(centre+span/2, samples*sample)
		a.first[i] = int32(from / sample)
		// Rounding the running total, not each weight, keeps the sum exact.
		for tap, given := int64(0), int64(0); given < fullWeight; tap++ {
			covered := min((from/sample+tap+1)*sample, to) - from
			total := (covered*fullWeight + (to-from)/2) / (to - from)
			a.weights[i*int64(a.taps)+tap], given = uint16(total-given), total
		}
	}
	return a
}

func (a axis) at(i int) (first int, weights []uint16) {
	return int(a.first[i]), a.weights[i*a.taps:][:a.taps]
}

// blender resizes vertically, whatever a row's bytes mean.
type blender struct {
	axis
	source func(y int) []byte
	// out is padded, so that the horizontal pass may read whole words at its end.
	out  []byte
	sums [][2]uint64
}

func newBlender(source func(y int) []byte, rowBytes, padding int, a axis) *blender {
	words := (rowBytes + word - 1) / word
	return &blender{a, source, make([]byte, words*word+padding), make([][2]uint64, words)}
}

func (b *blender) row(y int) []byte {
	first, weights := b.at(y)
	for tap, weight := range weights {
		if weight == fullWeight {
			copy(b.out, b.source(first+tap))
			return b.out
		}
		if weight != 0 {
			addRow(b.sums, b.source(first+tap), uint64(weight))
		}
	}
	out := b.out
	for i, sum := range b.sums {
		binary.LittleEndian.PutUint64(out[i*word:], (sum[0]+halves)>>8&lowBytes|(sum[1]+halves)&^lowBytes)
	}
	clear(b.sums)
	return out
}

// addRow adds row's even and odd bytes, weighted, to sums.
func addRow(sums [][2]uint64, row []byte, weight uint64) {
	for ; len(row) >= word && len(sums) > 0; row, sums = row[word:], sums[1:] {
		v := binary.LittleEndian.Uint64(row)
		sums[0][0] += v & lowBytes * weight
		sums[0][1] += v >> 8 & lowBytes * weight
	}
	for i, v := range row {
		sums[0][i%2] += uint64(v) * weight << (i / 2 * 16)
	}
}

// spread puts four bytes in the lanes of a word, in the order 0, 2, 1, 3.
func spread(four []byte) uint64 {
	v := uint64(binary.LittleEndian.Uint32(four))
	return (v | v<<24) & lowBytes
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
	across := newAxis(from.X, p.step.X, to.X)
	quads := (across.taps + 3) / 4
	down := newBlender(source, width, 4*quads, newAxis(from.Y, p.step.Y, to.Y))

	// With the weights in the lanes opposite to spread's, one product sums four taps in its top lane.
	factors := make([]uint64, to.X*quads)
	for x := range to.X {
		_, weights := across.at(x)
		for tap, weight := range weights {
			factors[x*quads+tap/4] |= uint64(weight) << [4]uint{48, 16, 32, 0}[tap%4]
		}
	}
	out := make([]byte, to.X)
	return func(y int) []byte {
		squeeze(out, down.row(y), across.first, factors)
		return out
	}
}

func squeeze(out, row []byte, first []int32, factors []uint64) {
	first = first[:len(out)]
	if len(factors) == len(out) {
		for x, factor := range factors {
			at := int(first[x])
			out[x] = uint8((spread(row[at:at+4:at+4])*factor + fullWeight/2<<48) >> 56)
		}
		return
	}
	quads := len(factors) / len(out)
	for x := range out {
		sum := uint64(fullWeight / 2)
		for quad, factor := range factors[x*quads:][:quads] {
			sum += spread(row[int(first[x])+4*quad:]) * factor >> 48
		}
		out[x] = uint8(sum >> 8)
	}
}

// resizeFour resizes rows of four independent channels.
func resizeFour(rows raster.Rows, to image.Point) raster.Rows {
	if to == image.Pt(rows.Width, rows.Height) {
		return rows
	}
	across := newAxis(rows.Width, 1, to.X)
	down := newBlender(rows.Row, rows.Width*4, across.taps*4, newAxis(rows.Height, 1, to.Y))
	out := make([]byte, to.X*4)
	return raster.Rows{Width: to.X, Height: to.Y, Channels: 4, Row: func(y int) []byte {
		row := down.row(y)
		for x := range to.X {
			first, weights := across.at(x)
			sum := uint64(halves)
			for tap, weight := range weights {
				sum += spread(row[(first+tap)*4:]) * uint64(weight)
			}
			sum = sum >> 8 & lowBytes
			binary.LittleEndian.PutUint32(out[x*4:], uint32(sum|sum>>24))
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
