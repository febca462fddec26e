package silhouette_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"
)

// light is a colour that has not been rounded yet.
type light [3]float64

func (l light) times(share float64) light { return light{l[0] * share, l[1] * share, l[2] * share} }

func (l light) mixed(other light, share float64) light {
	for c := range l {
		l[c] += (other[c] - l[c]) * share
	}
	return l
}

// product gives a colour, and whether it is there, at a point of its box. u and v run from 0 to 1.
type product struct {
	aspect float64
	at     func(u, v float64) (light, bool)
}

// studio takes seeded photos of products whose boxes are known.
type studio struct{ *rand.Rand }

func (s studio) between(low, high float64) float64 { return low + (high-low)*s.Float64() }

func (s studio) tinted(level, tint float64) light {
	return light{level + s.between(-tint, tint), level + s.between(-tint, tint), level + s.between(-tint, tint)}
}

// finishes are the colours of drawn products.
var finishes = map[string]func(studio) light{
	"dark":     func(s studio) light { return s.tinted(s.between(20, 70), 8) },
	"coloured": func(s studio) light { return s.tinted(130, 100) },
	"grey":     func(s studio) light { return s.tinted(s.between(120, 200), 3) },
	"white":    func(s studio) light { return s.tinted(s.between(232, 250), 3) },
}

// drawn returns a case, a bottle or an egg, shaded like a cylinder, and mostly with a dark label or cap.
func (s studio) drawn(finish light) product {
	form, trim, roundness, shading := s.IntN(3), s.IntN(3), s.between(4, 14), s.between(0, 0.18)
	if form == 2 {
		roundness = 2
	}
	return product{s.between(0.5, 2.2), func(u, v float64) (light, bool) {
		x, y := math.Abs(2*u-1), math.Abs(2*v-1)
		there := math.Pow(x, roundness)+math.Pow(y, roundness) <= 1
		if form == 1 && v < 0.25 {
			there = x < 0.35
		}
		if trim == 1 && x < 0.55 && y < 0.3 || trim == 2 && v < 0.15 {
			return light{35, 35, 45}, there
		}
		return finish.times(1 - shading*x*x), there
	}}
}

// backdrop gives the colour at a point of the picture, where x and y run from 0 to 1. foot is the product's lowest y.
type backdrop func(s studio, foot float64) func(x, y float64) light

var backdrops = map[string]backdrop{
	"paper": func(s studio, _ float64) func(x, y float64) light {
		paper := s.tinted(s.between(215, 250), 4)
		return func(_, _ float64) light { return paper }
	},
	"gradient": func(s studio, _ float64) func(x, y float64) light {
		from, to, slant := s.tinted(s.between(200, 245), 10), s.tinted(s.between(110, 210), 25), s.Float64()
		return func(x, y float64) light { return from.mixed(to, slant*x+(1-slant)*y) }
	},
	"vignette": func(s studio, _ float64) func(x, y float64) light {
		paper, fall, cx, cy := s.tinted(s.between(190, 245), 8), s.between(0.1, 0.6), s.between(0.3, 0.7), s.between(0.3, 0.7)
		return func(x, y float64) light { return paper.times(1 - fall*((x-cx)*(x-cx)+(y-cy)*(y-cy))) }
	},
	"table": func(s studio, foot float64) func(x, y float64) light {
		wall, table := s.tinted(s.between(185, 240), 8), light{170, 130, 90}.mixed(s.tinted(s.between(80, 230), 5), s.Float64())
		edge, tilt, fall := foot-max(0, s.between(-0.03, 0.25)), s.between(-0.06, 0.06)*float64(s.IntN(2)), s.between(0, 0.2)
		return func(x, y float64) light {
			return wall.mixed(table, min(max((y-edge-tilt*(x-0.5))*400+0.5, 0), 1)).times(1 - fall*x)
		}
	},
}

// shoot returns a photo of a product with a soft shadow, grain and compression, and the product's box.
func (s studio) shoot(tb testing.TB, long int, thing product, behind backdrop) (image.Image, image.Rectangle) {
	tb.Helper()
	size := image.Pt(long, long*3/4)
	if thing.aspect > 1 {
		size = image.Pt(size.Y, size.X)
	}
	w, h := float64(size.X), float64(size.Y)
	width := min(w, h/thing.aspect) * s.between(0.4, 0.72)
	height := width * thing.aspect
	left, top := (w-width)*s.between(0.35, 0.65), (h-height)*s.between(0.35, 0.6)
	ground := behind(s, (top+height)/h)

	// The shadow is a blurred slab: at the product's foot, or behind the whole of it.
	blur, depth, grain := float64(long)*s.between(0.01, 0.035), s.between(0.1, 0.5), s.between(0, 4)
	shift, from := width*s.between(-0.2, 0.2), top+height*[]float64{0.92, 0.1}[s.IntN(2)]
	slab := func(n int, low, high float64) (shares []float64) {
		for at := range n {
			shares = append(shares, (math.Erf((float64(at)-low)/blur/math.Sqrt2)-math.Erf((float64(at)-high)/blur/math.Sqrt2))/2)
		}
		return shares
	}
	acrossShade, downShade := slab(size.X, left+shift, left+shift+width), slab(size.Y, from, top+height*1.05)

	img, box := image.NewNRGBA(image.Rectangle{Max: size}), image.Rectangle{}
	for y := range size.Y {
		for x := range size.X {
			colour, covered := ground(float64(x)/w, float64(y)/h).times(1-depth*acrossShade[x]*downShade[y]), 0.0
			for _, within := range [...]float64{0.25, 0.75} {
				if u, v := (float64(x)+within-left)/width, (float64(y)+within-top)/height; u >= 0 && u < 1 && v >= 0 && v < 1 {
					if ink, there := thing.at(u, v); there {
						colour, covered = colour.mixed(ink, 0.5/(1-covered)), covered+0.5
						box = box.Union(image.Rect(x, y, x+1, y+1))
					}
				}
			}
			noise := s.NormFloat64() * grain
			level := func(c int) uint8 { return uint8(min(max(colour[c]+noise+0.5, 0), 255)) }
			img.SetNRGBA(x, y, color.NRGBA{level(0), level(1), level(2), 255})
		}
	}
	return compressed(tb, img, 65+s.IntN(31)), box
}
