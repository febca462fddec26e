package silhouette_test

import (
	"image"
	"image/draw"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// lit returns a backdrop that darkens to the right, with the given things drawn on it in order.
func lit(things ...func(draw.Image)) *image.NRGBA {
	img := canvas(400, 400, grey(0))
	for x := range 400 {
		fill(img, image.Rect(x, 0, x+1, 400), grey(uint8(235-x/8)))
	}
	for _, thing := range things {
		thing(img)
	}
	return img
}

func block(left, top, right, bottom int, level uint8) func(draw.Image) {
	return func(img draw.Image) { fill(img, image.Rect(left, top, right, bottom), grey(level)) }
}

func TestWhatTheEdgesShow(t *testing.T) {
	t.Parallel()
	body, whole, unknown := block(150, 100, 250, 300, 40), evidence.Box{X: 150, Y: 100, Width: 100, Height: 200}, evidence.Box{}
	ruled := func(img draw.Image) {
		for y := 30; y < 400; y += 60 {
			block(0, y, 400, y+2, 120)(img)
		}
	}
	shaded := func(img draw.Image) {
		for y := range 200 {
			block(150, 100+y, 250, 101+y, uint8(190+y/5))(img)
		}
	}
	mirrored := func(img draw.Image) {
		for y := range 80 {
			block(150, 300+y, 250, 301+y, uint8(90+y*3/2))(img)
		}
	}
	// Below its cap, an egg's left flank has the backdrop's shade.
	fading := func(img draw.Image) {
		egg := canvas(400, 400, grey(0))
		oval(egg, image.Rect(60, 100, 340, 300), grey(255))
		for n := range 400 * 400 {
			switch x, y := n%400, n/400; {
			case egg.NRGBAAt(x, y).R == 0:
			case y < 130:
				img.Set(x, y, grey(30))
			default:
				img.Set(x, y, grey(uint8(235-x/8-max(x-110, 0)/3)))
			}
		}
	}
	for name, c := range map[string]struct {
		img  image.Image
		want evidence.Box
	}{
		"a product":                    {lit(body), whole},
		"on a table":                   {lit(block(0, 250, 400, 400, 130), body), whole},
		"on the table's very edge":     {lit(block(0, 300, 400, 400, 100), body), whole},
		"lower than the table's edge":  {lit(block(0, 60, 400, 400, 130), body), whole},
		"pale, with a dark face":       {lit(block(150, 100, 250, 300, 222), block(170, 130, 230, 180, 20)), whole},
		"pale, with a dark cap":        {lit(block(150, 100, 250, 300, 225), block(150, 100, 250, 140, 20)), whole},
		"grey, with a dark cap":        {lit(block(150, 100, 250, 300, 185), block(150, 100, 250, 140, 20)), whole},
		"of the backdrop's own shade":  {lit(shaded), whole},
		"twins":                        {lit(block(60, 100, 160, 300, 40), block(240, 100, 340, 300, 40)), unknown},
		"with dust":                    {lit(body, block(40, 40, 42, 42, 0), block(350, 330, 353, 332, 0)), whole},
		"with a cord":                  {lit(body, block(197, 300, 203, 400, 40)), evidence.Box{X: 150, Y: 100, Width: 100, Height: 300}},
		"nothing":                      {lit(), unknown},
		"two things":                   {lit(body, block(300, 220, 360, 300, 90)), unknown},
		"cut off below":                {lit(block(150, 100, 250, 400, 40)), unknown},
		"cut off at one side":          {lit(block(0, 100, 250, 300, 40), block(100, 150, 200, 250, 200)), unknown},
		"cut off at both":              {lit(block(0, 100, 400, 300, 40), block(100, 150, 200, 250, 200)), unknown},
		"before a wall's corner":       {lit(block(200, 0, 400, 400, 150), body), unknown},
		"on ruled paper":               {lit(ruled, body), unknown},
		"with one flank lost":          {lit(fading), unknown},
		"on a mirror":                  {lit(mirrored, body), unknown},
		"too small for a sure ratio":   {lit(block(190, 180, 210, 220, 40)), unknown},
		"with a faint patch beside it": {lit(block(250, 200, 300, 300, 191), body), unknown},
	} {
		assert.Equal(t, c.want, silhouette.MeasurePhoto(raster.Of(c.img)).BBox, name)
	}
}

func TestOnlyThePhotosShadowIsLeftOut(t *testing.T) {
	t.Parallel()
	img := canvas(400, 400, grey(255))
	for i := range 50 {
		fill(img, image.Rect(150, 200, 330, 350).Inset(i), grey(uint8(255-i)))
	}
	fill(img, image.Rect(150, 100, 250, 300), grey(40))
	assert.Greater(t, silhouette.Measure(raster.Of(img)).BBox.Width, 160)
	assert.Equal(t, evidence.Box{X: 150, Y: 100, Width: 100, Height: 200}, silhouette.MeasurePhotoPNG(encode(t, img)).BBox)
}

func TestAnyPictureGivesABoxWithinItOrNone(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	for range 60 {
		img := canvas(90+random.IntN(90), 90+random.IntN(90), grey(uint8(random.Uint32())))
		for range random.IntN(5) {
			at := func() int { return random.IntN(220) - 20 }
			oval(img, image.Rect(at(), at(), at(), at()), grey(uint8(random.Uint32())))
			block(at(), at(), at(), at(), uint8(random.Uint32()))(img)
		}
		m := silhouette.MeasurePhoto(raster.Of(img))
		assert.True(t, m.Status == evidence.Unmeasured || m.BBox.In(m.Image), "%+v", m)
	}
}

// It is not parallel, so that the allocations are its own.
func TestALargePhotoTakesLittleMemory(t *testing.T) {
	testkit.Slow(t)
	small, row := lit(block(150, 100, 250, 300, 40)), make([]byte, 4000*raster.RGB)
	large := raster.Rows{Width: 4000, Height: 3600, Channels: raster.RGB, Row: func(y int) []byte {
		for i := range row {
			row[i] = small.Pix[small.PixOffset(i/raster.RGB/10, y/10)]
		}
		return row
	}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	m := silhouette.MeasurePhoto(large)
	runtime.ReadMemStats(&after)
	assert.InDelta(t, 2, m.AspectHOverW, 0.02)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(12<<20))
}

func BenchmarkMeasurePhoto(b *testing.B) {
	s := studio{rand.New(rand.NewPCG(1, 2))}
	img, _ := s.shoot(b, 1440, s.drawn(light{40, 40, 40}), backdrops["table"])
	photo := canvas(img.Bounds().Dx(), img.Bounds().Dy(), grey(0))
	draw.Draw(photo, photo.Rect, img, image.Point{}, draw.Src)
	b.ReportAllocs()
	for b.Loop() {
		silhouette.MeasurePhoto(raster.Of(photo))
	}
}
