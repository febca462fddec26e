package svg

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

type point struct{ x, y float64 }

func (p point) add(q point) point       { return point{p.x + q.x, p.y + q.y} }
func (p point) sub(q point) point       { return point{p.x - q.x, p.y - q.y} }
func (p point) times(f float64) point   { return point{p.x * f, p.y * f} }
func (p point) dot(q point) float64     { return p.x*q.x + p.y*q.y }
func (p point) length() float64         { return math.Hypot(p.x, p.y) }
func (p point) normalDiagonal() float64 { return p.length() / math.Sqrt2 }

type rect struct{ corner, size point }

// fromUnit returns the matrix that takes the unit square to r.
func (r rect) fromUnit() matrix { return matrix{r.size.x, 0, 0, r.size.y, r.corner.x, r.corner.y} }

// matrix is an affine transform, in the order of SVG's matrix().
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func translation(by point) matrix { return matrix{1, 0, 0, 1, by.x, by.y} }
func scaling(by point) matrix     { return matrix{by.x, 0, 0, by.y, 0, 0} }

func rotation(degrees float64) matrix {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return matrix{cos, sin, -sin, cos, 0, 0}
}

func (m matrix) apply(p point) point {
	return point{m[0]*p.x + m[2]*p.y + m[4], m[1]*p.x + m[3]*p.y + m[5]}
}

// after returns the transform that applies n and then m.
func (m matrix) after(n matrix) matrix {
	origin := m.apply(point{n[4], n[5]})
	return matrix{m[0]*n[0] + m[2]*n[1], m[1]*n[0] + m[3]*n[1], m[0]*n[2] + m[2]*n[3], m[1]*n[2] + m[3]*n[3], origin.x, origin.y}
}

func (m matrix) inverse() matrix {
	det := m[0]*m[3] - m[1]*m[2]
	return matrix{m[3] / det, -m[1] / det, -m[2] / det, m[0] / det, 0, 0}.after(translation(point{-m[4], -m[5]}))
}

// scale is about the most that m lengthens a line.
func (m matrix) scale() float64 { return max(math.Hypot(m[0], m[1]), math.Hypot(m[2], m[3])) }

func parseTransform(text string) (matrix, error) {
	m := identity
	for step := range strings.SplitSeq(text, ")") {
		name, arguments, _ := strings.Cut(step, "(")
		if name = strings.Trim(name, separators); name == "" || name == "none" {
			continue
		}
		v, err := parseNumbers(arguments)
		if err != nil {
			return m, err
		}
		switch name + strconv.Itoa(len(v)) {
		case "matrix6":
			m = m.after(matrix(v))
		case "translate1":
			m = m.after(translation(point{v[0], 0}))
		case "translate2":
			m = m.after(translation(point{v[0], v[1]}))
		case "scale1", "scale2":
			m = m.after(scaling(point{v[0], v[len(v)-1]}))
		case "rotate1":
			m = m.after(rotation(v[0]))
		case "rotate3":
			m = m.after(translation(point{v[1], v[2]})).after(rotation(v[0])).after(translation(point{-v[1], -v[2]}))
		case "skewX1":
			m = m.after(matrix{1, 0, math.Tan(v[0] * math.Pi / 180), 1, 0, 0})
		case "skewY1":
			m = m.after(matrix{1, math.Tan(v[0] * math.Pi / 180), 0, 1, 0, 0})
		default:
			return m, fmt.Errorf("it uses the transform %q", step+")")
		}
	}
	return m, nil
}

func viewBox(e *element) (rect, bool) {
	v, err := parseNumbers(e.attributes["viewBox"])
	if err != nil || len(v) != 4 || v[2] <= 0 || v[3] <= 0 {
		return rect{}, false
	}
	return rect{point{v[0], v[1]}, point{v[2], v[3]}}, true
}

// fitInto returns the transform that places content in port, as a preserveAspectRatio value says.
func fitInto(port, content rect, ratio string) matrix {
	scale := point{port.size.x / content.size.x, port.size.y / content.size.y}
	if !strings.Contains(ratio, "none") {
		uniform := min(scale.x, scale.y)
		if strings.Contains(ratio, "slice") {
			uniform = max(scale.x, scale.y)
		}
		scale = point{uniform, uniform}
	}
	share := func(axis string) float64 {
		switch {
		case strings.Contains(ratio, axis+"Min"):
			return 0
		case strings.Contains(ratio, axis+"Max"):
			return 1
		}
		return 0.5
	}
	slack := port.size.sub(scaling(scale).apply(content.size))
	corner := port.corner.add(point{slack.x * share("x"), slack.y * share("Y")})
	return translation(corner).after(scaling(scale)).after(translation(content.corner.times(-1)))
}
