package studio

import "math"

// How much of the lamps a surface mirrors.
const (
	matte  = 0.05
	satin  = 0.3
	glossy = 0.75
)

// lit returns a colour under the studio's lamps: a large soft one at the upper left, and a faint one behind on the
// right. nx and ny say how far the surface turns to the right and downwards, from -1 to 1.
func lit(colour rgb, gloss, nx, ny float64) rgb {
	nz := math.Sqrt(positive(1 - nx*nx - ny*ny))
	key := -0.42*nx - 0.48*ny + 0.77*nz
	back := ramp(0.72, 1, nx) * 0.16
	shaded := colour.times(0.5 + 0.62*positive(key) + back)
	glint := 0.8*ramp(0.42, 0, length(nx+0.52, 0.6*ny+0.22)) + back
	return shaded.toward(rgb{255, 253, 248}, gloss*glint)
}

// raised shades s as a slab whose edge curves away over the given width. A negative width sinks it instead.
func raised(s shape, width, gloss float64, surface ink) ink {
	return func(x, y float64) rgb {
		// The face is a little convex, so that light falls off across it.
		nx, ny := 0.14*(x-s.x)/s.reachX, 0.14*(y-s.y)/s.reachY
		distance := s.distance(x, y)
		if turn := clamp(1+distance/math.Abs(width), 0, 1); turn > 0 {
			const step = 0.25
			slope := math.Copysign(0.95*turn*math.Sqrt(turn), width) / step
			nx = nx*(1-turn) + slope*(s.distance(x+step, y)-distance)
			ny = ny*(1-turn) + slope*(s.distance(x, y+step)-distance)
		}
		return lit(surface(x, y), gloss, nx, ny)
	}
}

// part paints s as a raised piece that casts a shadow on what lies under it, height pixels away.
func (c canvas) part(s shape, height, bevel, gloss float64, surface ink) {
	c.shadow(s.moved(height*0.4, height*0.8), height*1.3+0.5, 0.38)
	c.fill(s, raised(s, bevel, gloss, surface))
}

// grain is smooth noise from -1 to 1, which changes over a distance of about 1.
func grain(x, y float64) float64 {
	column, row := math.Floor(x), math.Floor(y)
	i, j := uint32(int32(column)), uint32(int32(row))
	across := func(j uint32) float64 { return speck(i, j) + (speck(i+1, j)-speck(i, j))*(x-column) }
	above := across(j)
	return above + (across(j+1)-above)*(y-row)
}

func speck(i, j uint32) float64 {
	h := i*0x9e3779b1 ^ j*0x85ebca77
	h = (h ^ h>>15) * 0x2c1b3c6d
	return float64((h^h>>13)&0xffff)/0x8000 - 1
}

// wave goes from -1 to 1 and back once for each unit of phase.
func wave(phase float64) float64 { return 4*math.Abs(phase-math.Floor(phase)-0.5) - 1 }

// cloth is a heathered weave.
func cloth(code uint32) ink {
	yarn := hex(code)
	return func(x, y float64) rgb {
		weave := wave(x/4.6) * wave(y/4.6)
		return yarn.times(1 + 0.17*weave + 0.085*grain(x/4.1, y/1.1) + 0.06*grain(x/1.2+90, y/3.7))
	}
}

// walnut is wood whose grain runs across the picture.
func walnut() ink {
	dark, light := hex(0x5a3620), hex(0x93613a)
	return func(x, y float64) rgb {
		return dark.toward(light, 0.5+0.3*grain(x/70, y/3.1)+0.2*grain(x/16, y/0.9))
	}
}

// spun is metal that was turned around cx, cy, and so shines in spokes.
func spun(code uint32, cx, cy float64) ink {
	metal := hex(code)
	return func(x, y float64) rgb {
		dx, dy := x-cx, y-cy
		spokes := 2 * dx * dy / (dx*dx + dy*dy + 1)
		return metal.times(0.9 + 0.2*spokes + 0.025*wave(length(dx, dy)/2.3))
	}
}
