package studio

import (
	"image"
	"math"
)

// Column is an upright round speaker: a cloth sleeve between a foot and a cap with a ring of light.
type Column struct {
	// Width and Height are in millimetres.
	Width, Height float64
	// Cloth, Trim and Glow are colours, as 0xRRGGBB.
	Cloth, Trim, Glow uint32
}

// Front draws the speaker straight on, with next to no shadow, so that its silhouette has its true proportions.
func (s Column) Front() image.Image {
	c := newCanvas(360, 480, 0xf1eee8)
	body := s.posed(c, 380, 0)
	c.shadow(box(body.x, body.bottom()-2, body.radius*1.74, 6, 3), 3.5, 0.6)
	s.paintSide(c, body)
	c.paintMark(body)
	return c.RGBA
}

// Catalogue draws the speaker as a shop shows it: from a little above, on white.
func (s Column) Catalogue() image.Image {
	c := newCanvas(420, 420, 0xffffff)
	body := s.posed(c, 300, 0.24)
	floor := body.bottom() - 3
	c.shadow(ellipse(body.x+6, floor+4, body.radius*1.1, body.radius*body.tilt*1.1), 16, 0.2)
	c.shadow(ellipse(body.x+1, floor+3, body.radius*0.92, body.radius*body.tilt), 5, 0.6)
	s.paintSide(c, body)
	s.paintTop(c, body)
	c.paintMark(body)
	return c.RGBA
}

// cylinder is a column's place on the canvas. Seen from above by tilt, its level circles become ellipses.
type cylinder struct{ x, y, radius, height, tilt, corner float64 }

func (s Column) posed(c canvas, height, tilt float64) cylinder {
	radius := height * s.Width / s.Height / 2
	return cylinder{float64(c.Rect.Dx()) / 2, float64(c.Rect.Dy())/2 - 20*tilt, radius, height, tilt, radius * (0.26 - 0.6*tilt)}
}

func (b cylinder) top() float64    { return b.y - b.height/2 }
func (b cylinder) bottom() float64 { return b.y + b.height/2 }

// sag is how much lower a level circle appears at x than at the cylinder's sides.
func (b cylinder) sag(x float64) float64 {
	return b.tilt * math.Sqrt(positive(1.01*b.radius*b.radius-(x-b.x)*(x-b.x)))
}

func (b cylinder) shape() shape {
	return shape{b.x, b.y, b.radius, b.height/2 + b.tilt*b.radius, func(x, y float64) float64 {
		return rounded(math.Abs(x-b.x)-b.radius, math.Abs(y-b.y)-b.height/2-b.sag(x), b.corner)
	}}
}

func (s Column) paintSide(c canvas, b cylinder) {
	sleeve, trim, glow := cloth(s.Cloth), hex(s.Trim), hex(s.Glow)
	capEnd, footStart := b.corner+b.radius*0.07, b.height-b.corner*0.5-b.radius*0.04
	c.fill(b.shape(), func(x, y float64) rgb {
		down := y - b.top() - b.sag(x)
		across := clamp((x-b.x)/b.radius, -1, 1)
		ny := 0.9 * (positive(down-b.height+b.corner) - clamp(b.corner-down, 0, b.corner)) / b.corner
		nx := across * math.Sqrt(positive(1-ny*ny))

		// The threads crowd together where the sleeve turns away.
		woven := lit(sleeve(b.radius*across*(1+0.3*across*across), down), matte, nx, ny)
		seams := ramp(capEnd+1, capEnd+9, down) * ramp(footStart+1, footStart-7, down)
		woven = woven.times((0.72 + 0.28*seams) * (1.05 - 0.16*down/b.height))
		woven = woven.toward(glow, 0.4*ramp(capEnd+14, capEnd-2, down))
		if down > capEnd+1 && down < footStart-1 {
			return woven
		}
		ring := glow.toward(rgb{255, 255, 255}, 0.75*ramp(1, 0, math.Abs(across+0.15)))
		hard := lit(trim, satin+0.15, nx, ny).toward(ring, ramp(capEnd-4.4, capEnd-3, down)*ramp(capEnd+3, capEnd+2, down))
		return hard.toward(woven, ramp(capEnd-0.7, capEnd+0.7, down)*ramp(footStart+0.7, footStart-0.7, down))
	})
}

// paintTop draws the touch panel, with its keys and microphone holes.
func (s Column) paintTop(c canvas, b cylinder) {
	radius, y := b.radius-b.corner*0.75, b.top()
	panel, trim := ellipse(b.x, y, radius, radius*b.tilt), hex(s.Trim)
	c.fill(panel, func(px, py float64) rgb {
		return trim.times(0.95).toward(rgb{255, 255, 255}, 0.06+0.26*ramp(radius, -radius, px-b.x+3*(py-y)))
	})
	c.wash(panel.outline(1.2), flat(0xffffff), 0.8, 0.4)
	around(0, 0, radius*0.42, 4, 0, func(dx, dy float64) {
		key := ellipse(b.x+dx, y+dy*b.tilt, radius*0.14, radius*0.14*b.tilt)
		c.shadow(key, 0.8, 0.2)
		c.wash(key.outline(0.8), flat(0xffffff), 0.7, 0.55)
	})
	around(0, 0, radius*0.8, 4, math.Pi/4, func(dx, dy float64) {
		c.shadow(ellipse(b.x+dx, y+dy*b.tilt, 2, 0.9), 0.7, 0.8)
	})
}

// paintMark draws the maker's badge, a small metal tag with a ring.
func (c canvas) paintMark(b cylinder) {
	y, size := b.bottom()+b.sag(b.x)-b.height*0.17, b.height*0.026
	c.part(disc(b.x, y, size), 1.2, 2, glossy, spun(0xd8c39a, b.x, y))
	c.shadow(disc(b.x, y, size*0.45).outline(size*0.16), 0.7, 0.65)
}
