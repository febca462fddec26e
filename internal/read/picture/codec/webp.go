package codec

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"iter"

	"golang.org/x/image/webp"

	"example.com/refleet/internal/read/picture/pixels"
)

const (
	riffHeaderSize  = 12
	frameHeaderSize = 16
)

func isWebP(data []byte) bool {
	return len(data) >= riffHeaderSize && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP"
}

// webpFrame is a still picture, or the first frame of an animation.
type webpFrame struct {
	at image.Point
	// kind is "VP8 " for lossy pixels and "VP8L" for lossless ones.
	kind          string
	pixels, alpha []byte
}

func openWebP(data []byte) (*File, error) {
	var frame webpFrame
	file := &File{bytesPerPixel: 2, fixedBytes: 2 * int64(len(data))}
	for kind, body := range riffChunks(data[riffHeaderSize:]) {
		switch {
		case kind == "VP8X" && len(body) >= 10:
			file.Size = image.Pt(uint24(body[4:])+1, uint24(body[7:])+1)
		case kind == "EXIF":
			file.Orientation = exifOrientation(body)
		case kind == "ICCP":
			file.profile = body
		case kind == "ANMF" && len(body) >= frameHeaderSize && frame.pixels == nil:
			file.Animated, frame.at = true, image.Pt(2*uint24(body), 2*uint24(body[3:]))
			for kind, body := range riffChunks(body[frameHeaderSize:]) {
				frame.take(kind, body)
			}
		default:
			frame.take(kind, body)
		}
	}
	if frame.pixels == nil {
		return nil, io.ErrUnexpectedEOF
	}
	config, err := webp.DecodeConfig(still(riffChunk(frame.kind, frame.pixels)))
	if err != nil {
		return nil, err
	}
	size := image.Pt(config.Width, config.Height)
	if file.Size == (image.Point{}) {
		file.Size = size
	}
	view := image.Rectangle{Max: file.Size}.Sub(frame.at)
	if !(image.Rectangle{Max: size}).In(view) {
		return nil, errors.New("its frame lies outside its canvas")
	}
	if frame.kind == "VP8L" || frame.alpha != nil {
		file.bytesPerPixel = 10
	}
	file.decode = func(ctx context.Context, _ int) (pixels.Source, error) {
		img, err := webp.Decode(cancellable{ctx, frame.file(size)})
		return pixels.Source{Image: img, View: view, StudioRange: true}, err
	}
	return file, nil
}

func (f *webpFrame) take(kind string, body []byte) {
	switch {
	case f.pixels != nil:
	case kind == "ALPH":
		f.alpha = body
	case kind == "VP8 " || kind == "VP8L":
		f.kind, f.pixels = kind, body
	}
}

// file returns the frame as a still file with true flags, the only kind that the decoder takes.
func (f *webpFrame) file(size image.Point) io.Reader {
	if f.alpha == nil || f.kind == "VP8L" {
		return still(riffChunk(f.kind, f.pixels))
	}
	const hasAlpha = 1 << 4
	w, h := size.X-1, size.Y-1
	header := []byte{hasAlpha, 0, 0, 0, byte(w), byte(w >> 8), 0, byte(h), byte(h >> 8), 0}
	return still(riffChunk("VP8X", header), riffChunk("ALPH", f.alpha), riffChunk(f.kind, f.pixels))
}

// pieces are bytes that are read in turn, without being copied together.
type pieces [][]byte

func riffChunk(kind string, body ...[]byte) pieces {
	size := 0
	for _, piece := range body {
		size += len(piece)
	}
	chunk := append(pieces{binary.LittleEndian.AppendUint32([]byte(kind), uint32(size))}, body...)
	return append(chunk, make([]byte, size%2))
}

func still(chunks ...pieces) io.Reader {
	body := pieces{[]byte("WEBP")}
	for _, chunk := range chunks {
		body = append(body, chunk...)
	}
	var readers []io.Reader
	for _, piece := range riffChunk("RIFF", body...) {
		readers = append(readers, bytes.NewReader(piece))
	}
	return io.MultiReader(readers...)
}

// riffChunks yields the kind and body of each whole chunk.
func riffChunks(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for len(data) >= 8 {
			size := binary.LittleEndian.Uint32(data[4:])
			if uint64(size) > uint64(len(data)-8) || !yield(string(data[:4]), data[8:8+size]) {
				return
			}
			data = from(data, 8+size+size%2)
		}
	}
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }
