package golden_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/testkit"
)

const width, height = 240, 300

// layer gives the colour at a point, from what lies beneath it.
type layer func(x, y int, under color.NRGBA) color.NRGBA

func grey(level int) color.NRGBA { return color.NRGBA{uint8(level), uint8(level), uint8(level), 255} }

func paint(ink color.NRGBA, covers func(x, y int) bool) layer {
	return func(x, y int, under color.NRGBA) color.NRGBA {
		if covers(x, y) {
			return ink
		}
		return under
	}
}

// shade darkens by as many levels as depth gives.
func shade(depth func(x, y int) int) layer {
	return func(x, y int, under color.NRGBA) color.NRGBA {
		by := depth(x, y)
		darker := func(level uint8) uint8 { return uint8(min(max(int(level)-by, 0), 255)) }
		return color.NRGBA{darker(under.R), darker(under.G), darker(under.B), under.A}
	}
}

func within(left, top, right, bottom int) func(x, y int) bool {
	return func(x, y int) bool { return image.Pt(x, y).In(image.Rect(left, top, right, bottom)) }
}

func grain(strength int) layer {
	return shade(func(x, y int) int { return rand.New(rand.NewPCG(uint64(x), uint64(y))).IntN(strength) })
}

var everywhere, body = within(0, 0, width, height), within(80, 50, 160, 230)

var grounds = map[string]layer{
	"white":       paint(grey(255), everywhere),
	"black":       paint(grey(0), everywhere),
	"blue":        paint(color.NRGBA{60, 110, 200, 255}, everywhere),
	"transparent": paint(color.NRGBA{}, everywhere),
	"fine grain":  grain(8),
	"rough grain": grain(90),
	"gradient":    shade(func(_, y int) int { return y / 6 }),
	"vignette":    shade(func(x, y int) int { return ((x-120)*(x-120) + (y-150)*(y-150)) / 900 }),
	"table":       paint(color.NRGBA{170, 130, 90, 255}, within(0, 200, width, height)),
	"ruled":       paint(grey(150), func(_, y int) bool { return y%30 == 15 }),
	"framed":      paint(grey(20), func(x, y int) bool { return !within(3, 3, width-3, height-3)(x, y) }),
}

var subjects = map[string][]layer{
	"nothing":    nil,
	"box":        {paint(grey(70), body)},
	"pale box":   {paint(grey(236), body)},
	"faint box":  {paint(grey(248), body)},
	"disc":       {paint(color.NRGBA{200, 40, 40, 255}, func(x, y int) bool { return (x-120)*(x-120)+(y-140)*(y-140) < 4900 })},
	"outline":    {paint(grey(70), func(x, y int) bool { return body(x, y) && !within(82, 52, 158, 228)(x, y) })},
	"leaning":    {paint(grey(70), func(x, y int) bool { return body(x-(y-140)/8, y+(x-120)/8) })},
	"cut off":    {paint(grey(70), within(80, 120, 160, height))},
	"tiny":       {paint(grey(70), within(118, 148, 123, 153))},
	"pair":       {paint(grey(70), within(30, 60, 100, 240)), paint(grey(70), within(140, 120, 210, 240))},
	"cable":      {paint(grey(70), body), paint(grey(70), within(160, 220, 225, 222))},
	"specks":     {paint(grey(70), body), paint(grey(70), func(x, y int) bool { return x%97 == 20 && y%89 == 20 })},
	"logo":       {paint(grey(70), body), paint(color.NRGBA{220, 30, 30, 255}, within(12, 12, 50, 26))},
	"caption":    {paint(grey(70), body), paint(grey(40), func(x, y int) bool { return within(50, 260, 190, 270)(x, y) && x%8 < 5 })},
	"reflection": {paint(grey(70), body), shade(func(x, y int) int { return only(within(80, 230, 160, 280)(x, y), 280-y) })},
	"shadow": {
		shade(func(x, y int) int { return max(0, 70-(x-135)*(x-135)/90-(y-230)*(y-230)/5) }), paint(grey(70), body),
	},
}

func only(applies bool, depth int) int {
	if applies {
		return depth
	}
	return 0
}

func TestMeasuring(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	got := outputs{}
	for groundName, ground := range grounds {
		empty := image.NewNRGBA(image.Rect(0, 0, width, height))
		draw.Draw(empty, empty.Rect, image.White, image.Point{}, draw.Src)
		empty = withLayers(empty, ground)
		for subjectName, subject := range subjects {
			picture := raster.Of(withLayers(empty, subject...))
			m, photo := silhouette.Measure(picture), silhouette.MeasurePhoto(picture)
			got[subjectName+" on "+groundName+", as the photo"] = fmt.Sprint(photo.BBox, photo.Reason, " ", fingerprint(t, photo))
			got[subjectName+" on "+groundName] = fmt.Sprint(m.BBox, m.Reason, " ", fingerprint(t, m))
		}
	}
	check(t, "measuring", version.Measuring, version.Released.Measuring, got)
}

func withLayers(under *image.NRGBA, layers ...layer) *image.NRGBA {
	picture := image.NewNRGBA(under.Rect)
	for y := range height {
		for x := range width {
			colour := under.NRGBAAt(x, y)
			for _, layer := range layers {
				colour = layer(x, y, colour)
			}
			picture.SetNRGBA(x, y, colour)
		}
	}
	return picture
}
