package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"iter"
	"strings"

	"github.com/kovidgoyal/imaging/jpeg"
)

const (
	markerBaseline    = 0xc0
	markerExtended    = 0xc1
	markerProgressive = 0xc2
	markerStartOfScan = 0xda
	markerEXIF        = 0xe1
	markerICC         = 0xe2
	endOfImage        = "\xff\xd9"
)

func openJPEG(data []byte) (*File, error) {
	file, err := openWith(data, jpeg.DecodeConfig, decodeJPEG, jpegBytesPerPixel(nil, true))
	if err != nil {
		return nil, err
	}
	// The decoder pads the picture to whole blocks.
	const widestBlock = 32
	file.fixedBytes = int64(file.Size.X+file.Size.Y) * widestBlock * file.bytesPerPixel
	for marker, body := range jpegSegments(data) {
		switch marker {
		case markerBaseline, markerExtended, markerProgressive:
			file.bytesPerPixel = jpegBytesPerPixel(body, marker == markerProgressive)
		case markerEXIF:
			if bytes.HasPrefix(body, []byte(exifPrefix)) && file.Orientation.Upright() {
				file.Orientation = exifOrientation(body)
			}
		case markerICC:
			// A profile comes in parts, each after its number and their count.
			if part, ok := bytes.CutPrefix(body, []byte("ICC_PROFILE\x00")); ok && len(part) > 2 {
				file.profile = append(file.profile, part[2:]...)
			}
		}
	}
	return file, nil
}

// decodeJPEG supplies the end marker that some writers leave out. A file cut off within its pixels still fails.
func decodeJPEG(r io.Reader) (image.Image, error) {
	return jpeg.Decode(io.MultiReader(r, strings.NewReader(endOfImage)))
}

// jpegBytesPerPixel reads the components of a frame header. Without them it assumes the worst.
func jpegBytesPerPixel(frame []byte, progressive bool) int64 {
	const componentsAt, usual420 = 6, "\x22\x11\x11"
	var sampling []byte
	for i := componentsAt + 1; i < len(frame); i += 3 {
		sampling = append(sampling, frame[i])
	}
	// Half samples for each pixel, and the bytes of an RGB or CMYK copy, which some files need.
	halves, copied := int64(8), int64(4)
	switch {
	case string(sampling) == usual420:
		halves = 3
	case len(sampling) == 1:
		halves, copied = 2, 0
	case len(sampling) == 3:
		halves = 6
	}
	if progressive {
		// Every coefficient is held, in four bytes, until the last scan.
		halves *= 5
	}
	return (halves+1)/2 + copied
}

// jpegSegments yields the marker and body of each segment before the first scan, skipping stray bytes as decoders do.
func jpegSegments(data []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for len(data) >= 4 {
			marker := data[1]
			if standsAlone := marker == 0 || marker == 0xff || marker >= 0xd0 && marker <= 0xd8; data[0] != 0xff || standsAlone {
				data = data[1:]
				continue
			}
			end := 2 + int(binary.BigEndian.Uint16(data[2:]))
			if marker == markerStartOfScan || end < 4 || end > len(data) || !yield(marker, data[4:end]) {
				return
			}
			data = data[end:]
		}
	}
}
