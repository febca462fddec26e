package pdf

import (
	"bytes"
	"math"
	"unicode"

	"example.com/refleet/internal/read/pdf/sheet"
)

const (
	// maxPixels is how many are drawn or decoded for one document, to see whether text shows. It takes a few seconds.
	maxPixels = 24 << 20
	// maxSide is the longest side of what is drawn, in pixels.
	maxSide = 1200
)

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
		// A decimal point may be too small to show in the drawing, so it shares the fate of the digit before it.
		follows := i > 0 && unicode.IsPunct(g.Rune) && g.After == sheet.Nothing && sights[i-1] == doubtful
		if sights[i] == doubtful && !follows && !changes(g.core()) {
			sights[i] = absent
		}
	}
}

// core returns the part of a glyph's box where a letter has ink, and its neighbours have none.
func (g *glyph) core() sheet.Box {
	box, inset := g.Box, g.Width()/5
	if g.Angle != 0 || g.Baseline.Y < g.Top || g.Baseline.Y > g.Bottom || unicode.IsPunct(g.Rune) {
		return box
	}
	return box.Within(sheet.Box{Left: box.Left + inset, Top: g.Baseline.Y - 0.7*g.Size, Right: box.Right - inset, Bottom: g.Baseline.Y})
}
