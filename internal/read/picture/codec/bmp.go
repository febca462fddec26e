package codec

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"

	"github.com/sergeymakinen/go-bmp"

	"example.com/refleet/internal/read/picture/pixels"
)

// Where the fields of a BMP's headers lie.
const (
	bmpHeaderSizeAt  = 14
	bmpWidthAt       = 18
	bmpHeightAt      = 22
	bmpDepthAt       = 28
	bmpCompressionAt = 30
	bmpGreenMaskAt   = 58
	bmpAlphaMaskAt   = 66
)

// Values of a BMP's compression field.
const (
	bmpRuns8 = 1
	bmpRuns4 = 2
	bmpMasks = 3
)

// isBMP checks the size of the second header too, since text may start with BM.
func isBMP(data []byte) bool {
	const oldestHeader, newestHeader = 12, 124
	if len(data) < bmpWidthAt || string(data[:2]) != "BM" {
		return false
	}
	size := binary.LittleEndian.Uint32(data[bmpHeaderSizeAt:])
	return size >= oldestHeader && size <= newestHeader
}

func openBMP(data []byte) (*File, error) {
	file, err := openWith(data, bmp.DecodeConfig, decodeBMP, 4)
	if err != nil {
		return nil, err
	}
	// The library has found the headers whole.
	field := func(at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }
	compression := field(bmpCompressionAt)
	switch {
	case compression == bmpRuns8, compression == bmpRuns4:
		file.decode = func(ctx context.Context, _ int) (pixels.Source, error) { return decodeRuns(ctx, data, file.Size) }
	case data[bmpDepthAt] == 16:
		hasMasks, headersEnd := compression == bmpMasks, bmpHeaderSizeAt+field(bmpHeaderSizeAt)
		if hasMasks && headersEnd > bmpAlphaMaskAt && field(bmpAlphaMaskAt) != 0 {
			return nil, errors.New("it has transparency in 16 bits") // which the library would drop
		}
		const sixGreenBits = 0x7e0
		greenBits := 5
		if hasMasks && field(bmpGreenMaskAt) == sixGreenBits {
			greenBits = 6
		}
		decode := file.decode
		file.decode = func(ctx context.Context, longSide int) (pixels.Source, error) {
			source, err := decode(ctx, longSide)
			if rgba, ok := source.Image.(*image.RGBA); ok && err == nil {
				fillLowBits(rgba.Pix, greenBits)
			}
			return source, err
		}
	}
	return file, nil
}

// decodeBMP takes a picture without one visible pixel for opaque: many writers declare alpha and leave it at zero.
func decodeBMP(r io.Reader) (image.Image, error) {
	img, err := bmp.Decode(r)
	if rgba, ok := img.(*image.NRGBA); ok && err == nil && invisible(rgba.Pix, 4) {
		for i := 3; i < len(rgba.Pix); i += 4 {
			rgba.Pix[i] = 0xff
		}
	}
	return img, err
}

// decodeRuns decodes a run-length coded picture on a canvas with room to spare. Most writers end the last row like any
// other, and some code each row's padding; the library takes both for overruns.
func decodeRuns(ctx context.Context, data []byte, size image.Point) (pixels.Source, error) {
	const mostPadding = 7
	header := bytes.Clone(data[:bmpDepthAt])
	binary.LittleEndian.PutUint32(header[bmpWidthAt:], uint32(size.X+mostPadding))
	binary.LittleEndian.PutUint32(header[bmpHeightAt:], uint32(size.Y+1))
	img, err := bmp.Decode(cancellable{ctx, io.MultiReader(bytes.NewReader(header), bytes.NewReader(data[bmpDepthAt:]))})
	// Rows are stored from the bottom up, so the spare one is the top.
	return pixels.Source{Image: img, View: image.Rect(0, 1, size.X, size.Y+1)}, err
}

// fillLowBits stretches samples that the library has only shifted into bytes, so that white is 255 and not 248.
func fillLowBits(rgba []byte, greenBits int) {
	for i := 0; i < len(rgba); i += 4 {
		rgba[i] |= rgba[i] >> 5
		rgba[i+1] |= rgba[i+1] >> greenBits
		rgba[i+2] |= rgba[i+2] >> 5
	}
}
