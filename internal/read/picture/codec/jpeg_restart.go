package codec

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math/bits"
	"slices"
)

// The decoder miscounts the restart intervals of a scan that holds only the luma of a subsampled picture, as most scans of
// a progressive file do. It counts them right in a grey picture. So such a file is cut in two, and the decoder reads each.

const blockSide = 8

// Where a frame header has its components. Each is an id, its sampling and its table.
const frameLuma, frameBlue, frameRed = 6, 9, 12

// miscounted reports whether the decoder would lose its way in a file with this frame header.
func miscounted(data, frame []byte, width int) bool {
	const whole = 0x11
	if len(frame) != frameRed+3 || frame[frameLuma+1] == whole || frame[frameBlue+1] != whole || frame[frameRed+1] != whole {
		return false
	}
	if oneBlockEach := width <= blockSide && frame[frameLuma+1]&0x0f == 1; oneBlockEach {
		return false
	}
	for part := range jpegParts(data) {
		if part.isScanOf(frame[frameLuma]) && part.restarts {
			return true
		} else if part.marker == markerStartOfScan && len(part.body) > 6 && part.body[len(part.body)-2] != 0 {
			return false // one scan holds the whole picture
		}
	}
	return false
}

// decodeInTwo reads the file without its scans of luma alone, and then those scans as a grey picture.
func decodeInTwo(ctx context.Context, data []byte, luma byte) (image.Image, error) {
	file := append(make([]byte, 0, len(data)), startOfImage...)
	sharedMeans := false
	for part := range jpegParts(data) {
		if !part.isScanOf(luma) {
			file = part.appendTo(file)
			sharedMeans = sharedMeans || part.marker == markerStartOfScan && len(part.body) > 6 && part.body[1] == luma
		}
	}
	decoded, err := decodeJPEG(cancellable{ctx, bytes.NewReader(file)})
	if err != nil {
		return nil, err
	}
	colour, ok := decoded.(*image.YCbCr)
	if !ok {
		return nil, errors.New("it is subsampled RGB with restart markers")
	}

	file = append(file[:0], startOfImage...)
	for part := range jpegParts(data) {
		switch {
		case part.isFrame():
			part.body = append(slices.Clone(part.body[:frameLuma-1]), 1, luma, 0x11, part.body[frameLuma+2])
		case part.marker == markerQuantization && sharedMeans:
			part.body = withWholeMeans(part.body)
		case part.marker == markerStartOfScan && (!part.isScanOf(luma) || sharedMeans && part.body[3] == 0):
			continue
		}
		file = part.appendTo(file)
	}
	if sharedMeans {
		file = appendMeans(file, colour, luma)
	}
	if decoded, err = decodeJPEG(cancellable{ctx, bytes.NewReader(file)}); err != nil {
		return nil, err
	}
	grey := decoded.(*image.Gray)
	colour.Y, colour.YStride = grey.Pix, grey.Stride
	return colour, nil
}

// withWholeMeans returns quantization tables by which a block's first coefficient is its mean level.
func withWholeMeans(tables []byte) []byte {
	tables = slices.Clone(tables)
	for rest := tables; len(rest) > 64; {
		width := 1 + int(rest[0]>>4&1)
		rest[1], rest[width] = 0, blockSide
		rest = rest[min(1+64*width, len(rest)):]
	}
	return tables
}

// appendMeans adds a scan that gives each block the level that it has in flat. The file gave those in scans that luma
// shared with the colours. The scan's code makes two bytes of any difference between neighbours, so no bits need packing.
func appendMeans(file []byte, flat *image.YCbCr, luma byte) []byte {
	var coded []byte
	previous := 128
	for y := 0; y < flat.Rect.Dy(); y += blockSide {
		for x := 0; x < flat.Rect.Dx(); x += blockSide {
			level := int(flat.Y[y*flat.YStride+x])
			difference := level - previous
			size := bits.Len(uint(max(difference, -difference)))
			if difference < 0 {
				difference += 1<<size - 1
			}
			word := (1<<(9-size)-2)<<size | difference
			if coded = append(coded, byte(word>>8), byte(word)); byte(word) == 0xff {
				coded = append(coded, 0)
			}
			previous = level
		}
	}
	// One code each of 8 to 16 bits, for differences of 8 bits down to none.
	code := []byte{0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 8, 7, 6, 5, 4, 3, 2, 1, 0}
	file = jpegPart{marker: markerHuffman, body: code}.appendTo(file)
	file = jpegPart{marker: markerRestarts, body: []byte{0, 0}}.appendTo(file)
	return jpegPart{marker: markerStartOfScan, body: []byte{1, luma, 0, 0, 0, 0}, coded: coded}.appendTo(file)
}
