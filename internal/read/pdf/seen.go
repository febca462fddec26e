package pdf

import (
	"math"
	"slices"
	"unicode"

	"example.com/refleet/internal/read/pdf/sheet"
)

const (
	// minSize is the smallest type that can be read, in points.
	minSize = 1
	// faintest is the greatest difference of two colours, out of 255, that a reader does not see.
	faintest = 12
)

var paper = colour{math.MaxUint8, math.MaxUint8, math.MaxUint8, math.MaxUint8}

func (c colour) blendsInto(ground colour) bool {
	difference := max(c.red-ground.red, ground.red-c.red, c.green-ground.green, ground.green-c.green, c.blue-ground.blue, ground.blue-c.blue)
	return difference*c.alpha <= faintest*math.MaxUint8
}

// sight is whether a reader sees a glyph, as far as the places and colours of things tell.
type sight int

const (
	plain sight = iota
	doubtful
	inkless
	absent
)

// seen returns the glyphs that a reader sees. Where that is in doubt, it looks.
func (r *reader) seen(page handle, d *drawing, glyphs []glyph) []sheet.Glyph {
	sights, counts, paints := make([]sight, len(glyphs)), map[sight]int{}, indexPaints(d)
	for i := range glyphs {
		sights[i] = paints.sightOf(&glyphs[i])
		counts[sights[i]]++
	}
	// The words of a scan are put on it without ink, or under it.
	isScan := d.pictured() > 0.5 && counts[inkless]+counts[doubtful] > 2*counts[plain] ||
		d.pictured() > 0 && counts[plain]+counts[doubtful] == 0
	if !isScan && counts[doubtful] > 0 {
		r.look(page, d, glyphs, sights)
	}
	seen := make([]sheet.Glyph, 0, len(glyphs))
	after := sheet.Nothing
	for i, g := range glyphs {
		if after = max(after, g.After); sights[i] < inkless || sights[i] == inkless && isScan {
			g.After, after = after, sheet.Nothing
			seen = append(seen, g.Glyph)
		} else {
			after = max(after, sheet.Gap)
		}
	}
	return seen
}

// pictured returns the share of the page that pictures take.
func (d *drawing) pictured() float64 {
	area := 0.0
	for _, p := range d.paints {
		if p.pixels > 1 {
			area += p.Width() * p.Height()
		}
	}
	return area / (d.bounds.Width() * d.bounds.Height())
}

// paintIndex lists, for each square of a grid over the page, the topmost paints that touch it.
type paintIndex struct {
	*drawing
	squares [gridSide][gridSide][]int
}

const gridSide, maxPaintsInSquare = 24, 128

func indexPaints(d *drawing) *paintIndex {
	index := &paintIndex{drawing: d}
	for i, p := range slices.Backward(d.paints) {
		left, top := index.square(sheet.Point{X: p.Left, Y: p.Top})
		right, bottom := index.square(sheet.Point{X: p.Right, Y: p.Bottom})
		for x := left; x <= right; x++ {
			for y := top; y <= bottom; y++ {
				if square := &index.squares[x][y]; len(*square) < maxPaintsInSquare {
					*square = append(*square, i)
				}
			}
		}
	}
	return index
}

func (index *paintIndex) square(at sheet.Point) (x, y int) {
	b := index.bounds
	clamp := func(share float64) int { return min(max(int(share*gridSide), 0), gridSide-1) }
	return clamp((at.X - b.Left) / b.Width()), clamp((at.Y - b.Top) / b.Height())
}

func (index *paintIndex) sightOf(g *glyph) sight {
	ink, centre := index.inks[g.object], g.core().Centre()
	switch {
	case !ink.clip.Holds(centre) || !(g.Size >= minSize):
		return absent
	case ink.colour.alpha <= faintest:
		return inkless
	case !g.font.embedded && g.Rune > unicode.MaxLatin1:
		return plain // PDFium has no font to draw it with, so looking would not tell
	case ink.optional:
		return doubtful
	}
	ground := paint{colour: paper}
	x, y := index.square(centre)
	for _, i := range index.squares[x][y] {
		if p := index.paints[i]; p.Holds(centre) && i >= ink.above {
			return doubtful
		} else if p.Holds(centre) {
			ground = p
			break
		}
	}
	if ground.pixels == 0 && ink.colour.blendsInto(ground.colour) {
		return doubtful
	}
	return plain
}
