package outline

import "image"

// endsInHardShadow reports whether a side of box may be a shadow's: its edges are more blurred than the rest, and what
// lies inside them is the backdrop, evenly dimmed.
func (s scene) endsInHardShadow(body figure, box image.Rectangle) bool {
	firm := body.from(int(s.firm))
	for _, d := range sides {
		band := 3 * d.axis.of(slackOf(box))
		outer := firm.where(func(k mark) bool { return k.axis == d.axis && d.depth(box, k.Point) <= band })
		dimmed := outer.where(func(k mark) bool { return s.dims(k, d) })
		broad := len(outer) > (1-d.axis).of(box.Size())/cordShare
		if broad && 2*len(dimmed) > len(outer) && 100*outer.crispness() < shadowCrispness*min(firm.crispness(), 90) {
			return true
		}
	}
	return false
}

// shadowCrispness is the share of a figure's crispness, in hundredths, under which a side counts as blurred.
const shadowCrispness = 88

// dims reports whether the inside of an edge is flat, and is the outside with less light.
func (s scene) dims(k mark, d side) bool {
	at := func(outward int) colour {
		return s.mean(around(k.Add(d.axis.point(outward*d.outward, 0)), 1).Intersect(s.bounds()))
	}
	out, in, deeper := at(span), at(-span), at(-3*span)
	hue := func(c int) int { return abs(int(in[c]) - int(out[c])*int(in[0])/max(int(out[0]), 1)) }
	return in[0] < out[0] && 4*in[0] > out[0] && 8*abs(deeper[0]-in[0]) < out[0]-in[0] && max(hue(1), hue(2)) <= 2*blotchHue
}

// crispness returns the mean of the edges' own, with the strong ones counting more.
func (f figure) crispness() int {
	sum, total := 0, 1
	for _, k := range f {
		sum, total = sum+int(k.crispness)*int(k.step), total+int(k.step)
	}
	return sum / total
}
