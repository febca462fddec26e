package rowmath

import "encoding/binary"

// Blend is a weighted sum of rows, whatever their bytes mean. It resizes a picture vertically.
type Blend struct {
	// evens and odds hold the sums of the even and of the odd bytes of each word of a row.
	evens, odds []uint64
}

// NewBlend returns an empty sum of rows of the given length.
func NewBlend(rowBytes int) Blend {
	words := (rowBytes + word - 1) / word
	return Blend{make([]uint64, words), make([]uint64, words)}
}

// Len returns the length that Take needs: that of a row, rounded up to whole words.
func (b Blend) Len() int { return len(b.evens) * word }

// Add adds a row with its share of FullWeight.
func (b Blend) Add(row []byte, weight uint16) {
	words := len(row) / word
	evens, odds := b.evens[:words], b.odds[:words]
	i := vectored(words, vectorBytes/word)
	if i > 0 {
		addAVX2(evens[:i], odds, row, weight)
	}
	for ; i < words; i++ {
		v := binary.LittleEndian.Uint64(row[i*word:])
		evens[i] += v & lowBytes * uint64(weight)
		odds[i] += v >> 8 & lowBytes * uint64(weight)
	}
	for i, v := range row[words*word:] {
		[2][]uint64{b.evens, b.odds}[i%2][words] += uint64(v) * uint64(weight) << (i / 2 * 16)
	}
}

// Take writes the rounded mean to out, and empties the sum.
func (b Blend) Take(out []byte) {
	evens, odds, out := b.evens, b.odds[:len(b.evens)], out[:b.Len()]
	i := vectored(len(evens), vectorBytes/word)
	if i > 0 {
		takeAVX2(evens[:i], odds, out)
	}
	for ; i < len(evens); i++ {
		binary.LittleEndian.PutUint64(out[i*word:], (evens[i]+halves)>>8&lowBytes|(odds[i]+halves)&^lowBytes)
	}
	clear(evens)
	clear(odds)
}
