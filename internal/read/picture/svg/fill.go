package svg

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// sublines is how many lines sample each row of pixels. Along a line, coverage is exact.
const sublines = 16

// edge is a line in pixels. Its winding is 1 if it was drawn downward, and -1 if upward.
type edge struct {
	top, bottom point
	winding     int
}

// region is an area bounded by edges. x/image/vector would do, but it has no even-odd rule and miscounts overlaps.
type region struct {
	edges   []edge
	evenOdd bool
}

func (r *region) add(from, to point) {
	if sum := from.x + from.y + to.x + to.y; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return
	}
	if from.y < to.y {
		r.edges = append(r.edges, edge{from, to, 1})
	} else if from.y > to.y {
		r.edges = append(r.edges, edge{to, from, -1})
	}
}

// interior returns the region that an outline encloses.
func (o *outline) interior(toPixels matrix, evenOdd bool) *region {
	r := &region{evenOdd: evenOdd}
	for _, c := range o.contours {
		for i, p := range c.points {
			r.add(toPixels.apply(p), toPixels.apply(c.points[(i+1)%len(c.points)]))
		}
	}
	return r
}

type crossing struct {
	x       float64
	winding int
}

// cover calls visit with the share that lies in the region, for each pixel within size that it touches.
func (r *region) cover(size image.Point, visit func(x, y int, share float64)) {
	slices.SortStableFunc(r.edges, func(a, b edge) int { return cmp.Compare(a.top.y, b.top.y) })
	waiting, width := r.edges, float64(size.X)
	var active []edge
	var crossings []crossing
	// steps holds how the coverage changes from one pixel to the next.
	steps := make([]float64, size.X+2)
	for y := 0; y < size.Y && len(waiting)+len(active) > 0; y++ {
		for len(waiting) > 0 && waiting[0].top.y < float64(y+1) {
			active, waiting = append(active, waiting[0]), waiting[1:]
		}
		active = slices.DeleteFunc(active, func(e edge) bool { return e.bottom.y <= float64(y) })
		left, right := len(steps), 0
		for subline := range sublines {
			level := float64(y) + (float64(subline)+0.5)/sublines
			crossings = crossings[:0]
			for _, e := range active {
				if e.top.y <= level && level < e.bottom.y {
					x := e.top.x + (e.bottom.x-e.top.x)*(level-e.top.y)/(e.bottom.y-e.top.y)
					crossings = append(crossings, crossing{width * unit(x/width), e.winding})
				}
			}
			if r.addSpans(steps, crossings); len(crossings) > 0 {
				left, right = min(left, int(crossings[0].x)), max(right, int(crossings[len(crossings)-1].x)+2)
			}
		}
		for x, share := left, 0.0; x < right; x++ {
			share, steps[x] = share+steps[x], 0
			if x < size.X && share > 1.0/512 {
				visit(x, y, min(share, 1))
			}
		}
	}
}

// addSpans sorts one line's crossings, and adds a step wherever the line enters or leaves the region.
func (r *region) addSpans(steps []float64, crossings []crossing) {
	slices.SortFunc(crossings, func(a, b crossing) int { return cmp.Compare(a.x, b.x) })
	winding, step := 0, 1.0/sublines
	for _, c := range crossings {
		wasOutside := winding == 0
		if winding += c.winding; r.evenOdd || wasOutside || winding == 0 {
			pixel, part := math.Modf(c.x)
			steps[int(pixel)] += step * (1 - part)
			steps[int(pixel)+1] += step * part
			step = -step
		}
	}
}

// shader gives the colour at a point, in pixels.
type shader func(point) colour

// paint lays a shader over the region of layer.
func (r *region) paint(layer *image.RGBA, shade shader, opacity float64) {
	r.cover(layer.Rect.Size(), func(x, y int, share float64) {
		c, pixel := shade(point{float64(x) + 0.5, float64(y) + 0.5}), layer.Pix[layer.PixOffset(x, y):][:4]
		alpha := c[3] * share * opacity
		c[3] = 1
		for i, under := range pixel {
			pixel[i] = uint8(c[i]*alpha*255 + float64(under)*(1-alpha) + 0.5)
		}
	})
}
