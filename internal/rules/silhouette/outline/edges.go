package outline

import (
	"image"
	"iter"
)

// Contrast is in levels of 255.
const (
	// span is the length over which a step is taken, and then compared with the slopes before and after it.
	span = 4
	// margin is how far the three spans reach on either side of an edge.
	margin = span + span/2
	// leastFloor is the step that compression and banding leave even in a smooth backdrop.
	leastFloor = 4
	// mostFloor is the grain of a backdrop that is a texture.
	mostFloor = 24
	// leastFirm is the least step that is taken for the subject's without more ado.
	leastFirm = 14
	// ringingReach is the side of a JPEG block, in the photo's pixels. Ringing stays under one ringingShare-th of its
	// edge. In hue it is twice as strong, and reaches twice as far.
	ringingReach, ringingShare = 8, 7
	// weight is the sum of the weights that smooth a line with its two neighbours.
	weight = 4
)

// axis is the direction in which an edge is crossed.
type axis uint8

const (
	across axis = iota // An upright edge, such as the subject's left side.
	down               // A level edge, such as its top.
)

func (a axis) of(p image.Point) int { return [...]int{p.X, p.Y}[a] }

// point returns the point that lies so far along the axis, on the given line.
func (a axis) point(along, line int) image.Point {
	return [...]image.Point{{along, line}, {line, along}}[a]
}

// edge is a sharp step in colour at one pixel, or zero.
type edge struct {
	// strength is what is left of the step once the slopes beside it are taken off. Light and soft shadows leave nothing.
	strength uint8
	// step is the whole change over span.
	step uint8
	// crispness is the share of the step that falls in its middle half, in hundredths.
	crispness uint8
	axis      axis
	// rises says that it grows brighter along the axis.
	rises bool
	// ofHue says that the step is in colour more than in brightness.
	ofHue bool
}

// blurred is the strength of an edge that is a little too soft to tell from a shadow's. It joins up sharp edges, and
// gives no side of a box.
const blurred = 1

func (e edge) outdoes(other edge) bool {
	if (e.strength > blurred) != (other.strength > blurred) {
		return e.strength > blurred
	}
	return e.step > other.step
}

// edgeMap holds a sketch's edges, one pixel thick.
type edgeMap struct {
	*sketch
	edges []edge
	// floor is the strength that grain does not reach, and firm one that it comes nowhere near.
	floor, firm uint8
}

func (m *edgeMap) edge(p image.Point) *edge { return &m.edges[p.Y*m.size.X+p.X] }

func edgesOf(s *sketch) *edgeMap {
	m := &edgeMap{sketch: s, edges: make([]edge, len(s.pix))}
	floor := min(max(leastFloor, s.grain()), 0xff/2)
	m.floor, m.firm = uint8(floor), uint8(max(leastFirm, 2*floor))
	if m.floor > mostFloor {
		return m
	}
	line := make([]colour, s.long()+2*margin)
	for _, a := range []axis{across, down} {
		// Cropping often leaves a light line along the frame, so the rim has no edges.
		for n := rim; n < (1-a).of(s.size)-rim; n++ {
			s.smooth(line, a, n)
			for i := rim; i < a.of(s.size)-rim; i++ {
				found, at := edgeIn(line[i:][:2*margin+1], int16(floor)), m.edge(a.point(i, n))
				if found.axis = a; found.outdoes(*at) {
					*at = found
				}
			}
		}
	}
	m.dropRinging()
	return m
}

// smooth writes weight times the colours of line n, averaged with the lines on either side, between two margins.
func (s *sketch) smooth(out []colour, a axis, n int) {
	strides, length := image.Pt(1, s.size.X), a.of(s.size)
	along, aside := a.of(strides), (1 - a).of(strides)
	for i := range length + 2*margin {
		at := n*aside + min(max(i-margin, 0), length-1)*along
		before, here, after := &s.pix[at-aside], &s.pix[at], &s.pix[at+aside]
		out[i] = colour{before[0] + 2*here[0] + after[0], before[1] + 2*here[1] + after[1], before[2] + 2*here[2] + after[2]}
	}
}

// edgeIn returns the edge in the middle of three spans, in the channel where it is strongest.
func edgeIn(line []colour, floor int16) (best edge) {
	for c := range line[0] {
		step, sign := line[2*span][c]-line[span][c], int16(1)
		if step < 0 {
			step, sign = -step, -1
		}
		if step < floor*weight {
			continue
		}
		rise := func(from, to int) int16 { return max(0, sign*(line[to][c]-line[from][c])) }
		steepest := rise(margin-1, margin+1)
		if steepest < rise(margin-2, margin) || steepest <= rise(margin, margin+2) {
			continue
		}
		slopes := rise(0, span) + rise(2*span, 3*span)
		strength := (step - slopes*5/4) / weight
		if strength < floor {
			if strength = blurred; (step-slopes*3/4)/weight < floor+floor/2 {
				continue
			}
		}
		if uint8(strength) > best.strength {
			best = edge{
				strength: uint8(strength), step: uint8(step / weight), crispness: uint8(min(100, 100*int(steepest)/int(step))),
				rises: line[2*span][0] > line[span][0], ofHue: c > 0,
			}
		}
	}
	return best
}

// grain returns three times the step that three quarters of those near the frame stay within.
func (s *sketch) grain() int {
	var counts [0xff*weight + 1]int
	total, inner := 0, s.bounds().Inset(s.long()/16)
	line := make([]colour, s.long()+2*margin)
	for _, a := range []axis{across, down} {
		for n := 1; n < (1-a).of(s.size)-1; n += span {
			s.smooth(line, a, n)
			for i := range a.of(s.size) {
				if !a.point(i, n).In(inner) {
					counts[abs(line[i+2*span][0]-line[i+span][0])]++
					total++
				}
			}
		}
	}
	step := 0
	for seen := counts[0]; seen*4 < total*3; seen += counts[step] {
		step++
	}
	return 3 * step / weight
}

// dropRinging removes the edges that compression makes beside a far stronger one.
func (m *edgeMap) dropRinging() {
	var echoes []image.Point
	for p, e := range m.within(m.bounds()) {
		reach, cause := ringingReach, int(e.strength)*ringingShare
		if e.strength == blurred {
			cause = int(e.step) * ringingShare
		}
		if e.ofHue {
			reach, cause = 2*reach, cause/2
		}
		if cause > 0xff {
			continue
		}
		for _, near := range m.within(around(p, max(2, reach/m.factor))) {
			if int(near.step) > cause {
				echoes = append(echoes, p)
				break
			}
		}
	}
	for _, p := range echoes {
		*m.edge(p) = edge{}
	}
}

// within yields the edges in an area, which may reach past the frame.
func (m *edgeMap) within(area image.Rectangle) iter.Seq2[image.Point, edge] {
	return func(yield func(image.Point, edge) bool) {
		area := area.Intersect(m.bounds())
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if e := m.edges[y*m.size.X+x]; e.strength > 0 && !yield(image.Pt(x, y), e) {
					return
				}
			}
		}
	}
}

// around returns the square of the points at most reach away from p.
func around(p image.Point, reach int) image.Rectangle {
	return image.Rect(p.X-reach, p.Y-reach, p.X+reach+1, p.Y+reach+1)
}
