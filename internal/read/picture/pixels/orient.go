package pixels

import "image"

// Orientation says how stored pixels are turned upright: first transposed, then flipped. The zero value leaves them be.
type Orientation struct {
	Transpose, FlipX, FlipY bool
}

// FromEXIF returns the orientation that an EXIF value names. A value out of range is upright.
func FromEXIF(value uint32) Orientation {
	if value < 1 || value > 8 {
		return Orientation{}
	}
	corner := (value - 1) % 4
	return Orientation{Transpose: value > 4, FlipX: corner == 1 || corner == 2, FlipY: corner >= 2}
}

// Upright reports whether the pixels are shown as they are stored.
func (o Orientation) Upright() bool { return o == Orientation{} }

// TurnedLeft returns o followed by a quarter turn anticlockwise.
func (o Orientation) TurnedLeft() Orientation {
	return Orientation{Transpose: !o.Transpose, FlipX: o.FlipY, FlipY: !o.FlipX}
}

// apply writes src to dst upright, and returns the new size.
func (o Orientation) apply(dst, src []byte, size image.Point, channels int) image.Point {
	start, across, down := 0, channels, size.X*channels
	if o.Transpose {
		size, across, down = image.Pt(size.Y, size.X), down, across
	}
	if o.FlipX {
		start, across = start+(size.X-1)*across, -across
	}
	if o.FlipY {
		start, down = start+(size.Y-1)*down, -down
	}
	for y := range size.Y {
		for x, from := 0, start+y*down; x < size.X; x, from, dst = x+1, from+across, dst[channels:] {
			*(*[3]byte)(dst) = [3]byte(src[from:])
			dst[channels-1] = src[from+channels-1]
		}
	}
	return size
}
