package codec

import (
	"context"
	"errors"
	"image"

	"example.com/refleet/internal/read/picture/pixels"
	"example.com/refleet/internal/read/picture/svg"
	"example.com/refleet/internal/rules/silhouette/raster"
)

// svgMemory is what a drawing may take for its elements, its layers and the pictures in it.
const svgMemory = 400 << 20

func openSVG(data []byte) (*File, error) {
	size, err := svg.Size(data)
	if err != nil {
		return nil, err
	}
	return &File{Size: size, Vector: true, fixedBytes: svgMemory, decode: func(ctx context.Context, longSide int) (pixels.Source, error) {
		img, err := svg.Draw(data, pixels.Fit(size, longSide), func(data []byte) (image.Image, error) {
			return decodeEmbedded(ctx, data, 2*longSide)
		})
		return pixels.Source{Image: img}, err
	}}, nil
}

// decodeEmbedded returns a picture that is part of a drawing, upright and in sRGB.
func decodeEmbedded(ctx context.Context, data []byte, longSide int) (image.Image, error) {
	for _, format := range []*Format{PNG, JPEG, WebP, gifFormat} {
		if !format.matches(data) {
			continue
		}
		file, err := format.Open(data)
		if err != nil {
			return nil, err
		}
		if file.Pixels() > svgMemory || file.Memory() > svgMemory {
			return nil, errors.New("a picture in it is too large")
		}
		source, err := file.Decode(ctx, longSide)
		if err != nil {
			return nil, err
		}
		return imageOf(new(pixels.Canvas).Draw(source, longSide)), nil
	}
	return nil, errors.New("a picture in it is not a PNG, JPEG, WebP or GIF")
}

func imageOf(rows raster.Rows) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, rows.Width, rows.Height))
	for y := range rows.Height {
		for x, row := 0, rows.Row(y); x < rows.Width; x++ {
			pixel := img.Pix[img.PixOffset(x, y):][:raster.RGBA]
			pixel[3] = 0xff
			copy(pixel, row[x*rows.Channels:][:rows.Channels])
		}
	}
	return img
}
