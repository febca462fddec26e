package outline

import "image"

const (
	// tilesAlong is how many tiles lie along the sketch's long side.
	tilesAlong = 36
	// A tile is a blotch if it departs from the mean of two opposite neighbours by more than this, in brightness or hue.
	blotchLight, blotchHue = 7, 3
	// Of the backdrop's tiles, so many in a hundred may be blotches of light, as in a shadow, and of hue.
	mostLightBlotches, mostHueBlotches = 18, 1
)

// isPlain reports whether what lies around box changes as light does: slowly, and hardly in hue. Things that are out of
// focus have no edges either, but they fail this.
func (m *edgeMap) isPlain(box image.Rectangle, horizons []horizon) bool {
	side := max(m.long()/tilesAlong, 2)
	tile := func(p image.Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(image.Pt(side, side))} }
	var tiles, light, hue int
	for y := 0; y+side <= m.size.Y; y += side {
		for x := 0; x+side <= m.size.X; x += side {
			here, seen := image.Pt(x, y), false
			var bend colour
			for _, by := range []image.Point{{side, 0}, {0, side}} {
				before, after := tile(here.Sub(by)), tile(here.Add(by))
				if area := before.Union(after); area.In(m.bounds()) && !area.Overlaps(box.Inset(-span)) && !m.crosses(horizons, area) {
					a, b, c := m.mean(before), m.mean(tile(here)), m.mean(after)
					for i := range bend {
						bend[i] = max(bend[i], abs((a[i]+c[i])/2-b[i]))
					}
					seen = true
				}
			}
			if seen {
				tiles++
			}
			if bend[0] > blotchLight {
				light++
			}
			if max(bend[1], bend[2]) > blotchHue+bend[0]/3 { // A shadow on a coloured ground dims its hue too.
				hue++
			}
		}
	}
	return tiles > 0 && 100*light <= mostLightBlotches*tiles && 100*hue <= mostHueBlotches*tiles
}

func (m *edgeMap) crosses(horizons []horizon, area image.Rectangle) bool {
	for _, h := range horizons {
		left, right := m.heightOf(h, area.Min.X), m.heightOf(h, area.Max.X)
		if min(left, right)-horizonReach < area.Max.Y && max(left, right)+horizonReach >= area.Min.Y {
			return true
		}
	}
	return false
}
