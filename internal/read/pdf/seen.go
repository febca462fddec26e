package pdf

import (
	"bytes"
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
	// maxPixels is how many are drawn or decoded for one document, to see whether text shows. It takes a few seconds.
	maxPixels = 24 << 20
	// maxSide is the longest side of what is drawn, in pixels.
	maxSide = 1200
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
	ink, centre := index.inks[g.object], g.Centre()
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

// look draws the doubtful glyphs' part of the page with and without them. Those that change nothing are absent.
// Past maxPixels, doubtful text counts as seen.
func (r *reader) look(page handle, d *drawing, glyphs []glyph, sights []sight) {
	var corners []sheet.Point
	objects := map[handle]bool{}
	for i, g := range glyphs {
		if sights[i] == doubtful {
			corners, objects[g.object] = append(corners, sheet.Point{X: g.Left, Y: g.Top}, sheet.Point{X: g.Right, Y: g.Bottom}), true
		}
	}
	area := sheet.Around(corners...).Within(d.bounds)
	scale := min(1.25, maxSide/max(area.Width(), area.Height()))
	width, height := int(area.Width()*scale)+1, int(area.Height()*scale)+1
	cost := float64(width * height)
	for _, p := range d.paints {
		if common := p.Within(area); common.Width() > 0 && common.Height() > 0 {
			cost += p.pixels
		}
	}
	if 2*cost > r.pixelsLeft {
		return
	}
	r.pixelsLeft -= 2 * cost

	r.call("FPDFPage_SetRotation", page, 0)
	draw := func() []byte {
		bitmap := r.call("FPDFBitmap_Create", handle(width), handle(height), 0)
		defer r.call("FPDFBitmap_Destroy", bitmap)
		r.call("FPDFBitmap_FillRect", bitmap, 0, 0, handle(width), handle(height), math.MaxUint32)
		pixels := func(points float64) handle { return handle(uint32(int32(math.Round(points * scale)))) }
		r.call("FPDF_RenderPageBitmap", bitmap, page, pixels(d.bounds.Left-area.Left), pixels(d.bounds.Top-area.Top),
			pixels(d.bounds.Width()), pixels(d.bounds.Height()), 0, 0)
		return bytes.Clone(r.bytes(r.call("FPDFBitmap_GetBuffer", bitmap), handle(4*width*height)))
	}
	with := draw()
	for object := range objects {
		r.call("FPDFPageObj_SetIsActive", object, 0)
	}
	without := draw()
	if len(with) != 4*width*height || len(without) != len(with) {
		return
	}
	changes := func(box sheet.Box) bool {
		box = box.Within(area)
		for y := int((box.Top - area.Top) * scale); y <= int((box.Bottom-area.Top)*scale); y++ {
			for i := 4 * int((box.Left-area.Left)*scale); i < 4*int((box.Right-area.Left)*scale+1); i++ {
				if a, b := with[4*y*width+i], without[4*y*width+i]; max(a, b)-min(a, b) > faintest {
					return true
				}
			}
		}
		return false
	}
	for i, g := range glyphs {
		if sights[i] == doubtful && !changes(g.Box) {
			sights[i] = absent
		}
	}
}
