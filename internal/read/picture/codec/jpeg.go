package codec

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"io"
	"strings"

	"github.com/kovidgoyal/imaging/jpeg"

	"example.com/refleet/internal/read/picture/pixels"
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
	var frame []byte
	for part := range jpegParts(data) {
		if part.marker == markerStartOfScan {
			break
		}
		switch body := part.body; part.marker {
		case markerBaseline, markerExtended, markerProgressive:
			frame, file.bytesPerPixel = body, jpegPlaneBytes(body, part.marker == markerProgressive)+copyBytes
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
	if miscounted(data, frame, file.Size.X) {
		const greyBytes = 6
		file.bytesPerPixel, file.fixedBytes = file.bytesPerPixel+greyBytes, file.fixedBytes+3*int64(len(data))
		file.decode = func(ctx context.Context, _ int) (pixels.Source, error) {
			img, err := decodeInTwo(ctx, data, frame[frameLuma])
			return pixels.Source{Image: img}, err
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
