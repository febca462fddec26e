package studio

import (
	"image"
	"math"
)

// Parts draws the speaker taken apart and laid out on a bench, from above.
func (s Column) Parts() image.Image {
	c := newCanvas(640, 400, 0xe6eaee)
	s.paintSleeve(c, box(122, 200, 172, 262, 7))
	s.paintCap(c, disc(326, 126, 86))
	c.paintBoard(box(524, 140, 140, 200, 9))
	c.paintDriver(300, 298, 60)
	c.paintRadiator(box(456, 314, 140, 80, 40))
	for i := range 8 {
		c.screw(560+28*float64(i%2), 278+25*float64(i/2), 6, 0.6*float64(i))
	}
	return c.RGBA
}

func (s Column) paintSleeve(c canvas, sleeve shape) {
	weave := cloth(s.Cloth)
	c.shadow(sleeve.moved(4, 5), 9, 0.4)
	c.fill(sleeve, func(x, y float64) rgb {
		return lit(weave(x, y), matte, clamp((x-sleeve.x)/sleeve.reachX, -1, 1), 0)
	})
	c.paintMark(cylinder{x: sleeve.x, y: sleeve.y, height: 2 * sleeve.reachY})
}

func (s Column) paintCap(c canvas, top shape) {
	c.part(top, 5, 12, satin, flat(s.Trim))
	c.wash(disc(top.x, top.y, top.reachX-12).outline(1.6), flat(0xe8eef0), 0.7, 0.8)
	around(top.x, top.y, top.reachX*0.42, 4, 0, func(x, y float64) {
		c.wash(disc(x, y, top.reachX*0.13).outline(1.1), flat(0xffffff), 0.7, 0.55)
	})
}

func (c canvas) paintDriver(x, y, radius float64) {
	frame := box(x, y, 2*radius, 2*radius, radius*0.5)
	c.part(frame, 5, 4, satin, flat(0x8d9096))
	around(x, y, radius*1.06, 4, math.Pi/4, func(hx, hy float64) { c.hole(disc(hx, hy, 4)) })
	cone := disc(x, y, radius*0.76)
	c.fill(cone, raised(cone, -radius*0.75, satin, func(px, py float64) rgb {
		return hex(0x4a4b4f).times(1 + 0.05*wave(length(px-x, py-y)/5) + 0.04*grain(px, py))
	}))
	c.part(disc(x, y, radius*0.81).outline(radius*0.19), 1.5, radius*0.095, satin, flat(0x2b2c2f))
	c.part(disc(x, y, radius*0.26), 2, radius*0.26, glossy, flat(0xb9824e))
}

func (c canvas) paintRadiator(frame shape) {
	c.part(frame, 4, 3, satin, flat(0x3a3c40))
	width, height := 2*frame.reachX, 2*frame.reachY
	c.part(box(frame.x, frame.y, width-24, height-24, height/2-12).outline(13), 1.5, 6.5, satin, flat(0x27282b))
	c.part(box(frame.x, frame.y, width-46, height-46, height/2-23), 1, 2, glossy, spun(0xc4c7cc, frame.x, frame.y))
}

func (c canvas) paintBoard(board shape) {
	x, y := board.x, board.y
	c.part(board, 3, 2, satin, flat(0x1d6b4a))
	for i := range 7 {
		lane, track := 4.5*float64(i), flat(0x389468)
		c.fill(stroke(x-28+lane, y-50, x-28+lane, y+22-lane*0.4, 1.3), track)
		c.fill(stroke(x-28+lane, y+22-lane*0.4, x-4+lane, y+46-lane*0.4, 1.3), track)
		c.fill(stroke(x-4+lane, y+46-lane*0.4, x-4+lane, y+84, 1.3), track)
		c.fill(stroke(x, y-26+lane, x+40, y-26+lane, 1.3), track)
	}
	for _, corner := range [][2]float64{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
		pad := disc(x+corner[0]*(board.reachX-12), y+corner[1]*(board.reachY-12), 4.5)
		c.fill(pad, flat(0xb9bec4))
		c.fill(pad.outline(3), flat(0xd6b45a))
	}
	c.part(box(x-12, y-66, 62, 40, 3), 2, 2.5, glossy, spun(0xcfd3d8, x-90, y-130))
	c.chip(x-15, y-12, 38)
	c.chip(x+42, y-12, 24)
	c.chip(x+10, y+52, 26)
	for i := range 3 {
		can := disc(x-46, y+26+21*float64(i), 8.5)
		c.part(can, 2.5, 2.5, glossy, spun(0xd9dce0, can.x, can.y))
		c.shadow(box(can.x+4.5, can.y, 3, 10, 1.5), 0.7, 0.8)
	}
	for i := range 10 {
		px, py := x+38+14*float64(i%2), y+18+10*float64(i/2)
		if i > 5 {
			py -= 122
		}
		c.fill(box(px, py, 9, 4, 0.8), flat(0xd3d6d9))
		c.fill(box(px, py, 5, 4, 0.3), flat([]uint32{0xb58a55, 0x222326, 0xb58a55}[i%3]))
	}
	c.part(box(x+10, y+board.reachY-8, 36, 22, 4), 2, 4, glossy, flat(0xc3c7cc))
}

// chip draws a square package with pins on all sides.
func (c canvas) chip(x, y, size float64) {
	pin, reach := flat(0xd3d6d9), size/2+3
	for offset := 4 - size/2; offset < size/2-2; offset += 3.75 {
		c.fill(stroke(x+offset, y-reach, x+offset, y+reach, 1.6), pin)
		c.fill(stroke(x-reach, y+offset, x+reach, y+offset, 1.6), pin)
	}
	c.part(box(x, y, size, size, 2), 1.2, 2, satin, flat(0x26272a))
	for line, share := range []float64{0.25, 0.12} {
		row := y - 2 + 5*float64(line)
		c.wash(stroke(x-size/4, row, x+size*share, row, 1.5), pin, 0.7, 0.4)
	}
}

func (c canvas) screw(x, y, radius, turn float64) {
	c.part(disc(x, y, radius), 2, radius*0.7, glossy, flat(0xa9adb3))
	around(x, y, radius*0.5, 4, turn, func(tipX, tipY float64) { c.fill(stroke(x, y, tipX, tipY, 1.7), flat(0x34363a)) })
}
