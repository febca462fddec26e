package sheet

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// maxRules is how many of a page's lines count, the longest first. A page with more is a drawing.
const maxRules = 4000

// level is a horizontal line.
type level struct {
	extent
	y float64
	// soft is set for the edge of a shade, which parts rows but says nothing of where a cell ends.
	soft bool
}

// upright is a vertical line.
type upright struct{ x, top, bottom float64 }

// ruling is the lines of a page that may part cells. Levels are sorted by y, and uprights by x.
type ruling struct {
	levels   []level
	uprights []upright
}

// rulingOf also marks the glyphs that a line strikes out. That line, like an underline, parts no cells.
func rulingOf(page Page, ranks []rank) *ruling {
	var r ruling
	slices.SortStableFunc(page.Rules, func(a, b Box) int { return cmp.Compare(b.Width()+b.Height(), a.Width()+a.Height()) })
	for _, b := range page.Rules[:min(len(page.Rules), maxRules)] {
		if b.Height() > b.Width() {
			r.uprights = append(r.uprights, upright{b.Centre().X, b.Top, b.Bottom})
		} else if l := (level{extent: extent{b.Left, b.Right}, y: b.Centre().Y}); !decorates(l, ranks) {
			r.levels = append(r.levels, l)
		}
	}
	for _, b := range page.Shades[:min(len(page.Shades), maxRules)] {
		across := extent{b.Left, b.Right}
		r.levels = append(r.levels, level{across, b.Top, true}, level{across, b.Bottom, true})
	}
	slices.SortStableFunc(r.levels, func(a, b level) int { return cmp.Compare(a.y, b.y) })
	slices.SortStableFunc(r.uprights, func(a, b upright) int { return cmp.Compare(a.x, b.x) })
	return &r
}

// decorates reports whether a line runs through or just under some text, and little further than that text.
func decorates(l level, ranks []rank) bool {
	const nearRanks, mostWords = 3, 100
	below := sort.Search(len(ranks), func(i int) bool { return ranks[i].base >= l.y })
	for _, r := range ranks[max(below-nearRanks, 0):min(below+nearRanks, len(ranks))] {
		var touched []*Glyph
		words := r.words[max(r.from(l.left)-1, 0):r.from(l.right)]
		for _, w := range words[:min(len(words), mostWords)] {
			for i := 0; i < len(w.glyphs) && w.rise == 0 && -0.25*w.size < w.base-l.y && w.base-l.y < 0.55*w.size; i++ {
				if x := w.glyphs[i].Centre().X; l.left < x && x < l.right {
					touched = append(touched, &w.glyphs[i])
				}
			}
		}
		if len(touched) == 0 {
			continue
		}
		first, last := touched[0], touched[len(touched)-1]
		overhang, strikes := max(first.Left-l.left, l.right-last.Right)/first.Size, first.Baseline.Y-l.y > 0.15*first.Size
		if strikes && overhang < 1.5 {
			for _, g := range touched {
				g.struck = true
			}
			return true
		}
		if overhang < 0.15 {
			return true
		}
	}
	return false
}

// between returns the levels from top to bottom.
func (r *ruling) between(top, bottom float64) []level {
	from := sort.Search(len(r.levels), func(i int) bool { return r.levels[i].y >= top })
	to := sort.Search(len(r.levels), func(i int) bool { return r.levels[i].y > bottom })
	return r.levels[from:max(from, to)]
}

// parts reports whether a level runs between two lines, somewhere in across.
func (r *ruling) parts(above, below *line, across extent) bool {
	return slices.ContainsFunc(r.between(above.middle(), below.middle()), func(l level) bool { return l.overlaps(across) })
}

// drawnBetween is parts for drawn lines alone, at one x.
func (r *ruling) drawnBetween(above, below *line, x float64) bool {
	return slices.ContainsFunc(r.between(above.middle(), below.middle()), func(l level) bool { return !l.soft && l.left <= x && x <= l.right })
}

// wallsAt returns the x of each upright that crosses y, in order.
func (r *ruling) wallsAt(y float64) []float64 {
	var walls []float64
	for _, u := range r.uprights {
		if u.top <= y && y <= u.bottom {
			walls = append(walls, u.x)
		}
	}
	return walls
}

// wallsAround returns the stretch between the walls on either side of x. It has no end on a side without one.
func wallsAround(walls []float64, x float64) extent {
	around, next := extent{math.Inf(-1), math.Inf(1)}, sort.SearchFloat64s(walls, x)
	if next > 0 {
		around.left = walls[next-1]
	}
	if next < len(walls) {
		around.right = walls[next]
	}
	return around
}
