package outline

import (
	"image"
	"slices"
)

const (
	// mostHorizons may enter from one side of the frame: a table's far edge, and the two lines of its near one.
	mostHorizons = 3
	// A horizon runs for at least one horizonShare-th of the width, with no gap over horizonGap, and climbs by at most
	// one in steepest.
	horizonShare, horizonGap, steepest = 20, 10, 3
	// horizonReach is how far an edge may lie from a horizon and be part of it.
	horizonReach = 3
	// rim is how near to the frame an edge counts as touching it.
	rim = 4
)

// horizon is a straight, nearly level line that enters from a side of the frame, as where a table meets a wall. It is
// given by its height at the left side and at the right.
type horizon struct {
	left, right int
	// step is its greatest contrast near the frame.
	step uint8
}

func (m *edgeMap) heightOf(h horizon, x int) int {
	last := m.size.X - 1
	return (h.left*(last-x) + h.right*x + last/2) / last
}

// removeHorizons takes the horizons out of the map. It fails if the lines are rather a pattern, or the top and bottom
// of something that the frame cuts off.
func (m *edgeMap) removeHorizons() (found []horizon, ok bool) {
	fromLeft, fromRight := m.horizonsFrom(0, 1), m.horizonsFrom(m.size.X-1, -1)
	found = slices.Concat(fromLeft, fromRight)
	for _, h := range found {
		for x := range m.size.X {
			y := m.heightOf(h, x)
			for p, e := range m.within(image.Rect(x, y-horizonReach, x+1, y+horizonReach+1)) {
				if e.axis == down && int(e.step) <= 2*int(h.step)+leastFloor { // A far stronger edge is the product's.
					*m.edge(p) = edge{}
				}
			}
		}
	}
	// One line may be too faint to be seen on both sides.
	fewer, more := min(len(fromLeft), len(fromRight)), max(len(fromLeft), len(fromRight))
	return found, more <= min(fewer+1, mostHorizons) && (more == fewer || more < mostHorizons)
}

// horizonsFrom returns the horizons that enter at column side, and stops at one more than there may be.
func (m *edgeMap) horizonsFrom(side, inward int) (found []horizon) {
	for y := 0; y < m.size.Y && len(found) <= mostHorizons; y++ {
		entry := around(image.Pt(side, y), horizonGap)
		entry.Min.Y, entry.Max.Y = y, y+1
		if !m.hasLevelEdge(entry) {
			continue
		}
		var best horizon
		most, bestStart := 0, y
		for start := y - 1; start <= y+horizonReach; start++ {
			for end := start - m.size.X/steepest; end <= start+m.size.X/steepest; end++ {
				h := horizon{left: start, right: end}
				if inward < 0 {
					h = horizon{left: end, right: start}
				}
				if support := m.support(h, side, inward); support > most {
					best, most, bestStart = h, support, start
				}
			}
		}
		if most >= 2*m.size.X/horizonShare {
			for n := range m.size.X / horizonShare {
				x := side + n*inward
				for _, e := range m.within(around(image.Pt(x, m.heightOf(best, x)), 1)) {
					best.step = max(best.step, e.step)
				}
			}
			found, y = append(found, best), max(y, bestStart+horizonReach)
		}
	}
	return found
}

// support follows h until it is lost, and counts 2 for each edge on it and 1 for each beside it.
func (m *edgeMap) support(h horizon, x, inward int) (support int) {
	for gap := 0; gap <= horizonGap && x >= 0 && x < m.size.X; x += inward {
		switch y := m.heightOf(h, x); {
		case m.isLevelEdge(x, y):
			support, gap = support+2, 0
		case m.isLevelEdge(x, y-1) || m.isLevelEdge(x, y+1):
			support, gap = support+1, 0
		default:
			gap++
		}
	}
	return support
}

func (m *edgeMap) isLevelEdge(x, y int) bool {
	p := image.Pt(x, y)
	return p.In(m.bounds()) && m.edge(p).strength > 0 && m.edge(p).axis == down
}

func (m *edgeMap) hasLevelEdge(area image.Rectangle) bool {
	for _, e := range m.within(area) {
		if e.axis == down {
			return true
		}
	}
	return false
}
