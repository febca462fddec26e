// Package sheet makes lines, columns, tables and headings of glyphs that have nothing but a place on a page. The order
// in which they were drawn counts only within a word. Distances are in points, or in ems of the type at hand, and the
// y axis points down.
package sheet

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"unicode"
)

// Page is what a reader sees on one page.
type Page struct {
	Bounds Box
	Glyphs []Glyph
	// Rules are drawn lines, and Shades are tinted rectangles.
	Rules, Shades []Box
}

// Glyph is a character that is not white space.
type Glyph struct {
	Rune rune
	// Box reaches as far as the pen moves.
	Box
	// Baseline is any point of the line that it stands on, which runs at Angle degrees clockwise.
	Baseline Point
	Angle    int
	Size     float64
	Bold     bool
	// After is what was drawn between it and the glyph before.
	After Spacing
	// Stroke is the same for glyphs that were drawn in one go.
	Stroke int

	struck bool
}

// Unknown is the Rune of a glyph whose meaning the document does not give.
const Unknown = unicode.ReplacementChar

// Spacing is what parts two glyphs.
type Spacing int

// A Gap is as wide as a space, but no space was typed there.
const (
	Nothing Spacing = iota
	Gap
	Space
)

// Point is a place on a page.
type Point struct{ X, Y float64 }

// Box is an upright rectangle.
type Box struct{ Left, Top, Right, Bottom float64 }

// Around returns the least box that holds one or more points.
func Around(points ...Point) Box {
	b := Box{points[0].X, points[0].Y, points[0].X, points[0].Y}
	for _, p := range points[1:] {
		b = Box{min(b.Left, p.X), min(b.Top, p.Y), max(b.Right, p.X), max(b.Bottom, p.Y)}
	}
	return b
}

// Width is negative for a box that holds nothing.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is negative for a box that holds nothing.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Centre returns the box's middle.
func (b Box) Centre() Point { return Point{(b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2} }

// Holds reports whether p is in the box or on its edge.
func (b Box) Holds(p Point) bool {
	return b.Left <= p.X && p.X <= b.Right && b.Top <= p.Y && p.Y <= b.Bottom
}

// Within returns the part of the box that is in outer.
func (b Box) Within(outer Box) Box {
	return Box{max(b.Left, outer.Left), max(b.Top, outer.Top), min(b.Right, outer.Right), min(b.Bottom, outer.Bottom)}
}

// turn rotates a page so that text at some angle runs from left to right.
type turn struct{ sin, cos float64 }

func (t turn) point(p Point) Point { return Point{p.X*t.cos + p.Y*t.sin, p.Y*t.cos - p.X*t.sin} }

func (t turn) box(b Box) Box {
	return Around(t.point(Point{b.Left, b.Top}), t.point(Point{b.Right, b.Bottom}))
}

// uprights returns one page for each direction of writing, turned upright, the fullest first.
func (p Page) uprights() []Page {
	turnStackedGlyphs(p.Glyphs)
	byAngle := map[int][]Glyph{}
	for _, g := range p.Glyphs {
		const slant = 2 // degrees by which the lines of a scan may be off
		if nearest := (g.Angle + 45) / 90 * 90; max(g.Angle-nearest, nearest-g.Angle) <= slant {
			g.Angle = nearest % 360
		}
		byAngle[g.Angle] = append(byAngle[g.Angle], g)
	}
	var pages []Page
	for _, angle := range slices.SortedFunc(maps.Keys(byAngle), func(a, b int) int { return cmp.Or(len(byAngle[b])-len(byAngle[a]), a-b) }) {
		var t turn
		t.sin, t.cos = math.Sincos(float64(angle) * math.Pi / 180)
		page := Page{Bounds: t.box(p.Bounds), Glyphs: byAngle[angle]}
		for i := range page.Glyphs {
			g := &page.Glyphs[i]
			if g.Baseline = t.point(g.Baseline); angle%90 == 0 {
				g.Box = t.box(g.Box)
			} else {
				x := t.point(g.Centre()).X
				g.Box = Box{Left: x - g.Size/3, Right: x + g.Size/3}
			}
		}
		for i := 0; angle%90 == 0 && i < len(p.Rules); i++ {
			page.Rules = append(page.Rules, t.box(p.Rules[i]))
		}
		for i := 0; angle%90 == 0 && i < len(p.Shades); i++ {
			page.Shades = append(page.Shades, t.box(p.Shades[i]))
		}
		pages = append(pages, page)
	}
	return pages
}

// turnStackedGlyphs gives the direction of vertical Chinese and Japanese to its glyphs, which stand upright.
func turnStackedGlyphs(glyphs []Glyph) {
	const leastStack = 4
	isUnder := func(above, g *Glyph) bool {
		step := g.Centre().Y - above.Centre().Y
		return g.Angle == 0 && isIdeographic(above.Rune) && isIdeographic(g.Rune) &&
			math.Abs(g.Centre().X-above.Centre().X) < 0.2*g.Size && 0.8*g.Size < step && step < 1.12*g.Size
	}
	for start, end := 0, 1; start < len(glyphs); start, end = end, end+1 {
		for end < len(glyphs) && isUnder(&glyphs[end-1], &glyphs[end]) {
			end++
		}
		for i := start; end-start >= leastStack && i < end; i++ {
			glyphs[i].Angle, glyphs[i].Baseline, glyphs[i].After = 90, glyphs[start].Centre(), Nothing
		}
	}
}

// isIdeographic takes in kana and full-width punctuation too.
func isIdeographic(r rune) bool {
	return '\u2e80' <= r && r <= '\u9fff' || '\uff00' <= r && r <= '\uff9f'
}

// isUnspaced reports whether r is of a script that puts no space between words.
func isUnspaced(r rune) bool { return isIdeographic(r) || '\u0e00' <= r && r <= '\u0eff' }
