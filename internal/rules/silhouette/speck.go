package silhouette

import "image"

// A speck stands alone and is no wider than one speckShare-th of the picture's long side, or than leastSpeck. In an
// icon every pixel matters, so it is also no wider than one iconShare-th of the short side.
const (
	speckShare = 150
	leastSpeck = 3
	iconShare  = 16
)

// speckFinder tells specks from the subject, among the pixels above floor that count.
type speckFinder struct {
	contrast *contrastMap
	floor    uint8
	counts   func(image.Point) bool
	found    []image.Point
	// seen marks the pixels of found, in the square that a speck around the first of them can reach.
	seen []bool
}

// erase reports whether start is part of a speck. If so it clears the speck, which is then never examined again.
func (f *speckFinder) erase(start image.Point) bool {
	m := f.contrast
	long, short := max(m.bounds.Dx(), m.bounds.Dy()), min(m.bounds.Dx(), m.bounds.Dy())
	widest := min(max(long/speckShare, leastSpeck), short/iconShare)
	reach := around(start, widest)
	if f.seen == nil {
		f.seen = make([]bool, reach.Dx()*reach.Dy())
	}
	seen := func(p image.Point) *bool { return &f.seen[(p.Y-reach.Min.Y)*reach.Dx()+p.X-reach.Min.X] }

	f.found, *seen(start) = append(f.found[:0], start), true
	extent := around(start, 0)
	small := func() bool { return max(extent.Dx(), extent.Dy()) <= widest }
	for next := 0; next < len(f.found) && small(); next++ {
		near := around(f.found[next], 1).Intersect(m.bounds)
		for y := near.Min.Y; y < near.Max.Y; y++ {
			for x := near.Min.X; x < near.Max.X; x++ {
				if p := image.Pt(x, y); !*seen(p) && *m.at(p) > f.floor && f.counts(p) {
					f.found, *seen(p) = append(f.found, p), true
					extent = extent.Union(around(p, 0))
				}
			}
		}
	}
	for _, p := range f.found {
		*seen(p) = false
		if small() {
			*m.at(p) = 0
		}
	}
	return small()
}
