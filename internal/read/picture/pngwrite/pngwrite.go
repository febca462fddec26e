// Package pngwrite writes 8-bit PNG files. It filters every row against the one above and compresses lightly, which
// for photos gives files as small as image/png's in a fraction of the time.
package pngwrite

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"example.com/refleet/internal/rules/silhouette/raster"
)

// Signature starts every PNG file.
const Signature = "\x89PNG\r\n\x1a\n"

const (
	bitDepth      = 8
	colorTypeRGB  = 2
	colorTypeRGBA = 6
	filterUp      = 2
)

// Writer holds compressors and buffers for reuse. The zero value is ready.
type Writer struct {
	file   bytes.Buffer
	band   []byte
	stream stream
}

// Encode returns the picture as a PNG file, which is valid until the next call.
func (w *Writer) Encode(picture raster.Rows, effort Effort) []byte {
	w.file.Reset()
	w.file.WriteString(Signature)
	w.chunk("IHDR", func() {
		header := [13]byte{8: bitDepth, 9: colorTypeRGB}
		binary.BigEndian.PutUint32(header[0:], uint32(picture.Width))
		binary.BigEndian.PutUint32(header[4:], uint32(picture.Height))
		if picture.Channels == raster.RGBA {
			header[9] = colorTypeRGBA
		}
		w.file.Write(header[:])
	})
	w.chunk("IDAT", func() { w.compress(picture, effort) })
	w.chunk("IEND", func() {})
	return w.file.Bytes()
}

func (w *Writer) chunk(kind string, writeBody func()) {
	start := w.file.Len()
	w.file.WriteString("size" + kind)
	writeBody()
	chunk := w.file.Bytes()[start:]
	binary.BigEndian.PutUint32(chunk, uint32(len(chunk)-8))
	w.file.Write(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(chunk[4:])))
}

// compress filters the rows, and passes them on in bands of about one deflate block.
func (w *Writer) compress(picture raster.Rows, effort Effort) {
	const bandBytes = 64 << 10
	above := make([]byte, picture.Width*picture.Channels)
	line := 1 + len(above)
	rows := max(bandBytes/line, 1)
	w.band = slices.Grow(w.band[:0], rows*line)
	w.stream.begin(&w.file, effort)
	for top := 0; top < picture.Height; top += rows {
		band := w.band[:min(rows, picture.Height-top)*line]
		for y, rest := top, band; len(rest) > 0; y, rest = y+1, rest[line:] {
			row := picture.Row(y)
			rest[0] = filterUp
			subtract(rest[1:line], row, above)
			copy(above, row)
		}
		w.stream.write(band)
	}
	w.stream.end()
}

// subtract sets out to a minus b, eight bytes at a time. The top bit of each byte is handled apart, so that no borrow
// crosses into the next.
func subtract(out, a, b []byte) {
	const tops = 0x8080_8080_8080_8080
	out, a, b = slices.Clip(out), a[:len(out):len(out)], b[:len(out):len(out)]
	words := len(out) / 8
	for n := range words {
		i := 8 * n
		x, y := binary.LittleEndian.Uint64(a[i:i+8:i+8]), binary.LittleEndian.Uint64(b[i:i+8:i+8])
		binary.LittleEndian.PutUint64(out[i:i+8:i+8], ((x|tops)-(y&^tops))^((x^^y)&tops))
	}
	for i := 8 * words; i < len(out); i++ {
		out[i] = a[i] - b[i]
	}
}
