package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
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
	// Planes of RGB or CMYK are copied into whole pixels.
	var copyBytes int64
	const mostBytesPerPixel = 24
	file, err := openWith(data, func(r io.Reader) (image.Config, error) {
		config, err := jpeg.DecodeConfig(r)
		if config.ColorModel != color.YCbCrModel && config.ColorModel != color.GrayModel {
			copyBytes = 4
		}
		return config, err
	}, decodeJPEG, mostBytesPerPixel)
	if err != nil {
		return nil, err
	}
	// The decoder pads the picture to whole blocks.
	const widestBlock = 32
	file.fixedBytes = int64(file.Size.X+file.Size.Y) * widestBlock * mostBytesPerPixel
	for marker, body := range jpegSegments(data) {
		switch marker {
		case markerBaseline, markerExtended, markerProgressive:
			file.bytesPerPixel = jpegPlaneBytes(body, marker == markerProgressive) + copyBytes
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

// jpegPlaneBytes returns the bytes for each pixel of the planes that a frame header describes.
func jpegPlaneBytes(frame []byte, progressive bool) int64 {
	const componentsAt, usual420 = 6, "\x22\x11\x11"
	var sampling []byte
	for i := componentsAt + 1; i < len(frame); i += 3 {
		sampling = append(sampling, frame[i])
	}
	halves := 2 * int64(len(sampling))
	if string(sampling) == usual420 {
		halves = 3
	}
	if progressive {
		// Every coefficient is held, in four bytes, until the last scan.
		halves *= 5
	}
	return (halves + 1) / 2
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
