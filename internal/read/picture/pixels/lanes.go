package pixels

import (
	"encoding/binary"
	"slices"
)

// The arithmetic works on four 16-bit lanes of a word at once. A lane sums weighted bytes from a half upward, so that
// its upper byte is their rounded mean.
const (
	word     = 8
	lowBytes = 0x00ff_00ff_00ff_00ff
	halves   = 0x0080_0080_0080_0080
)

// blended resizes rows vertically, whatever their bytes mean. Those that it returns have padding bytes to spare.
func blended(source func(y int) []byte, rowBytes, padding int, down axis) func(y int) []byte {
	words := (rowBytes + word - 1) / word
	sums, out := slices.Repeat([][2]uint64{{halves, halves}}, words), make([]byte, words*word+padding)
	return func(y int) []byte {
		first, weights := down.at(y)
		for tap, weight := range weights {
			if weight == fullWeight {
				copy(out, source(first+tap))
				return out
			}
			if weight != 0 {
				addRow(sums, source(first+tap), uint64(weight))
			}
		}
		takeMeans(out, sums)
		return out
	}
}

// addRow adds row's even and odd bytes, weighted, to sums. Like the other inner loops it is not inlined, since in a
// larger function its variables no longer fit in registers.
//
//go:noinline
func addRow(sums [][2]uint64, row []byte, weight uint64) {
	words := len(row) / word
	for i := range sums[:words] {
		v, sum := binary.LittleEndian.Uint64(row[i*word:i*word+word:i*word+word]), &sums[:words][i]
		sum[0] += v & lowBytes * weight
		sum[1] += v >> 8 & lowBytes * weight
	}
	for i, v := range row[words*word:] {
		sums[words][i%2] += uint64(v) * weight << (i / 2 * 16)
	}
}

// takeMeans writes the means to out, and starts the sums anew.
//
//go:noinline
func takeMeans(out []byte, sums [][2]uint64) {
	for i := range sums {
		sum := &sums[i]
		binary.LittleEndian.PutUint64(out[i*word:i*word+word:i*word+word], sum[0]>>8&lowBytes|sum[1]&^lowBytes)
		sum[0], sum[1] = halves, halves
	}
}

// quad is how many bytes one product takes: four taps of one channel, two of two, or one of four.
const quad = 4

// spread puts four bytes in the lanes of a word, in the order 0, 2, 1, 3.
func spread(four uint32) uint64 { return (uint64(four) | uint64(four)<<24) & lowBytes }

// factorLanes holds, for each number of channels, the lane of each tap's weight. They are opposite to spread's, so that
// a product sums the taps. The means are then in lane 3 for one channel, in 1 and 3 for two, and as spread puts four.
var factorLanes = map[int][]int{1: {3, 1, 2, 0}, 2: {1, 0}, 4: {0}}

// lanes is a word as bytes, so that reading one of its means takes no arithmetic.
type lanes [word]byte

func (l *lanes) mean(lane int) uint8 { return l[2*lane+1] }
func (l *lanes) word() uint64        { return binary.LittleEndian.Uint64(l[:]) }

// pass is one product for each output pixel: where its bytes are in the row, and their weights.
type pass struct {
	at      []uint32
	factors []uint64
}

// squeezer resizes rows of one, two or four channels horizontally.
type squeezer struct {
	passes       []pass
	starts, sums []lanes
	// padding is how far past a row's end it may read, with no weight.
	padding int
}

func newSqueezer(across axis, channels int) *squeezer {
	width, laneOf := len(across.first), factorLanes[channels]
	var start lanes
	binary.LittleEndian.PutUint64(start[:], halves)
	s := &squeezer{starts: slices.Repeat([]lanes{start}, width), sums: make([]lanes, width)}
	for from := 0; from < across.taps; from += len(laneOf) {
		p := pass{make([]uint32, width), make([]uint64, width)}
		for x := range width {
			first, weights := across.at(x)
			p.at[x] = uint32((first + from) * channels)
			for tap, weight := range weights[from:min(from+len(laneOf), len(weights))] {
				p.factors[x] |= uint64(weight) << (16 * laneOf[tap])
			}
		}
		s.passes, s.padding = append(s.passes, p), s.padding+quad
	}
	return s
}

// squeeze returns the lanes of each output pixel.
func (s *squeezer) squeeze(row []byte) []lanes {
	before := s.starts
	for i := range s.passes {
		s.passes[i].add(s.sums, before, row)
		before = s.sums
	}
	return s.sums
}

//go:noinline
func (p *pass) add(sums, before []lanes, row []byte) {
	places, factors, before := p.at[:len(sums)], p.factors[:len(sums)], before[:len(sums)]
	for x := range sums {
		at := int(places[x])
		product := spread(binary.LittleEndian.Uint32(row[at:at+quad:at+quad])) * factors[x]
		binary.LittleEndian.PutUint64(sums[x][:], before[x].word()+product)
	}
}
