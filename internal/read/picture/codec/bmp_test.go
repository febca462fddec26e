package codec

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/picture/pixels"
)

// bitmap returns a BMP of 2 by 2 pixels whose palette, if its depth has one, is red and blue.
func bitmap(depth, compression uint32, masks [4]uint32, body ...byte) []byte {
	const headersEnd = 14 + 108
	var palette []byte
	if depth <= 8 {
		palette = []byte{0, 0, 255, 0, 255, 0, 0, 0}
	}
	fields := []uint32{0, 0, uint32(headersEnd + len(palette)), 108, 2, 2, depth<<16 | 1, compression, 0, 0, 0, uint32(len(palette) / 4), 0}
	file := []byte("BM")
	for _, field := range append(fields, masks[:]...) {
		file = binary.LittleEndian.AppendUint32(file, field)
	}
	return slices.Concat(file, make([]byte, headersEnd-len(file)), palette, body)
}

func TestBMPPixels(t *testing.T) {
	t.Parallel()
	red, blue := []byte{255, 0, 0, 255}, []byte{0, 0, 255, 255}
	redOverBlue, white := slices.Concat(red, red, blue, blue), slices.Repeat([]byte{255}, 16)
	for name, c := range map[string]struct{ file, want []byte }{
		"runs":                      {bitmap(8, bmpRuns8, [4]uint32{}, 2, 1, 0, 0, 2, 0, 0, 1), redOverBlue},
		"runs that end every row":   {bitmap(8, bmpRuns8, [4]uint32{}, 2, 1, 0, 0, 2, 0, 0, 0, 0, 1), redOverBlue},
		"runs that cover padding":   {bitmap(4, bmpRuns4, [4]uint32{}, 8, 0x11, 0, 0, 8, 0, 0, 0, 0, 1), redOverBlue},
		"white in 15 bits":          {bitmap(16, 0, [4]uint32{}, white[:8]...), white},
		"white with six green bits": {bitmap(16, bmpMasks, [4]uint32{0xf800, 0x7e0, 0x1f}, white[:8]...), white},
	} {
		file, err := Sniff(c.file).Open(c.file)
		require.NoError(t, err, name)
		source, err := file.Decode(t.Context(), 2)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, imageOf(new(pixels.Canvas).Draw(source, 2)).Pix, name)
	}
}

func TestABMPIsRefusedRatherThanLoseItsTransparency(t *testing.T) {
	t.Parallel()
	data := bitmap(16, bmpMasks, [4]uint32{0x7c00, 0x3e0, 0x1f, 0x8000}, make([]byte, 8)...)
	_, err := Sniff(data).Open(data)
	assert.ErrorContains(t, err, "transparency")
}
