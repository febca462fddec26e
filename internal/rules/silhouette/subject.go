package silhouette

import (
	"bytes"
	"image"
	"slices"

	"example.com/refleet/tasks/evidence"
)

const (
	// ringingShare: ringing stays under this fraction (one in so many) of the contrast of the edge that causes it.
	ringingShare = 3
	// bleedShare is the same for a whole patch, since ringing swings back to the background within a few pixels.
	bleedShare = 8
	// patch is the side of a square too wide to be one swing of ringing.
	patch = 4
	// trace is the contrast of the faintest ripples, which compression always leaves and a drawing does not.
	trace = 2
	// faint is the contrast of a glow or a soft shadow.
	faint = 32
)

// subject returns the box around what differs from the background, specks and compression noise aside, or the reason
// why there is none.
func (m *contrastMap) subject() (image.Rectangle, evidence.MeasurementReason) {
	box := m.box(m.floor, m.standsOut)
	// On a clean picture even a faint part is the subject's.
	if m.floor == leastFloor && !m.noisyOutside(box) {
		if whole := m.box(trace, func(image.Point) bool { return true }); m.risesInward(whole, box) {
			box = whole
		}
	}
	switch {
	case box.Empty():
		return box, evidence.NoSubject
	case m.fadesIntoFrame(box), m.isRuled(box):
		return box, evidence.BusyBackground
	}
	return box, ""
}

// fadesIntoFrame reports whether box reaches a side of the frame with nothing but a glow, a shadow or a texture. That
// is an uneven background, and a box around it would be no measure of the subject.
func (m *contrastMap) fadesIntoFrame(box image.Rectangle) bool {
	inside := m.bounds.Inset(1)
	for _, side := range sides(box) {
		strip := side.line.Union(side.line.Add(side.inward.Mul(cell))).Intersect(box)
		if onFrame := !side.line.Overlaps(inside); onFrame && m.peakOf(strip) <= faint && m.peakOf(box) > 2*faint {
			return true
		}
	}
	return false
}

// side is the outermost line of pixels on one side of a box, and the step from there toward its middle.
type side struct {
	line   image.Rectangle
	inward image.Point
}

func sides(box image.Rectangle) [4]side {
	l, t, r, b := box.Min.X, box.Min.Y, box.Max.X, box.Max.Y
	return [4]side{
		{image.Rect(l, t, r, t+1), image.Pt(0, 1)}, {image.Rect(l, b-1, r, b), image.Pt(0, -1)},
		{image.Rect(l, t, l+1, b), image.Pt(1, 0)}, {image.Rect(r-1, t, r, b), image.Pt(-1, 0)},
	}
}

// box returns the box around the pixels above floor that count, but for specks. It walks in from the frame, so the
// subject's inside is never visited.
func (m *contrastMap) box(floor uint8, counts func(image.Point) bool) image.Rectangle {
	specks := speckFinder{contrast: m, floor: floor, counts: counts}
	var box image.Rectangle
	// seek grows the box to the first pixel of the subject in row y, going from x by step and stopping short of end.
	seek := func(y, x, end, step int) bool {
		row := m.row(m.bounds, y)
		if isBlank(row[min(x, end+1):max(x+1, end)]) {
			return false
		}
		for ; x != end; x += step {
			if p := image.Pt(x, y); row[x] > floor && counts(p) && !specks.erase(p) {
				box = box.Union(around(p, 0))
				return true
			}
		}
		return false
	}
	width, top, bottom := m.bounds.Max.X, 0, m.bounds.Max.Y-1
	for top <= bottom && !seek(top, 0, width, 1) {
		top++
	}
	for bottom > top && !seek(bottom, 0, width, 1) {
		bottom--
	}
	for y := top; y <= bottom; y++ {
		seek(y, 0, box.Min.X, 1)
		seek(y, width-1, box.Max.X-1, -1)
	}
	return box
}

// isBlank reports whether pixels are all exactly the background, as most around a cut-out are. It is quicker than a loop.
func isBlank(contrasts []uint8) bool { return bytes.Count(contrasts, []byte{0}) == len(contrasts) }

// standsOut reports whether p differs by more than the ringing of a nearby edge would explain.
func (m *contrastMap) standsOut(p image.Point) bool {
	echo := m.echo(p)
	if *m.at(p) > echo/ringingShare {
		return true
	}
	least := max(m.floor, echo/bleedShare)
	if *m.at(p) <= least {
		return false
	}
	for _, corner := range [...]image.Point{{0, 0}, {patch - 1, 0}, {0, patch - 1}, {patch - 1, patch - 1}} {
		if area := image.Rect(0, 0, patch, patch).Add(p.Sub(corner)); area.In(m.bounds) && m.above(area, least) {
			return true
		}
	}
	return false
}

func (m *contrastMap) above(area image.Rectangle, least uint8) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if slices.Min(m.row(area, y)) <= least {
			return false
		}
	}
	return true
}

// noisyOutside reports whether there are faint ripples anywhere but in box and on its smoothed rim.
func (m *contrastMap) noisyOutside(box image.Rectangle) bool {
	if !box.Empty() {
		box = box.Inset(-1).Intersect(m.bounds)
	}
	ripples := func(row []uint8) bool {
		return !isBlank(row) && slices.ContainsFunc(row, func(contrast uint8) bool { return contrast > 0 && contrast <= trace })
	}
	for y := range m.bounds.Max.Y {
		left, right := m.row(m.bounds, y), []uint8(nil)
		if y >= box.Min.Y && y < box.Max.Y {
			left, right = left[:box.Min.X], left[box.Max.X:]
		}
		if ripples(left) || ripples(right) {
			return true
		}
	}
	return false
}

// risesInward reports whether contrast never falls on the way from a side of outer to that of inner. Ringing along a
// straight edge does fall, and may happen to leave no faint ripple.
func (m *contrastMap) risesInward(outer, inner image.Rectangle) bool {
	if inner.Empty() {
		return true
	}
	for _, side := range sides(outer) {
		var last uint8
		for line := side.line; !line.Overlaps(inner) && line.Overlaps(outer); line = line.Add(side.inward) {
			peak := m.peakOf(line)
			if peak < last {
				return false
			}
			last = peak
		}
	}
	return true
}
