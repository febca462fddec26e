// Package raster reads pictures row by row, in the one layout that measuring, resizing and saving share.
package raster

import (
	"image"
	"image/color"
)

// The layouts of a row, as bytes a pixel. Alpha is never premultiplied.
const (
	RGB  = 3
	RGBA = 4
)

// Rows is a picture with 8 bits a channel.
type Rows struct {
	Width, Height int
	// Channels is RGB or RGBA.
	Channels int
	// Row returns the pixels of row y. They are read-only, and valid until the next call.
	Row func(y int) []byte
}

// Packed returns the picture whose rows follow one another in pix.
func Packed(pix []byte, width, height, channels int) Rows {
	return strided(pix, width*channels, width, height, channels)
}

func strided(pix []byte, stride, width, height, channels int) Rows {
	return Rows{width, height, channels, func(y int) []byte { return pix[y*stride:][:width*channels] }}
}

// Of returns the rows of img as RGBA, converting one at a time.
func Of(img image.Image) Rows {
	bounds := img.Bounds()
	width, height := bounds.Dx(), bounds.Dy()
	switch img := img.(type) {
	case *image.NRGBA:
		return strided(img.Pix, img.Stride, width, height, RGBA)
	case *image.RGBA:
		if img.Opaque() {
			return strided(img.Pix, img.Stride, width, height, RGBA)
		}
	}
	row, at := make([]byte, width*RGBA), colorAt(img)
	return Rows{width, height, RGBA, func(y int) []byte {
		for x := range width {
			c, out := at(bounds.Min.X+x, bounds.Min.Y+y), row[x*RGBA:][:RGBA]
			out[0], out[1], out[2], out[3] = c.R, c.G, c.B, c.A
		}
		return row
	}}
}

// colorAt returns a reader of img's pixels that allocates nothing for the standard library's image types.
func colorAt(img image.Image) func(x, y int) color.NRGBA {
	switch img := img.(type) {
	case *image.Paletted:
		var palette [256]color.NRGBA
		for i, c := range img.Palette[:min(len(img.Palette), len(palette))] {
			palette[i] = straight(c)
		}
		return func(x, y int) color.NRGBA { return palette[img.ColorIndexAt(x, y)] }
	case *image.NRGBA64:
		return func(x, y int) color.NRGBA {
			c := img.NRGBA64At(x, y)
			return color.NRGBA{uint8(c.R >> 8), uint8(c.G >> 8), uint8(c.B >> 8), uint8(c.A >> 8)}
		}
	case image.RGBA64Image:
		return func(x, y int) color.NRGBA { return unmultiplied(img.RGBA64At(x, y)) }
	}
	return func(x, y int) color.NRGBA { return straight(img.At(x, y)) }
}

func straight(c color.Color) color.NRGBA {
	return color.NRGBAModel.Convert(c).(color.NRGBA)
}

func unmultiplied(c color.RGBA64) color.NRGBA {
	if c.A == 0xffff || c.A == 0 {
		return color.NRGBA{uint8(c.R >> 8), uint8(c.G >> 8), uint8(c.B >> 8), uint8(c.A >> 8)}
	}
	channel := func(v uint16) uint8 { return uint8(min(uint32(v)*0xffff/uint32(c.A), 0xffff) >> 8) }
	return color.NRGBA{channel(c.R), channel(c.G), channel(c.B), uint8(c.A >> 8)}
}
