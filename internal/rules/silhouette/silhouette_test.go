package silhouette_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

func grey(level uint8) color.NRGBA { return color.NRGBA{level, level, level, 255} }

func canvas(width, height int, ground color.Color) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	fill(img, img.Rect, ground)
	return img
}

func fill(img draw.Image, area image.Rectangle, c color.Color) {
	draw.Draw(img, area, image.NewUniform(c), image.Point{}, draw.Src)
}

// oval fills the ellipse that touches all four sides of area.
func oval(img draw.Image, area image.Rectangle, c color.Color) {
	w, h := area.Dx(), area.Dy()
	for y := range h {
		for x := range w {
			if dx, dy := (2*x+1-w)*h, (2*y+1-h)*w; dx*dx+dy*dy <= w*w*h*h {
				img.Set(area.Min.X+x, area.Min.Y+y, c)
			}
		}
	}
}

func encode(tb testing.TB, img image.Image) []byte {
	tb.Helper()
	var file bytes.Buffer
	require.NoError(tb, png.Encode(&file, img))
	return file.Bytes()
}

func boxOf(tb testing.TB, img image.Image) image.Rectangle {
	tb.Helper()
	m := silhouette.Measure(raster.Of(img))
	require.Equal(tb, evidence.Measured, m.Status, m.Reason)
	assert.Equal(tb, m, silhouette.MeasurePhoto(raster.Of(img)), "a clean picture is the same as the user's photo")
	return image.Rect(m.BBox.X, m.BBox.Y, m.BBox.X+m.BBox.Width, m.BBox.Y+m.BBox.Height)
}

func TestMeasurementDocument(t *testing.T) {
	t.Parallel()
	want := evidence.Measurement{
		Status: "measured", Method: "silhouette-v1", Image: evidence.Size{Width: 400, Height: 600},
		BBox: evidence.Box{X: 62, Y: 49, Width: 276, Height: 502}, AspectHOverW: 1.8188,
	}
	for ground, background := range map[color.NRGBA]evidence.Background{
		grey(255):         {Mode: "color", RGB: &[3]int{255, 255, 255}},
		{9, 120, 60, 255}: {Mode: "color", RGB: &[3]int{9, 120, 60}},
		{}:                {Mode: "transparent"},
	} {
		img := canvas(400, 600, ground)
		oval(img, image.Rect(62, 49, 338, 551), grey(0))
		want.Background = background
		assert.Equal(t, want, silhouette.MeasurePNG(encode(t, img)))
	}
}

func TestCleanPicturesAreExact(t *testing.T) {
	t.Parallel()
	body := image.Rect(101, 83, 263, 340)
	type part struct {
		area  image.Rectangle
		level uint8
	}
	for name, c := range map[string]struct {
		parts []part
		want  image.Rectangle
	}{
		"nearly white on white": {[]part{{body, 251}}, body},
		"faint rim on dark":     {[]part{{body, 246}, {body.Inset(3), 0}}, body},
		"hair-thin aerial":      {[]part{{body, 30}, {image.Rect(150, 20, 151, 83), 30}}, image.Rect(101, 20, 263, 340)},
		"two pieces":            {[]part{{body, 30}, {image.Rect(300, 350, 320, 370), 90}}, image.Rect(101, 83, 320, 370)},
		"touching the frame":    {[]part{{image.Rect(101, 83, 263, 400), 30}}, image.Rect(101, 83, 263, 400)},
		"specks": {[]part{
			{body, 30}, {image.Rect(5, 5, 6, 6), 0}, {image.Rect(380, 200, 383, 203), 0}, {image.Rect(0, 390, 2, 392), 0},
		}, body},
		"just over a speck": {[]part{{body, 30}, {image.Rect(380, 200, 384, 203), 0}}, image.Rect(101, 83, 384, 340)},
	} {
		img := canvas(400, 400, grey(255))
		for _, p := range c.parts {
			fill(img, p.area, grey(p.level))
		}
		assert.Equal(t, c.want, boxOf(t, img), name)
	}
}

func TestBoxSurvivesJPEG(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	grounds := []color.NRGBA{grey(255), grey(255), grey(240), grey(128), grey(0), {200, 225, 250, 255}}
	for n := range 240 {
		ground, quality := grounds[n%len(grounds)], 50+random.IntN(46)
		ink := ground
		for luma := func(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }; abs(luma(ink)-luma(ground)) < 25; {
			ink = color.NRGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255}
		}
		want := image.Rect(20+random.IntN(40), 20+random.IntN(40), 120+random.IntN(60), 120+random.IntN(60))
		img := canvas(200, 200, ground)
		[]func(draw.Image, image.Rectangle, color.Color){fill, oval}[random.IntN(2)](img, want, ink)

		got := boxOf(t, compressed(t, img, quality))
		assert.LessOrEqual(t, furthest(want, got), 2, "%v on %v at quality %d: %v for %v", ink, ground, quality, got, want)
	}
}

func TestPaleCaseAroundADarkFaceSurvivesJPEG(t *testing.T) {
	t.Parallel()
	want := image.Rect(43, 37, 165, 171)
	img := canvas(200, 200, grey(255))
	fill(img, want, grey(215))
	fill(img, want.Inset(7), grey(10))
	assert.LessOrEqual(t, furthest(want, boxOf(t, compressed(t, img, 85))), 2)
}

