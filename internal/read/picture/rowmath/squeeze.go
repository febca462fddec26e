package rowmath

import (
	"encoding/binary"
	"slices"
)

// Taps says which source samples make up each output sample along one direction.
type Taps struct {
	// First is the first source sample of each output sample.
	First []int32
	// Weights holds Count weights for each output sample. Those that it does not need are 0.
	Weights []uint16
	Count   int
}

// At returns the taps of output sample i.
func (t Taps) At(i int) (first int, weights []uint16) {
	return int(t.First[i]), t.Weights[i*t.Count:][:t.Count]
}

// quad is how many taps one product sums.
const quad = 4

// Squeezer resizes rows of one channel horizontally.
type Squeezer struct {
	first []int32
	// factors holds the first four weights of every output sample, then the next four of every one, and so on. They
	// are in the lanes opposite to spread's, so that one product has their sum in its top lane.
	factors []uint64
	reach   int
}

// NewSqueezer returns the Squeezer for taps, of which there must be some.
func NewSqueezer(taps Taps) Squeezer {
	width, quads := len(taps.First), (taps.Count+quad-1)/quad
	s := Squeezer{taps.First, make([]uint64, width*quads), int(slices.Max(taps.First)) + quad*quads}
	for x := range width {
		_, weights := taps.At(x)
		for tap, weight := range weights {
			s.factors[tap/quad*width+x] |= uint64(weight) << [quad]uint{48, 16, 32, 0}[tap%quad]
		}
	}
	return s
}

// Reach returns the length that Squeeze needs of a row. What lies past the source's end has no weight.
func (s Squeezer) Reach() int { return s.reach }

// Squeeze writes the resized row to out.
func (s Squeezer) Squeeze(out, row []byte) {
	const group = 8
	first, factors := s.first, s.factors
	out, row = out[:len(first)], row[:s.reach]
	x := vectored(len(out), group)
	if x > 0 {
		squeezeAVX2(out[:x], row, first, factors)
	}
	if len(factors) == len(out) {
		for ; x < len(out); x++ {
			at := int(first[x])
			out[x] = uint8((spread(row[at:at+quad:at+quad])*factors[x] + FullWeight/2<<48) >> 56)
		}
	}
	for ; x < len(out); x++ {
		sum := uint64(FullWeight / 2)
		for i, at := x, int(first[x]); i < len(factors); i, at = i+len(out), at+quad {
			sum += spread(row[at:]) * factors[i] >> 48
		}
		out[x] = uint8(sum >> 8)
	}
}

// SqueezeFour resizes a row of four independent channels horizontally. The row must reach as far as every tap.
func SqueezeFour(out, row []byte, taps Taps) {
	for x := range taps.First {
		first, weights := taps.At(x)
		sum := uint64(halves)
		for tap, weight := range weights {
			sum += spread(row[(first+tap)*4:]) * uint64(weight)
		}
		sum = sum >> 8 & lowBytes
		binary.LittleEndian.PutUint32(out[x*4:], uint32(sum|sum>>24))
	}
}

// spread puts four bytes in the lanes of a word, in the order 0, 2, 1, 3.
func spread(four []byte) uint64 {
	v := uint64(binary.LittleEndian.Uint32(four))
	return (v | v<<24) & lowBytes
}
