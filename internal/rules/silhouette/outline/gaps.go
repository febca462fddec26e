package outline

import (
	"image"
	"slices"
)

// Where a product has the colour of what lies behind it, its outline is lost, and it may go on unseen.

// gapes reports whether the outline has a gap on one side with two loose ends: the neck between a bottle's shoulders,
// or the tip of a round end. A gap whose ends turn inward is a notch.
func (f figure) gapes(box image.Rectangle, d side) bool {
	sideways, band := 1-d.axis, d.axis.of(box.Size())/8
	length, outermost := sideways.of(box.Size()), 0
	// deepest holds one more than the depth of the deepest edge in the band, at each place along the side.
	deepest := make([]int, length+1)
	for _, k := range f {
		if depth, at := max(d.depth(box, k.Point), 0), sideways.of(k.Sub(box.Min)); depth <= band && at >= 0 && at <= length {
			if deepest[at] = max(deepest[at], depth+1); depth <= 1 {
				outermost++
			}
		}
	}
	if d != top && outermost > length/6 { // A straight side that fades in the middle is still that side.
		return false
	}
	loose := func(at int) bool { return slices.Max(deepest[max(at-span, 0):min(at+span, length)+1]) < band-span }
	for at, last := 0, -1; at <= length; at++ {
		if deepest[at] == 0 {
			continue
		}
		if last >= 0 && at-last > length/7 && loose(last) && loose(at) {
			return true
		}
		last = at
	}
	return false
}

// trailsOff reports whether the outline only touches a side of box, and is missing for a stretch of it: lines across
// that stretch meet nothing but the far side. So the touch is where the outline was lost, not where the product ends.
func (f figure) trailsOff(box image.Rectangle, d side) bool {
	const touchShare, stretchShare = 33, 7
	sideways := 1 - d.axis
	length := sideways.of(box.Size())
	nearest, furthest := slices.Repeat([]int{d.axis.of(box.Size())}, length+1), make([]int, length+1)
	for _, k := range f {
		if depth, at := d.depth(box, k.Point), sideways.of(k.Sub(box.Min)); at >= 0 && at <= length {
			nearest[at], furthest[at] = min(nearest[at], depth), max(furthest[at], depth)
		}
	}
	var touching, stretch, longest int
	for at, depth := range nearest {
		if depth <= 1 {
			touching++
		}
		if stretch++; 2*depth <= d.axis.of(box.Size()) || furthest[at]-depth > span {
			stretch = 0
		}
		longest = max(longest, stretch)
	}
	return touching*touchShare < length && longest*stretchShare > length
}

// isOneSided reports whether most lines through box along an axis cross the outline once or never.
func (f figure) isOneSided(box image.Rectangle, a axis) bool {
	crossed := make([]image.Rectangle, (1 - a).of(box.Size()))
	for _, k := range f {
		if n := (1 - a).of(k.Sub(box.Min)); n >= 0 && n < len(crossed) {
			crossed[n] = crossed[n].Union(around(k.Point, 0))
		}
	}
	lines := len(crossed)
	return 3*len(slices.DeleteFunc(crossed, func(edges image.Rectangle) bool { return a.of(edges.Size()) > 1 })) > 2*lines
}

// goesOnFaintly reports whether edges that grain hides lead away from box, as those of a pale neck or handle do. They
// show once a strip beside the box is averaged. Under the box they would be a reflection's.
func (s scene) goesOnFaintly(box image.Rectangle) bool {
	const stripWidth = 4 * span
	floor := max(leastFloor, int16(s.floor)*2/3)
	for _, d := range []side{left, right, top} {
		var line []colour
		sideways, start := 1-d.axis, *d.of(&box)+d.outward*(1+ringingReach/s.factor)
		for at := sideways.of(box.Min) - margin; at < sideways.of(box.Max)+margin; at++ {
			row := image.Rectangle{Min: d.axis.point(start, at), Max: d.axis.point(start+d.outward*stripWidth, at+1)}.Canon()
			if !row.In(s.bounds()) || s.crosses(s.horizons, row) {
				line = nil
				continue
			}
			if line = append(line, s.weighted(row)); len(line) <= 2*margin {
				continue
			}
			// At the sides, a blurred edge is a shadow's.
			if found := edgeIn(line[len(line)-2*margin-1:], floor); found.strength > blurred || found.strength == blurred && d == top {
				return true
			}
		}
	}
	return false
}

// blursBeyond reports whether a figure goes on past its sharp edges, upward or with more contrast than a soft shadow's.
// That may be a part out of focus.
func (s scene) blursBeyond(all figure) bool {
	sharp := all.sharp().bounds()
	slack := slackOf(sharp).Mul(3)
	near := image.Rectangle{Min: sharp.Min.Sub(slack), Max: sharp.Max.Add(slack)}
	return slices.ContainsFunc(all, func(k mark) bool { return !k.In(near) && (k.Y < near.Min.Y || k.step > 3*s.firm) })
}

// completes reports whether f is the other half of the outline in box: as wide or as high, and open towards it. A
// gradient parts an outline so, where it passes through the product's own shade.
func (f figure) completes(box image.Rectangle) bool {
	own := f.bounds()
	return slices.ContainsFunc(sides[:], func(d side) bool {
		sideways := 1 - d.axis
		if max(abs(sideways.of(own.Min.Sub(box.Min))), abs(sideways.of(own.Max.Sub(box.Max)))) > span || d.depth(box, own.Min) <= d.depth(own, own.Min) {
			return false
		}
		middle := sideways.of(own.Min.Add(own.Max)) / 2
		return !slices.ContainsFunc(f, func(k mark) bool {
			return abs(sideways.of(k.Point)-middle) <= span && 2*d.depth(own, k.Point) < d.axis.of(own.Size())
		})
	})
}
