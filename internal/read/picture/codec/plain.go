package codec

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/gif"
	"io"

	"github.com/sergeymakinen/go-ico"
	"golang.org/x/image/tiff"

	"example.com/refleet/internal/read/picture/pixels"
)

func openGIF(data []byte) (*File, error) {
	file, err := openWith(data, gif.DecodeConfig, gif.Decode, 2)
	if err != nil {
		return nil, err
	}
	// The first frame may cover only part of the canvas.
	decodeFrame := file.decode
	file.decode = func(ctx context.Context, longSide int) (pixels.Source, error) {
		source, err := decodeFrame(ctx, longSide)
		source.View = image.Rectangle{Max: file.Size}
		return source, err
	}
	return file, nil
}

// invisible reports whether the last byte of every pixel, its alpha, is zero.
func invisible(pix []byte, bytesPerPixel int) bool {
	for i := bytesPerPixel - 1; i < len(pix); i += bytesPerPixel {
		if pix[i] != 0 {
			return false
		}
	}
	return true
}

// isICO checks that there are entries and that the first has at most one plane, since much binary data starts alike.
func isICO(data []byte) bool {
	return len(data) >= 22 && string(data[:4]) == "\x00\x00\x01\x00" &&
		data[4] != 0 && data[5] == 0 && binary.LittleEndian.Uint16(data[10:]) <= 1
}

// openICO allows for an entry that is a PNG of the costliest kind.
func openICO(data []byte) (*File, error) { return openWith(data, ico.DecodeConfig, ico.Decode, 16) }

func openTIFF(data []byte) (*File, error) {
	fields := directoryOf(data)
	file, err := openWith(data, tiff.DecodeConfig, func(io.Reader) (image.Image, error) {
		// The decoder would read separate planes as if their samples were interleaved.
		const separate = 2
		if fields.number(tagPlanar) == separate && fields.number(tagSamples) > 1 {
			return nil, errors.New("its channels are stored as separate planes")
		}
		return tiff.Decode(bytes.NewReader(data))
	}, 15)
	if err != nil {
		return nil, err
	}
	file.Orientation, file.profile = pixels.FromEXIF(fields.number(tagOrientation)), fields.blob(tagProfile)
	return file, nil
}
