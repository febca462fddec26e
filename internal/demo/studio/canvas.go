// Package studio draws the demo's product shots.
//
// A picture is painted back to front from shapes that know their distance from a point, which gives smooth edges,
// soft shadows and bevels at no extra cost. Each call draws afresh, and gives the same pixels.
package studio

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// rgb is a colour with channels from 0 to 255.
type rgb struct{ r, g, b float64 }

func hex(code uint32) rgb {
	return rgb{float64(code >> 16 & 0xff), float64(code >> 8 & 0xff), float64(code & 0xff)}
}

func (c rgb) times(k float64) rgb { return rgb{c.r * k, c.g * k, c.b * k} }

// toward returns the colour that lies the given share of the way from c to other.
func (c rgb) toward(other rgb, share float64) rgb {
	return rgb{c.r + (other.r-c.r)*share, c.g + (other.g-c.g)*share, c.b + (other.b-c.b)*share}
}

// level rounds a channel. Processors differ in the last bit of a float, so the threshold is kept off the exact
// halves that round coordinates produce.
func level(channel float64) uint8 { return uint8(clamp(channel, 0, 255) + 0.4999371) }

// ink gives the colour at a point.
type ink func(x, y float64) rgb

func flat(code uint32) ink {
	colour := hex(code)
	return func(_, _ float64) rgb { return colour }
}

type canvas struct{ *image.RGBA }

func newCanvas(width, height int, backdrop uint32) canvas {
	c := canvas{image.NewRGBA(image.Rect(0, 0, width, height))}
	plain := hex(backdrop)
	draw.Draw(c.RGBA, c.Rect, image.NewUniform(color.RGBA{level(plain.r), level(plain.g), level(plain.b), 0xff}), image.Point{}, draw.Src)
	return c
}

// fill paints s with a crisp edge.
func (c canvas) fill(s shape, paint ink) { c.wash(s, paint, 0.7, 1) }

// shadow darkens s, fading out over blur pixels on either side of its edge.
func (c canvas) shadow(s shape, blur, depth float64) { c.wash(s, flat(0x14120f), blur, depth) }

// wash lays paint over s at the given opacity, fading out over blur pixels on either side of its edge.
func (c canvas) wash(s shape, paint ink, blur, opacity float64) {
	area := s.bounds(blur).Intersect(c.Rect)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			x, y := float64(column)+0.5, float64(row)+0.5
			distance := s.distance(x, y)
			if distance >= blur {
				continue
			}
			pixel := c.Pix[c.PixOffset(column, row):][:3]
			under := rgb{float64(pixel[0]), float64(pixel[1]), float64(pixel[2])}
			mixed := under.toward(paint(x, y), opacity*ramp(blur, -blur, distance))
			pixel[0], pixel[1], pixel[2] = level(mixed.r), level(mixed.g), level(mixed.b)
		}
	}
}

func clamp(value, low, high float64) float64 {
	switch {
	case value < low:
		return low
	case value > high:
		return high
	}
	return value
}

func positive(value float64) float64 { return clamp(value, 0, math.MaxFloat64) }

// ramp rises smoothly from 0 to 1 as value goes from start to end.
func ramp(start, end, value float64) float64 {
	t := clamp((value-start)/(end-start), 0, 1)
	return t * t * (3 - 2*t)
}

func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }
