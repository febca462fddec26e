// Package rowmath is the arithmetic on rows of bytes that a conversion spends its time in.
//
// Each operation is a loop in Go, which defines its result. Where the processor has AVX2, a twin in assembly first takes
// as much of the row as fills its registers, and the loop does the rest. Both give the same bytes.
package rowmath

import "encoding/binary"

// FullWeight is what the weights of one output sample add up to. So a 16-bit lane that sums weighted bytes never
// carries into the next, and a flat area keeps its exact value.
const FullWeight = 256

// The loops in Go work on four 16-bit lanes of a word at once.
const (
	word     = 8
	lowBytes = 0x00ff_00ff_00ff_00ff
	halves   = 0x0080_0080_0080_0080
)

// vectorBytes is the width of an AVX2 register.
const vectorBytes = 32

// vectored returns how many of count items go to assembly that takes them in groups.
func vectored(count, group int) int {
	if !hasAVX2 {
		return 0
	}
	return count - count%group
}

// Subtract sets each byte of out to that of a minus that of b, modulo 256.
func Subtract(out, a, b []byte) {
	a, b = a[:len(out)], b[:len(out)]
	i := vectored(len(out), vectorBytes)
	if i > 0 {
		subtractAVX2(out[:i], a, b)
	}
	for ; i+word <= len(out); i += word {
		// The top bit of each byte is handled apart, so that no borrow crosses into the next.
		const tops = 0x8080_8080_8080_8080
		x, y := binary.LittleEndian.Uint64(a[i:i+word:i+word]), binary.LittleEndian.Uint64(b[i:i+word:i+word])
		binary.LittleEndian.PutUint64(out[i:i+word:i+word], ((x|tops)-(y&^tops))^((x^^y)&tops))
	}
	for ; i < len(out); i++ {
		out[i] = a[i] - b[i]
	}
}