func TestGrainIsNotTheSubject(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	img := canvas(200, 200, grey(0))
	for i := range 200 * 200 {
		img.Set(i%200, i/200, grey(uint8(230+random.IntN(17))))
	}
	assert.Equal(t, silhouette.Unknown(evidence.NoSubject), silhouette.Measure(raster.Of(img)))
	want := image.Rect(50, 40, 120, 170)
	fill(img, want, grey(60))
	assert.Equal(t, want, boxOf(t, img))
}

func TestBorderMustBeMostlyPlain(t *testing.T) {
	t.Parallel()
	// The border of 101 by 101 pixels has 400 of them.
	for covered, want := range map[int]evidence.MeasurementReason{80: "", 81: evidence.BusyBackground} {
		img := canvas(101, 101, grey(255))
		fill(img, image.Rect(10, 50, 10+covered, 101), grey(0))
		assert.Equal(t, want, silhouette.Measure(raster.Of(img)).Reason)
	}
	gradient := canvas(200, 200, grey(0))
	for y := range 200 {
		fill(gradient, image.Rect(0, y, 200, y+1), grey(uint8(255-y/4)))
	}
	assert.Equal(t, evidence.BusyBackground, silhouette.Measure(raster.Of(gradient)).Reason)
}

func TestAGlowThatReachesTheFrameIsBackground(t *testing.T) {
	t.Parallel()
	img := canvas(300, 300, grey(0))
	fill(img, image.Rect(100, 200, 200, 300), grey(20))
	fill(img, image.Rect(100, 100, 200, 200), grey(200))
	assert.Equal(t, evidence.BusyBackground, silhouette.Measure(raster.Of(img)).Reason)

	// The smoothed rim of a subject that touches the frame is no glow.
	fill(img, image.Rect(100, 100, 200, 299), grey(200))
	assert.Equal(t, image.Rect(100, 100, 200, 300), boxOf(t, img))
}

func TestRuledPaperIsBusy(t *testing.T) {
	t.Parallel()
	paper := func(rules int, first image.Rectangle, step image.Point) image.Image {
		img := canvas(400, 400, grey(255))
		for i := range rules {
			fill(img, first.Add(step.Mul(i)), grey(150))
		}
		fill(img, image.Rect(150, 20, 250, 380), grey(0))
		return img
	}
	line, down := image.Rect(0, 40, 400, 42), image.Pt(0, 70)
	for name, img := range map[string]image.Image{
		"lines":      paper(5, line, down),
		"columns":    paper(5, image.Rect(40, 0, 42, 400), image.Pt(70, 0)),
		"compressed": compressed(t, paper(12, line, image.Pt(0, 30)), 70),
	} {
		assert.Equal(t, evidence.BusyBackground, silhouette.Measure(raster.Of(img)).Reason, name)
	}
	// A subject that is cropped tightly may touch the frame in several places.
	for name, img := range map[string]image.Image{
		"few":      paper(4, line, down),
		"thick":    paper(5, image.Rect(0, 40, 400, 52), down),
		"together": paper(5, line, image.Pt(0, 20)),
	} {
		assert.Equal(t, image.Rect(0, 20, 400, 380), boxOf(t, img), name)
	}
	assert.Equal(t, image.Rect(0, 20, 390, 380), boxOf(t, paper(5, image.Rect(0, 40, 390, 42), down)))
}

func TestBlankPicturesHaveNoSubject(t *testing.T) {
	t.Parallel()
	speckled := canvas(300, 300, grey(255))
	speckled.Set(40, 40, grey(0))
	for _, img := range []image.Image{canvas(1, 1, grey(9)), canvas(1, 50, grey(9)), canvas(90, 70, color.NRGBA{}), speckled} {
		assert.Equal(t, silhouette.Unknown(evidence.NoSubject), silhouette.MeasurePNG(encode(t, img)))
	}
}

func compressed(tb testing.TB, img image.Image, quality int) image.Image {
	tb.Helper()
	var file bytes.Buffer
	require.NoError(tb, jpeg.Encode(&file, img, &jpeg.Options{Quality: quality}))
	decoded, err := jpeg.Decode(&file)
	require.NoError(tb, err)
	return inRGB(decoded)
}

// inRGB converts a JPEG's colours once, where measuring it would do so on each of its passes.
func inRGB(img image.Image) image.Image {
	if _, planar := img.(*image.YCbCr); !planar {
		return img
	}
	rgb := image.NewRGBA(img.Bounds())
	draw.Draw(rgb, rgb.Rect, img, image.Point{}, draw.Src)
	return rgb
}

func abs(n int) int { return max(n, -n) }

func furthest(a, b image.Rectangle) int {
	return max(abs(a.Min.X-b.Min.X), abs(a.Min.Y-b.Min.Y), abs(a.Max.X-b.Max.X), abs(a.Max.Y-b.Max.Y))
}

func BenchmarkMeasure(b *testing.B) {
	img := canvas(1024, 1024, grey(255))
	oval(img, image.Rect(200, 100, 800, 900), grey(40))
	var rgb []byte
	for pixel := range slices.Chunk(img.Pix, raster.RGBA) {
		rgb = append(rgb, pixel[:raster.RGB]...)
	}
	for name, picture := range map[string]raster.Rows{"RGBA": raster.Of(img), "RGB": raster.Packed(rgb, 1024, 1024, raster.RGB)} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				silhouette.Measure(picture)
			}
		})
	}
}
