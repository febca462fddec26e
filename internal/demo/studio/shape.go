package studio

import (
	"image"
	"math"
)

// shape is an outline around the centre x, y, which reaches at most reachX and reachY from it.
type shape struct {
	x, y, reachX, reachY float64
	// distance is how far a point lies outside the outline, or negative within it.
	distance func(x, y float64) float64
}

func (s shape) bounds(margin float64) image.Rectangle {
	dx, dy := s.reachX+margin+2, s.reachY+margin+2
	return image.Rect(int(s.x-dx), int(s.y-dy), int(s.x+dx), int(s.y+dy))
}

// box is a rectangle with round corners.
func box(cx, cy, width, height, corner float64) shape {
	return shape{cx, cy, width / 2, height / 2, func(x, y float64) float64 {
		return rounded(math.Abs(x-cx)-width/2, math.Abs(y-cy)-height/2, corner)
	}}
}

// rounded joins the distances from two edges that meet in a corner of the given radius.
func rounded(dx, dy, corner float64) float64 {
	if dx > -corner && dy > -corner {
		return length(dx+corner, dy+corner) - corner
	}
	if dx > dy {
		return dx
	}
	return dy
}

func disc(cx, cy, radius float64) shape {
	return shape{cx, cy, radius, radius, func(x, y float64) float64 { return length(x-cx, y-cy) - radius }}
}

// ellipse has a distance that is exact on its outline, and close to exact near it.
func ellipse(cx, cy, rx, ry float64) shape {
	return shape{cx, cy, rx, ry, func(x, y float64) float64 {
		u, v := (x-cx)/rx, (y-cy)/ry
		radius := length(u, v) + 1e-6
		return radius * (radius - 1) / (length(u/rx, v/ry) + 1e-9)
	}}
}

// stroke is a straight line with round ends.
func stroke(x1, y1, x2, y2, width float64) shape {
	dx, dy := x2-x1, y2-y1
	return shape{x1 + dx/2, y1 + dy/2, (math.Abs(dx) + width) / 2, (math.Abs(dy) + width) / 2, func(x, y float64) float64 {
		along := clamp(((x-x1)*dx+(y-y1)*dy)/(dx*dx+dy*dy), 0, 1)
		return length(x-x1-dx*along, y-y1-dy*along) - width/2
	}}
}

// outline is a band of the given width along the edge of s.
func (s shape) outline(width float64) shape {
	return shape{s.x, s.y, s.reachX + width, s.reachY + width, func(x, y float64) float64 {
		return math.Abs(s.distance(x, y)) - width/2
	}}
}

func (s shape) moved(dx, dy float64) shape {
	return shape{s.x + dx, s.y + dy, s.reachX, s.reachY, func(x, y float64) float64 { return s.distance(x-dx, y-dy) }}
}

// around calls place for count points spread evenly on a circle, the first at the angle start.
func around(cx, cy, radius float64, count int, start float64, place func(x, y float64)) {
	for i := range count {
		sin, cos := math.Sincos(start + 2*math.Pi*float64(i)/float64(count))
		place(cx+radius*cos, cy+radius*sin)
	}
}
