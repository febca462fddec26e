package outline

import (
	"image"
	"slices"
)

// Lengths, as one so-manyth of the sketch's long side.
const (
	// speckShare is dust, and grainShare the longest faint stroke that is only grain.
	speckShare, grainShare = 70, 24
	// gapShare is how far apart the parts of one subject may seem to be.
	gapShare = 40
)

// mark is an edge with its place.
type mark struct {
	image.Point
	edge
}

// figure is some edges that belong together.
type figure []mark

// strokes takes every edge out of the map, and returns those that join up into more than dust or grain.
func (m *edgeMap) strokes() (strokes []figure) {
	for start, first := range m.within(m.bounds()) {
		stroke := figure{{start, first}}
		*m.edge(start) = edge{}
		for next := 0; next < len(stroke); next++ {
			for p, e := range m.within(around(stroke[next].Point, 2)) {
				stroke, *m.edge(p) = append(stroke, mark{p, e}), edge{}
			}
		}
		if length := stroke.sharp().length(); length > m.long()/grainShare || length > m.long()/speckShare && m.isFirm(stroke) ||
			stroke.length() > 2*m.long()/grainShare {
			strokes = append(strokes, stroke)
		}
	}
	return strokes
}

// from returns the edges of at least some strength whose neighbours have it too. One alone owes it to grain.
func (f figure) from(strength int) figure {
	const leastNeighbours = 3
	firm := f.where(func(k mark) bool { return int(k.strength) >= strength })
	area := firm.bounds().Inset(-2)
	taken := make([]uint8, area.Dx()*area.Dy())
	for _, k := range firm {
		taken[(k.Y-area.Min.Y)*area.Dx()+k.X-area.Min.X] = 1
	}
	return firm.where(func(k mark) bool {
		var count uint8
		for y := k.Y - 2; y <= k.Y+2; y++ {
			for _, one := range taken[(y-area.Min.Y)*area.Dx()+k.X-2-area.Min.X:][:5] {
				count += one
			}
		}
		return count > leastNeighbours
	})
}

func (m *edgeMap) isFirm(f figure) bool {
	const leastFirmEdges = 6
	return len(f.where(func(k mark) bool { return k.strength >= m.firm })) >= leastFirmEdges
}

// gather joins the heaviest stroke with those that lie in or by its box, and so on. It returns the others as apart.
func (m *edgeMap) gather(strokes []figure) (subject figure, apart []figure) {
	type boxed struct {
		figure
		box    image.Rectangle
		weight int
	}
	var rest []boxed
	for _, stroke := range strokes {
		b := boxed{figure: stroke, box: stroke.bounds()}
		for _, k := range stroke {
			b.weight += int(k.strength)
		}
		rest = append(rest, b)
	}
	box := slices.MaxFunc(rest, func(a, b boxed) int { return a.weight - b.weight }).box
	for before := 0; before != len(rest); {
		before = len(rest)
		rest = slices.DeleteFunc(rest, func(b boxed) bool {
			joins := b.box.Overlaps(box.Inset(-m.long()/gapShare)) || b.completes(box)
			if joins {
				subject, box = append(subject, b.figure...), box.Union(b.box)
			}
			return joins
		})
	}
	for _, b := range rest {
		apart = append(apart, b.figure)
	}
	return subject, apart
}

func (f figure) where(keep func(mark) bool) (kept figure) {
	for _, k := range f {
		if keep(k) {
			kept = append(kept, k)
		}
	}
	return kept
}

func (f figure) sharp() figure { return f.where(func(k mark) bool { return k.strength > blurred }) }

func (f figure) on(a axis) figure { return f.where(func(k mark) bool { return k.axis == a }) }

// bounds returns the box around the edges' pixels.
func (f figure) bounds() (box image.Rectangle) {
	for _, k := range f {
		box = box.Union(around(k.Point, 0))
	}
	return box
}

func (f figure) length() int {
	box := f.bounds()
	return max(box.Dx(), box.Dy())
}

// box returns what the edges enclose: its sides are upright edges, and its top and bottom level ones. An edge's pixel is
// the one after the step.
func (f figure) box() image.Rectangle {
	sides, ends := f.on(across).bounds(), f.on(down).bounds()
	if sides.Empty() || ends.Empty() {
		return image.Rectangle{}
	}
	return image.Rectangle{Min: image.Pt(sides.Min.X, ends.Min.Y), Max: image.Pt(sides.Max.X-1, ends.Max.Y-1)}
}
