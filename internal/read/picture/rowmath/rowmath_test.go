package rowmath

import (
	"bytes"
	"hash/adler32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// longest is past several groups of the assembly, so that every split between it and the loops in Go is tried.
const longest = 140

// samples returns bytes of which many are 0 or 255, where a sum would overflow if it could.
func samples(random *rand.Rand, count int) []byte {
	row := make([]byte, count)
	for i := range row {
		row[i] = uint8(min(max(random.IntN(512)-100, 0), 0xff))
	}
	return row
}

// shares returns weights that add up to FullWeight.
func shares(random *rand.Rand, count int) []uint16 {
	weights, left := make([]uint16, count), FullWeight
	for _, i := range random.Perm(count)[1:] {
		weights[i] = uint16(random.IntN(left + 1))
		left -= int(weights[i])
	}
	weights[slices.Index(weights, 0)] = uint16(left)
	return weights
}

func mean(weights []uint16, sample func(tap int) byte) byte {
	sum := FullWeight / 2
	for tap, weight := range weights {
		sum += int(weight) * int(sample(tap))
	}
	return byte(sum / FullWeight)
}

// written returns what write puts in count bytes, and fails if it touches the bytes on either side of them.
func written(t *testing.T, count int, write func(out []byte)) []byte {
	t.Helper()
	margin := bytes.Repeat([]byte{0xa5}, 2*vectorBytes)
	whole := slices.Concat(margin, make([]byte, count), margin)
	out := whole[len(margin):][:count:count]
	write(out)
	require.Equal(t, slices.Concat(margin, out, margin), whole)
	return out
}

func TestSubtract(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for length := range longest {
		a, b, want := samples(random, length), samples(random, length), make([]byte, length)
		for i := range want {
			want[i] = a[i] - b[i]
		}
		require.Equal(t, want, written(t, length, func(out []byte) { Subtract(out, a, b) }))
	}
}

func TestABlendIsTheRoundedMeanOfItsRows(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for length := range longest {
		blend := NewBlend(length)
		for count := 1; count < 5; count++ {
			weights, rows, want := shares(random, count), make([][]byte, count), make([]byte, blend.Len())
			for tap := range rows {
				rows[tap] = samples(random, length)
				blend.Add(rows[tap], weights[tap])
			}
			for i := range length {
				want[i] = mean(weights, func(tap int) byte { return rows[tap][i] })
			}
			require.Equal(t, want, written(t, blend.Len(), blend.Take))
		}
	}
}

func TestASqueezedSampleIsTheRoundedMeanOfItsTaps(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for width := 1; width < 40; width++ {
		for count := 1; count < 14; count++ {
			taps := Taps{Count: count}
			for range width {
				taps.First, taps.Weights = append(taps.First, random.Int32N(longest)), append(taps.Weights, shares(random, count)...)
			}
			squeezer := NewSqueezer(taps)
			row, wide := samples(random, squeezer.Reach()), samples(random, 4*squeezer.Reach())
			var want, wantWide []byte
			for x := range width {
				first, weights := taps.At(x)
				want = append(want, mean(weights, func(tap int) byte { return row[first+tap] }))
				for channel := range 4 {
					wantWide = append(wantWide, mean(weights, func(tap int) byte { return wide[4*(first+tap)+channel] }))
				}
			}
			require.Equal(t, want, written(t, width, func(out []byte) { squeezer.Squeeze(out, row) }))
			require.Equal(t, wantWide, written(t, 4*width, func(out []byte) { SqueezeFour(out, wide, taps) }))
			require.Panics(t, func() { squeezer.Squeeze(want, slices.Clip(row[:len(row)-1])) })
		}
	}
}

func TestEachPlanesPartOfAColourIsRoundedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, r := range []struct{ black, luma, chroma float64 }{{0, 255, 255}, {16, 219, 224}} {
		matrix := NewMatrix(int16(r.black), r.luma, r.chroma)
		level := func(parts ...float64) byte {
			sum := 0.5
			for _, part := range parts {
				sum += math.Round(part*(1<<fractionBits)) / (1 << fractionBits)
			}
			return byte(min(max(sum, 0), 0xff))
		}
		for round := range 10 * longest {
			length := round % longest
			luma, blue, red, want := samples(random, length), samples(random, length), samples(random, length), []byte{}
			for x := range length {
				y := (float64(luma[x]) - r.black) * 255 / r.luma
				cb, cr := (float64(blue[x])-128)*255/r.chroma, (float64(red[x])-128)*255/r.chroma
				want = append(want, level(y, 1.402*cr), level(y, -0.344136*cb, -0.714136*cr), level(y, 1.772*cb))
			}
			require.Equal(t, want, written(t, 3*length, func(out []byte) { matrix.ToRGB(out, luma, blue, red) }))
		}
	}
}

func TestAdlerIsTheStandardLibrarys(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	parts := [][]byte{nil, bytes.Repeat([]byte{0xff}, 5<<20+1), make([]byte, 70_000)}
	for length := range longest {
		parts = append(parts, samples(random, length))
	}
	got, want := new(Adler), adler32.New()
	for _, part := range parts {
		got.Write(part)
		_, _ = want.Write(part)
		require.Equal(t, want.Sum32(), got.Sum32(), "after %d bytes more", len(part))
	}
}
