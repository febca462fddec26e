package outline

import (
	"image"
	"slices"
)

// A cord that leaves the frame is at most one cordShare-th as wide as the product.
const cordShare = 10

// side is one of a box's four.
type side struct {
	axis axis
	// outward is -1 for the left side and the top, and 1 for the others.
	outward int
}

var (
	left, right, top, bottom = side{across, -1}, side{across, 1}, side{down, -1}, side{down, 1}
	sides                    = [...]side{left, right, top, bottom}
)

// of returns where the side of box lies along its axis.
func (d side) of(box *image.Rectangle) *int {
	return [2][2]*int{{&box.Min.X, &box.Max.X}, {&box.Min.Y, &box.Max.Y}}[d.axis][(d.outward+1)/2]
}

// depth returns how far p lies inside that side of box.
func (d side) depth(box image.Rectangle, p image.Point) int {
	return (*d.of(&box) - d.axis.of(p)) * d.outward
}

// enclosed returns the box around body, and whether an edge closes each of its sides. Where edges only run out, the
// product goes on unseen: it has the backdrop's colour there, or the frame cuts it off.
func (s scene) enclosed(body figure) (image.Rectangle, bool) {
	box, reach, frame := body.box(), body.bounds(), s.bounds()
	if box == (image.Rectangle{}) {
		return box, false
	}
	slack, cords := slackOf(reach), 0
	foot, onHorizon := s.horizonUnder(reach)
	for _, d := range sides {
		loose := (*d.of(&reach) - *d.of(&box)) * d.outward
		switch {
		case (*d.of(&frame)-*d.of(&reach))*d.outward <= rim+2:
			atFrame := body.where(func(k mark) bool { return d.depth(frame, k.Point) <= rim+4*span })
			if cords++; cords > 1 || !s.isCord(atFrame, d, reach) {
				return box, false
			}
			*d.of(&box) = *d.of(&frame)
		case d == bottom && onHorizon: // Its own edge may have gone with the horizon.
			box.Max.Y = max(reach.Max.Y-1, foot)
		case loose > d.axis.of(slack):
			return box, false
		}
	}
	if box.Empty() || body.isOneSided(box, across) || !onHorizon && body.isOneSided(box, down) {
		return box, false
	}
	return box, !slices.ContainsFunc(sides[:], func(d side) bool {
		hasCord := *d.of(&box) == *d.of(&frame)
		return (d != bottom || !onHorizon) && (body.gapes(box, d) || !hasCord && body.trailsOff(box, d))
	})
}

// isCord reports whether the edges at a side of the frame are those of one thin thing, with the same backdrop on both
// sides of it.
func (s scene) isCord(atFrame figure, d side, whole image.Rectangle) bool {
	sideways, area := 1-d.axis, atFrame.bounds()
	widest := sideways.of(whole.Size()) / cordShare
	beyond := sideways.point(widest, 0)
	before, after := s.at(area.Min.Sub(beyond))[0], s.at(area.Max.Add(beyond))[0]
	strongest := slices.MaxFunc(atFrame, func(a, b mark) int { return int(a.step) - int(b.step) }).step
	return sideways.of(area.Size()) <= widest && strongest >= 2*s.firm && 3*abs(before-after) < int16(strongest)
}

// horizonUnder returns the height of the horizon that runs along the bottom of box, if one does.
func (s scene) horizonUnder(box image.Rectangle) (int, bool) {
	for _, h := range s.horizons {
		if y := s.heightOf(h, (box.Min.X+box.Max.X)/2); abs(y-box.Max.Y) <= horizonReach+1 {
			return y, true
		}
	}
	return 0, false
}
