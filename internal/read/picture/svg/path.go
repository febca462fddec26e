package svg

import (
	"errors"
	"math"
	"strings"
)

// maxPathPoints bounds one outline, once its curves are lines.
const maxPathPoints = 1_000_000

// contour is a run of straight lines.
type contour struct {
	points []point
	closed bool
}

// outline collects contours, turning curves into lines that stray by a small fraction of a pixel.
type outline struct {
	contours []contour
	at       point
	// scale is pixels per user unit.
	scale float64
	count int
}

func (o *outline) move(to point) {
	o.contours, o.at = append(o.contours, contour{points: []point{to}}), to
	o.count++
}

func (o *outline) line(to point) {
	if len(o.contours) == 0 || o.contours[len(o.contours)-1].closed {
		o.move(o.at)
	}
	last := &o.contours[len(o.contours)-1]
	last.points, o.at = append(last.points, to), to
	o.count++
}

func (o *outline) close() {
	if len(o.contours) > 0 {
		last := &o.contours[len(o.contours)-1]
		last.closed, o.at = true, last.points[0]
	}
}

// trace follows a curve of about the given length, as t runs from 0 to 1.
func (o *outline) trace(length float64, curve func(t float64) point) {
	const mostSteps = 200
	steps := 4 + int(mostSteps*unit(2*math.Sqrt(length*o.scale)/mostSteps))
	for step := 1; step <= steps; step++ {
		o.line(curve(float64(step) / float64(steps)))
	}
}

func (o *outline) cubic(b, c, d point) {
	a := o.at
	o.trace(b.sub(a).length()+c.sub(b).length()+d.sub(c).length(), func(t float64) point {
		s := 1 - t
		return a.times(s * s * s).add(b.times(3 * s * s * t)).add(c.times(3 * s * t * t)).add(d.times(t * t * t))
	})
}

func (o *outline) quadratic(control, to point) {
	o.cubic(o.at.add(control.times(2)).times(1.0/3), to.add(control.times(2)).times(1.0/3), to)
}

// arc follows an ellipse. It works in the space where that is the unit circle.
func (o *outline) arc(radii point, degrees float64, large, clockwise bool, to point) {
	if radii.x == 0 || radii.y == 0 || to == o.at {
		o.line(to)
		return
	}
	radii = point{math.Abs(radii.x), math.Abs(radii.y)}
	fromCircle := rotation(degrees).after(scaling(radii))
	chord := fromCircle.inverse().apply(to.sub(o.at))
	if half := chord.length() / 2; half > 1 {
		fromCircle, chord = fromCircle.after(scaling(point{half, half})), chord.times(1/half)
	}
	half := min(chord.length()/2, 1)
	sweep, aside := 2*math.Asin(half), math.Sqrt(1-half*half)/(2*half)
	if large {
		sweep = 2*math.Pi - sweep
	}
	if !clockwise {
		sweep = -sweep
	}
	if large == clockwise {
		aside = -aside
	}
	start, centre := o.at, chord.times(0.5).add(point{-chord.y, chord.x}.times(aside))
	first := math.Atan2(-centre.y, -centre.x)
	o.trace(2*math.Abs(sweep)*fromCircle.scale(), func(t float64) point {
		if t == 1 {
			return to
		}
		sin, cos := math.Sincos(first + t*sweep)
		return start.add(fromCircle.apply(centre.add(point{cos, sin})))
	})
}

// roundedRect also makes ellipses, whose corners meet.
func (o *outline) roundedRect(r rect, radii point) {
	if r.size.x <= 0 || r.size.y <= 0 {
		return
	}
	left, top, right, bottom := r.corner.x, r.corner.y, r.corner.x+r.size.x, r.corner.y+r.size.y
	rx, ry := min(radii.x, r.size.x/2), min(radii.y, r.size.y/2)
	if rx <= 0 || ry <= 0 {
		rx, ry = 0, 0
	}
	sides := [][2]point{
		{{left + rx, top}, {right - rx, top}}, {{right, top + ry}, {right, bottom - ry}},
		{{right - rx, bottom}, {left + rx, bottom}}, {{left, bottom - ry}, {left, top + ry}},
	}
	// Dashes start at the top left of a rectangle, and at the right of an ellipse.
	first := 0
	if radii == r.size.times(0.5) {
		first = 1
	}
	o.move(sides[first][0])
	for i := first; i < first+4; i++ {
		o.line(sides[i%4][1])
		o.arc(point{rx, ry}, 0, false, true, sides[(i+1)%4][0])
	}
	o.close()
}

func (o *outline) bounds() rect {
	low, high := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, c := range o.contours {
		for _, p := range c.points {
			low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
		}
	}
	return rect{low, high.sub(low)}
}

// pathArguments spells each command's arguments: x and y may be relative, n is any other number, and f a flag.
var pathArguments = map[byte]string{
	'm': "xy", 'l': "xy", 'h': "x", 'v': "y", 'c': "xyxyxy", 's': "xyxy", 'q': "xyxy", 't': "xy", 'a': "nnnffxy", 'z': "",
}

const lowerCase = 0x20

var errBadPath = errors.New("it has a path that is malformed or too long")

// path follows the d attribute of a path.
func (o *outline) path(data string) error {
	var command, previous byte
	var control point
	for {
		if data = strings.TrimLeft(data, separators); data == "" || data == "none" {
			return nil
		}
		if _, isCommand := pathArguments[data[0]|lowerCase]; isCommand {
			command, data = data[0], data[1:]
		} else if previous == 0 || previous == 'z' {
			return errBadPath
		}
		v, rest, ok := o.arguments(command, data)
		if !ok || o.count > maxPathPoints {
			return errBadPath
		}
		kind := command | lowerCase
		if kind == 's' && previous != 'c' && previous != 's' || kind == 't' && previous != 'q' && previous != 't' {
			control = o.at
		}
		control, previous, data = o.segment(kind, v, o.at.times(2).sub(control)), kind, rest
		if kind == 'm' {
			// Further pairs are lines, absolute or relative as the move was.
			command -= 'm' - 'l'
		}
	}
}

// arguments reads one set of a command's arguments, and makes them absolute.
func (o *outline) arguments(command byte, data string) (v [7]float64, rest string, ok bool) {
	for i, kind := range pathArguments[command|lowerCase] {
		if data = strings.TrimLeft(data, separators); kind == 'f' && data != "" {
			v[i], _, ok = cutNumber(data[:1])
			data = data[1:]
		} else {
			v[i], data, ok = cutNumber(data)
		}
		switch relative := command&lowerCase != 0; {
		case !ok:
			return v, "", false
		case relative && kind == 'x':
			v[i] += o.at.x
		case relative && kind == 'y':
			v[i] += o.at.y
		}
	}
	return v, data, true
}

// segment draws one command, given the last control point's mirror image, and returns its own last control point.
func (o *outline) segment(kind byte, v [7]float64, mirrored point) point {
	first, second := point{v[0], v[1]}, point{v[2], v[3]}
	switch kind {
	case 'm':
		o.move(first)
	case 'l':
		o.line(first)
	case 'h':
		o.line(point{v[0], o.at.y})
	case 'v':
		o.line(point{o.at.x, v[0]})
	case 'c':
		o.cubic(first, second, point{v[4], v[5]})
		return second
	case 's':
		o.cubic(mirrored, first, second)
	case 'q':
		o.quadratic(first, second)
	case 't':
		o.quadratic(mirrored, first)
		return mirrored
	case 'a':
		o.arc(first, v[2], v[3] != 0, v[4] != 0, point{v[5], v[6]})
	case 'z':
		o.close()
	}
	return first
}
