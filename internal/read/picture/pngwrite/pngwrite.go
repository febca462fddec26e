// Package pngwrite writes 8-bit PNG files. It filters every row against the one above and compresses lightly, which
// for photos gives files as small as image/png's in a fraction of the time.
package pngwrite

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/klauspost/compress/zlib"

	"example.com/refleet/internal/read/picture/rowmath"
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

// Writer holds a compressor and buffers for reuse. The zero value is ready.
type Writer struct {
	file bytes.Buffer
	zlib *zlib.Writer
}

// Encode returns the picture as a PNG file, which is valid until the next call.
func (w *Writer) Encode(picture raster.Rows) []byte {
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
	w.chunk("IDAT", func() { w.compress(picture) })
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

// compress ignores zlib's errors: they come only from an unknown level or a failed write, and a Buffer never fails.
func (w *Writer) compress(picture raster.Rows) {
	if w.zlib == nil {
		w.zlib, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed)
	}
	w.zlib.Reset(&w.file)
	above := make([]byte, picture.Width*picture.Channels)
	line := make([]byte, 1+len(above))
	line[0] = filterUp
	for y := range picture.Height {
		row := picture.Row(y)
		rowmath.Subtract(line[1:], row, above)
		copy(above, row)
		_, _ = w.zlib.Write(line)
	}
	_ = w.zlib.Close()
}
