package rowmath

import "math"

const (
	// fractionBits is how many bits follow the point in a level that is being summed.
	fractionBits = 5
	// bias raises a sum in the tables, to keep each of its lanes above zero.
	bias = 1024
)

// gain is what one step of a plane adds to a channel, with fractionBits after the point. The fraction is in 32768ths.
type gain struct{ whole, fraction int16 }

func gainOf(factor float64) gain {
	whole := math.Round(factor * (1 << fractionBits))
	return gain{int16(whole), int16(math.Round((factor*(1<<fractionBits) - whole) * (1 << 15)))}
}

func (g gain) times(steps int64) int64 {
	return steps*int64(g.whole) + (steps*int64(g.fraction)+1<<14)>>15
}

// gains is all that the assembly needs of a Matrix.
type gains struct {
	black                                               int16
	luma, redInRed, redInGreen, blueInGreen, blueInBlue gain
}

// Matrix converts BT.601 YCbCr to RGB by adding what each plane contributes.
type Matrix struct {
	gains gains
	// An entry holds red, green and blue in 16-bit lanes.
	luma, blue, red [256]int64
	clamp           [1 << (16 - fractionBits)]uint8
}

// NewMatrix returns the Matrix for planes whose luma runs from black, and whose values span the given ranges.
func NewMatrix(black int16, lumaRange, chromaRange float64) *Matrix {
	chroma := func(factor float64) gain { return gainOf(factor * 255 / chromaRange) }
	g := gains{black, gainOf(255 / lumaRange), chroma(1.402), chroma(-0.714136), chroma(-0.344136), chroma(1.772)}
	lanes := func(r, g, b int64) int64 { return r + g<<16 + b<<32 }
	m := &Matrix{gains: g}
	for v := range int64(256) {
		const half = 1 << (fractionBits - 1)
		y, c := g.luma.times(v-int64(black))+bias<<fractionBits+half, v-128
		m.luma[v] = lanes(y, y, y)
		m.blue[v] = lanes(0, g.blueInGreen.times(c), g.blueInBlue.times(c))
		m.red[v] = lanes(g.redInRed.times(c), g.redInGreen.times(c), 0)
	}
	for v := range m.clamp {
		m.clamp[v] = uint8(min(max(v-bias, 0), 0xff))
	}
	return m
}

// ToRGB writes three bytes to out for each sample of luma.
func (m *Matrix) ToRGB(out, luma, blue, red []byte) {
	const group = 16
	out, blue, red = out[:3*len(luma)], blue[:len(luma)], red[:len(luma)]
	x := vectored(len(luma), group)
	if x > 0 {
		toRGBAVX2(out, luma[:x], blue, red, &m.gains)
	}
	for ; x < len(luma); x++ {
		sum, pixel := m.luma[luma[x]]+m.blue[blue[x]]+m.red[red[x]], out[x*3:x*3+3:x*3+3]
		pixel[0] = m.clamp[uint16(sum)>>fractionBits]
		pixel[1] = m.clamp[uint16(sum>>16)>>fractionBits]
		pixel[2] = m.clamp[uint16(sum>>32)>>fractionBits]
	}
}
