package codec

import (
	"context"

	"example.com/refleet/internal/read/picture/heif"
	"example.com/refleet/internal/read/picture/pixels"
)

// AVIF and HEIC have lower limits, since their decoders need much more memory. HEIC's takes a phone's 24 megapixels.
const (
	maxAVIFPixels = 17_000_000
	maxHEICPixels = 25_000_000
)

func openHEIF(data []byte) (*File, error) {
	picture, err := heif.Open(data)
	if err != nil {
		return nil, err
	}
	const decoderBytes = 60 << 20
	return &File{
		Size: picture.View.Size(), Orientation: picture.Orientation, profile: picture.Profile,
		codedPixels: picture.Pixels, bytesPerPixel: picture.BytesPerPixel(), fixedBytes: decoderBytes,
		decode: func(context.Context, int) (pixels.Source, error) {
			img, err := picture.Decode()
			return pixels.Source{Image: img, View: picture.View, Space: pixels.PrimariesSpace(picture.Primaries)}, err
		},
	}, nil
}
