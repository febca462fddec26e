package svg

import (
	"math"
	"slices"
	"strings"

	"github.com/srwiley/rasterx"
	"golang.org/x/image/math/fixed"
)

const (
	// strokeZoom makes up for the stroker's coarse fixed-point numbers.
	strokeZoom = 8
	// strokeReach is how far from its start, in pixels, a stroked outline stays clear of overflowing those numbers.
	strokeReach = 200_000
	// leastDashPeriod, in pixels, bounds the number of dashes.
	leastDashPeriod = 0.1
)

var (
	lineCaps  = map[string]rasterx.CapFunc{"butt": rasterx.ButtCap, "round": rasterx.RoundCap, "square": rasterx.SquareCap}
	lineJoins = map[string]rasterx.JoinMode{"miter": rasterx.Miter, "round": rasterx.Round, "bevel": rasterx.Bevel}
)

// stroke returns the region that the pen covers along o. It is traced in user space, so a transform shapes the pen too.
func (d *drawing) stroke(o *outline, at place) *region {
	bounds, whole, zoom := o.bounds(), at.viewport.normalDiagonal(), o.scale*strokeZoom
	width := d.length(at.get("stroke-width", "1"), whole)
	lineCap, lineJoin := at.get("stroke-linecap", "butt"), at.get("stroke-linejoin", "miter")
	join, known := lineJoins[lineJoin]
	if !known || lineCaps[lineCap] == nil {
		d.refuse("it uses the line cap %q with the join %q", lineCap, lineJoin)
	}
	if !((bounds.size.length()+width)*o.scale < strokeReach) {
		d.refuse("it has a stroke that reaches too far")
	}
	if width <= 0 || zoom == 0 || d.err != nil {
		return new(region)
	}
	fix := func(v float64) fixed.Int26_6 { return fixed.Int26_6(math.Round(v * 64)) }
	edges := &strokeEdges{toPixels: at.toPixels.after(translation(bounds.corner)).after(scaling(point{1, 1}.times(1 / zoom / 64)))}
	pen, gap := rasterx.NewDasher(0, 0, edges), rasterx.FlatGap
	if join == rasterx.Round {
		gap = rasterx.RoundGap
	}
	dashes, offset := d.dashes(at, zoom)
	miterLimit := min(d.length(at.get("stroke-miterlimit", "4"), 0), 100)
	pen.SetStroke(fix(width*zoom), fix(miterLimit), lineCaps[lineCap], nil, gap, join, dashes, offset)
	for _, c := range o.contours {
		points := make([]fixed.Point26_6, len(c.points))
		for i, p := range c.points {
			p = p.sub(bounds.corner).times(zoom)
			points[i] = fixed.Point26_6{X: fix(p.x), Y: fix(p.y)}
		}
		// A line of no length has no direction to join at, but its caps still make a dot.
		points, closed := slices.Compact(points), c.closed
		if len(points) == 1 && (len(c.points) > 1 || closed) {
			points, closed = append(points, points[0].Add(fixed.Point26_6{X: 1})), false
		}
		pen.Start(points[0])
		for _, p := range points[1:] {
			pen.Line(p)
		}
		pen.Stop(closed)
	}
	return &edges.region
}

// dashes returns the lengths of the dashes and gaps, and where in them a line starts, times zoom.
func (d *drawing) dashes(at place, zoom float64) (lengths []float64, offset float64) {
	pattern, period := at.get("stroke-dasharray", "none"), 0.0
	if pattern == "none" {
		return nil, 0
	}
	for text := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		length := d.length(text, at.viewport.normalDiagonal()) * zoom
		if length < 0 {
			return nil, 0
		}
		lengths, period = append(lengths, min(length, 10*strokeReach*strokeZoom)), period+length
	}
	if period < leastDashPeriod*strokeZoom {
		return nil, 0
	}
	if len(lengths)%2 == 1 {
		lengths, period = slices.Repeat(lengths, 2), 2*period
	}
	offset = d.length(at.get("stroke-dashoffset", "0"), at.viewport.normalDiagonal()) * zoom
	return lengths, offset - period*math.Floor(offset/period)
}

// strokeEdges collects the stroker's lines. Of a Scanner's methods the stroker needs only those below.
type strokeEdges struct {
	rasterx.Scanner
	region
	toPixels matrix
	at       point
}

func (s *strokeEdges) SetBounds(int, int) {}
func (s *strokeEdges) SetWinding(bool)    {}
func (s *strokeEdges) Clear()             {}

func (s *strokeEdges) Start(p fixed.Point26_6) {
	s.at = s.toPixels.apply(point{float64(p.X), float64(p.Y)})
}

func (s *strokeEdges) Line(p fixed.Point26_6) {
	from := s.at
	s.Start(p)
	s.add(from, s.at)
}
