// Package pixels turns what a decoder returns into upright sRGB pixels of a chosen size.
package pixels

import (
	"image"
	"slices"

	"example.com/refleet/internal/rules/silhouette/raster"
)

// Source is a decoded picture, with what its file says about how to show it.
type Source struct {
	Image image.Image
	// View is the area to show, in Image's coordinates, if not all of it. Where it reaches beyond Image it is transparent.
	View image.Rectangle
	// StudioRange says that the planes of a YCbCr Image run from 16 to 235, as video's do.
	StudioRange bool
	Orientation Orientation
	// Space is the colour space of Image. Nil means sRGB, or ordinary printing inks for a CMYK Image.
	Space Space
}

func (s Source) view() image.Rectangle {
	if s.View.Empty() {
		return s.Image.Bounds()
	}
	return s.View
}

// LongSide returns the length of the picture's longer side.
func (s Source) LongSide() int { return max(s.view().Dx(), s.view().Dy()) }

// Fit returns size, shrunk in proportion if a side is longer than longSide. No side becomes less than 1.
func Fit(size image.Point, longSide int) image.Point {
	long := int64(max(size.X, size.Y))
	if long <= int64(longSide) {
		return size
	}
	scale := func(side int) int { return max(int((int64(side)*int64(longSide)+long/2)/long), 1) }
	return image.Pt(scale(size.X), scale(size.Y))
}

// Canvas holds the memory that pictures are drawn in, for reuse. The zero value is ready.
type Canvas struct {
	pix, spare []byte
}

// Draw returns the picture upright, in sRGB and with no side over longSide. It is RGB unless some pixel is not
// opaque, and is valid until the next Draw.
func (c *Canvas) Draw(source Source, longSide int) raster.Rows {
	size := Fit(source.view().Size(), longSide)
	rows, space := source.rows(size), source.Space
	stride := size.X * rows.Channels
	c.pix = slices.Grow(c.pix[:0], stride*size.Y)[:stride*size.Y]
	for y := range size.Y {
		copy(c.pix[y*stride:], rows.Row(y))
	}

	_, inks := source.Image.(*image.CMYK)
	if inks && space == nil {
		space = pressInks
	}
	if space != nil {
		space.toSRGB(c.pix, rows.Channels, inks)
	}
	channels := rows.Channels
	if channels == raster.RGBA && (inks || opaque(c.pix)) {
		c.pix, channels = dropFourth(c.pix), raster.RGB
	}
	if !source.Orientation.Upright() {
		c.spare = slices.Grow(c.spare[:0], len(c.pix))[:len(c.pix)]
		size = source.Orientation.apply(c.spare, c.pix, size, channels)
		c.pix, c.spare = c.spare, c.pix
	}
	return raster.Packed(c.pix, size.X, size.Y, channels)
}

// rows returns the view at the given size, neither turned nor recoloured.
func (s Source) rows(size image.Point) raster.Rows {
	bounds := s.Image.Bounds()
	var whole raster.Rows
	switch img := s.Image.(type) {
	case *image.CMYK:
		return resizeFour(raster.Of(&image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: bounds}), size)
	case *image.YCbCr:
		if s.view() == bounds {
			return planesToRGB(img, s.StudioRange, size)
		}
		whole = withAlpha(planesToRGB(img, s.StudioRange, bounds.Size()), nil, 0)
	case *image.NYCbCrA:
		whole = withAlpha(planesToRGB(&img.YCbCr, s.StudioRange, bounds.Size()), img.A, img.AStride)
	case *image.Gray:
		if s.view() == bounds {
			return grayToRGB(img, size)
		}
		whole = raster.Of(img)
	default:
		whole = raster.Of(img)
	}
	return resizeRGBA(window(whole, s.view().Sub(bounds.Min)), size)
}

// window returns an area of RGBA rows, transparent where it lies outside them.
func window(rows raster.Rows, area image.Rectangle) raster.Rows {
	bounds := image.Rect(0, 0, rows.Width, rows.Height)
	if area == bounds {
		return rows
	}
	shown, row := area.Intersect(bounds), make([]byte, area.Dx()*raster.RGBA)
	return raster.Rows{Width: area.Dx(), Height: area.Dy(), Channels: raster.RGBA, Row: func(y int) []byte {
		clear(row)
		if y += area.Min.Y; y >= shown.Min.Y && y < shown.Max.Y {
			copy(row[(shown.Min.X-area.Min.X)*raster.RGBA:], rows.Row(y)[shown.Min.X*raster.RGBA:shown.Max.X*raster.RGBA])
		}
		return row
	}}
}

func opaque(rgba []byte) bool {
	for i := 3; i < len(rgba); i += raster.RGBA {
		if rgba[i] != 0xff {
			return false
		}
	}
	return true
}

// dropFourth packs four-channel pixels into three, in place.
func dropFourth(pix []byte) []byte {
	count := len(pix) / raster.RGBA
	for i := range count {
		*(*[3]byte)(pix[i*raster.RGB:]) = [3]byte(pix[i*raster.RGBA:])
	}
	return pix[:count*raster.RGB]
}
