package studio

import (
	"image"
	"math"
)

// Bedside draws a child's speaker: a soft cube with a perforated face, a night light and a wooden dial.
func Bedside() image.Image {
	c := newCanvas(380, 380, 0xffffff)
	const x, y, width, height = 190, 204, 250, 226
	c.standOn(x, y+height/2, width*0.27, 34, 0x8a6a48)

	dial := box(x+48, y-height/2-10, 58, 36, 6)
	beech := hex(0xd9ae78)
	c.fill(dial, func(px, _ float64) rgb {
		across := clamp((px-dial.x)/dial.reachX, -1, 1)
		return lit(beech.times(1+0.07*wave(math.Asin(across)*5)), matte, across, 0)
	})
	key := box(x-46, y-height/2-2, 46, 20, 7)
	c.fill(key, raised(key, 7, satin, flat(0xf0855f)))

	body := box(x, y, width, height, 62)
	c.fill(body, raised(body, 34, satin, flat(0x86bdb0)))
	face := disc(x, y-8, 80)
	c.wash(face.outline(9), flat(0xffdf9e), 9, 0.75)
	c.fill(face.outline(7), flat(0xfff3d2))
	c.part(face, 1.5, 7, satin, flat(0xf6f0e4))
	for ring := range 7 {
		around(face.x, face.y, float64(ring)*10.6, max(1, 6*ring), 0.3*float64(ring), func(hx, hy float64) {
			c.hole(disc(hx, hy, 3.1-0.2*float64(ring)))
		})
	}
	for i, colour := range []uint32{0xfff3d2, 0xfff3d2, 0x5b8f84} {
		c.fill(disc(x+float64(i-1)*13, y+92, 2.6), flat(colour))
	}
	return c.RGBA
}

// Radio draws a table radio in a walnut case, with a cloth grille and a tuning dial.
func Radio() image.Image {
	c := newCanvas(480, 320, 0xeef0f2)
	const x, y, width, height = 240, 152, 384, 206
	c.standOn(x, y+height/2, width*0.36, 40, 0x2a2724)

	cabinet := box(x, y, width, height, 20)
	c.fill(cabinet, raised(cabinet, 9, satin, walnut()))
	front := box(x, y, width-30, height-30, 9)
	c.fill(front, raised(front, -5, matte, flat(0xeee6d6)))

	grille := disc(x-84, y, 72)
	c.fill(grille, raised(grille, -12, matte, cloth(0x7d7466)))
	c.part(grille.outline(5), 1.2, 2.5, glossy, flat(0xc9a55f))

	const dialX, dialY = x + 104, y - 14
	for tick := range 29 {
		sin, cos := math.Sincos(math.Pi * (0.8 + 0.05*float64(tick)))
		outer := 52.0
		if tick%4 == 0 {
			outer = 57
		}
		c.shadow(stroke(dialX+48*cos, dialY+48*sin, dialX+outer*cos, dialY+outer*sin, 1.2), 0.7, 0.75)
	}
	c.knob(dialX, dialY, 40, -2.1)
	c.knob(x+22, y-44, 15, -0.7)
	c.knob(x+22, y+8, 15, -2.6)
	c.wash(disc(x+22, y+54, 6), flat(0xffa42e), 6, 0.6)
	c.fill(disc(x+22, y+54, 3.2), flat(0xffc866))
	for i := range 4 {
		c.part(box(dialX-39+26*float64(i), y+56, 21, 11, 3), 1.6, 3, satin, flat(0x3b3733))
	}
	return c.RGBA
}

// standOn draws two feet under a body whose underside is at y, and their shadow on the table.
func (c canvas) standOn(x, y, spread, footWidth float64, colour uint32) {
	c.shadow(box(x+4, y+9, 2*spread+footWidth*2.2, 9, 4.5), 13, 0.36)
	for _, side := range []float64{-spread, spread} {
		c.shadow(box(x+side+1, y+10, footWidth*1.1, 4, 2), 3.5, 0.6)
		foot := box(x+side, y, footWidth, 20, 5)
		c.fill(foot, raised(foot, 8, matte, flat(colour)))
	}
}

// hole draws an opening, whose lower lip catches the light.
func (c canvas) hole(s shape) {
	c.wash(s.moved(0.4, 0.8), flat(0xffffff), 0.7, 0.7)
	c.fill(s, flat(0x37322d))
}

// knob draws a metal knob whose pointer stands at the given angle.
func (c canvas) knob(x, y, radius, angle float64) {
	c.part(disc(x, y, radius), 2+radius/12, 2+radius/14, glossy, spun(0xd5d2cb, x, y))
	sin, cos := math.Sincos(angle)
	c.fill(stroke(x+radius*0.5*cos, y+radius*0.5*sin, x+radius*0.82*cos, y+radius*0.82*sin, 2.2), flat(0xc2452d))
}
