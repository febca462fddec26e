package svg

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// shader returns what a fill or stroke value paints a shape of the given bounds with, or nil for nothing.
func (d *drawing) shader(value string, at place, bounds rect) shader {
	if value == "none" {
		return nil
	}
	if !strings.HasPrefix(value, "url(") {
		c := d.colour(value, at.style)
		return func(point) colour { return c }
	}
	server := d.target(value)
	if server == nil {
		return nil
	}
	if server.name != "linearGradient" && server.name != "radialGradient" {
		d.refuse("it paints with a %s", server.name)
		return nil
	}
	return d.gradient(d.withTemplates(server), at, bounds)
}

func (d *drawing) colour(value string, s style) colour {
	if strings.EqualFold(value, "currentColor") {
		value = s.get("color", "black")
	}
	c, err := parseColour(value)
	d.fail(err)
	return c
}

// withTemplates returns a gradient with the attributes and stops that it takes from those it refers to.
func (d *drawing) withTemplates(gradient *element) *element {
	merged := &element{name: gradient.name, attributes: map[string]string{}}
	for depth := 0; gradient != nil && depth < maxDepth; depth++ {
		for name, value := range gradient.attributes {
			merged.attributes[name] = cmp.Or(merged.attributes[name], value)
		}
		if len(merged.children) == 0 {
			merged.children = slices.DeleteFunc(slices.Clone(gradient.children), func(e *element) bool { return e.name != "stop" })
		}
		if gradient.attributes["href"] == "" {
			break
		}
		gradient = d.target(gradient.attributes["href"])
	}
	return merged
}

func (d *drawing) gradient(g *element, at place, bounds rect) shader {
	if len(g.children) == 0 {
		return nil
	}
	toPixels, whole := at.toPixels, at.viewport
	if g.attributes["gradientUnits"] != "userSpaceOnUse" {
		if bounds.size.x == 0 || bounds.size.y == 0 {
			return nil
		}
		toPixels, whole = toPixels.after(bounds.fromUnit()), point{1, 1}
	}
	fromPixels := toPixels.after(d.transform(g.attributes["gradientTransform"])).inverse()
	position := d.linear(g, whole)
	if g.name == "radialGradient" {
		position = d.radial(g, whole)
	}
	stops, spread := d.stops(g), g.attributes["spreadMethod"]
	return func(p point) colour {
		t := position(fromPixels.apply(p))
		switch {
		case math.IsNaN(t):
			return colour{}
		case spread == "repeat":
			t -= math.Floor(t)
		case spread == "reflect":
			t = math.Abs(t - 2*math.Round(t/2))
		}
		return stops.at(t)
	}
}

func (d *drawing) linear(g *element, whole point) func(point) float64 {
	start := d.point(g, "x1", "y1", point{}, whole)
	direction := d.point(g, "x2", "y2", point{whole.x, 0}, whole).sub(start)
	if direction == (point{}) {
		return func(point) float64 { return 1 }
	}
	return func(p point) float64 { return p.sub(start).dot(direction) / direction.dot(direction) }
}

// radial finds the last circle through a point, of those that grow from the focus to the rim. It is NaN where none is.
func (d *drawing) radial(g *element, whole point) func(point) float64 {
	centre := d.point(g, "cx", "cy", whole.times(0.5), whole)
	focus := d.point(g, "fx", "fy", centre, whole)
	inner := d.length(cmp.Or(g.attributes["fr"], "0"), whole.normalDiagonal())
	growth, drift := d.length(cmp.Or(g.attributes["r"], "50%"), whole.normalDiagonal())-inner, centre.sub(focus)
	if growth == 0 {
		return func(point) float64 { return 1 }
	}
	a := drift.dot(drift) - growth*growth
	return func(p point) float64 {
		p = p.sub(focus)
		b, c := p.dot(drift)+inner*growth, p.dot(p)-inner*inner
		t := c / (2 * b)
		if root := math.Sqrt(b*b - a*c); a != 0 {
			t = max((b+root)/a, (b-root)/a)
		}
		if inner+t*growth < 0 {
			return math.NaN()
		}
		return t
	}
}

type stop struct {
	offset float64
	colour colour
}

type ramp []stop

func (d *drawing) stops(g *element) (stops ramp) {
	last := 0.0
	for _, e := range g.children {
		s := styleOf(e)
		last = max(last, unit(d.length(s.get("offset", "0"), 1)))
		c := d.colour(s.get("stop-color", "black"), s)
		c[3] *= d.opacity(s, "stop-opacity")
		stops = append(stops, stop{last, c})
	}
	return stops
}

func (r ramp) at(t float64) (c colour) {
	next, _ := slices.BinarySearchFunc(r, t, func(s stop, t float64) int { return cmp.Or(cmp.Compare(s.offset, t), -1) })
	if next == 0 || next == len(r) {
		return r[max(next-1, 0)].colour
	}
	from, to := r[next-1], r[next]
	for i := range c {
		c[i] = from.colour[i] + (to.colour[i]-from.colour[i])*(t-from.offset)/(to.offset-from.offset)
	}
	return c
}
