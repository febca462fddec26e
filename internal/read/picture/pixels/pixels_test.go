package pixels

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/silhouette/raster"
)

func scramble(planes ...[]byte) {
	random := rand.NewChaCha8([32]byte{})
	for _, pix := range planes {
		_, _ = random.Read(pix)
	}
}

// average is the reference resize: the mean of the area that one output pixel covers.
func average(level func(x, y int) uint8, from, to image.Point, x, y int) (mean float64) {
	share := func(sample, out, from, to int) float64 {
		scale := float64(from) / float64(to)
		return max(min(float64(sample+1), float64(out+1)*scale)-max(float64(sample), float64(out)*scale), 0) / scale
	}
	for sy := y * from.Y / to.Y; sy < min((y+1)*from.Y/to.Y+1, from.Y); sy++ {
		for sx := x * from.X / to.X; sx < min((x+1)*from.X/to.X+1, from.X); sx++ {
			mean += float64(level(sx, sy)) * share(sx, x, from.X, to.X) * share(sy, y, from.Y, to.Y)
		}
	}
	return mean
}

func TestResizingIsAnAreaAverage(t *testing.T) {
	t.Parallel()
	random, canvas := rand.New(rand.NewPCG(5, 6)), new(Canvas)
	for range 150 {
		from := image.Pt(1+random.IntN(90), 1+random.IntN(90))
		gray := image.NewGray(image.Rectangle{Max: from})
		scramble(gray.Pix)
		rgba := image.NewRGBA(gray.Rect)
		for i, level := range gray.Pix {
			copy(rgba.Pix[4*i:], []byte{255 - level, level, 7, 255})
		}
		side := 1 + random.IntN(60)
		for _, img := range []image.Image{gray, rgba} {
			got, to := canvas.Draw(Source{Image: img}, side), Fit(from, side)
			require.Equal(t, to, image.Pt(got.Width, got.Height))
			worst := 0.0
			for y := range to.Y {
				for x := range to.X {
					want := average(func(x, y int) uint8 { return gray.GrayAt(x, y).Y }, from, to, x, y)
					worst = max(worst, math.Abs(want-float64(got.Row(y)[3*x+1])))
				}
			}
			require.LessOrEqual(t, worst, 2.5, "%T from %v to %v", img, from, to)
		}
	}
}

func TestColoursAreTheStandardLibrarys(t *testing.T) {
	t.Parallel()
	img := image.NewYCbCr(image.Rect(0, 0, 100, 50), image.YCbCrSubsampleRatio444)
	scramble(img.Y, img.Cb, img.Cr)
	got, want := new(Canvas).Draw(Source{Image: img}, 100), raster.Of(img)
	for y := range got.Height {
		row := want.Row(y)
		for x := range got.Width {
			require.InDeltaSlice(t, row[4*x:][:3], got.Row(y)[3*x:][:3], 1)
		}
	}
}

func TestChromaStaysInPlaceAtEverySubsampling(t *testing.T) {
	t.Parallel()
	for ratio := range chromaSteps {
		img := image.NewYCbCr(image.Rect(0, 0, 67, 45), ratio)
		for y := range 45 {
			for x := range 67 {
				img.Y[img.YOffset(x, y)], img.Cb[img.COffset(x, y)], img.Cr[img.COffset(x, y)] = 128, uint8(100+x/4*4), uint8(100+y/2*2)
			}
		}
		for _, side := range []int{67, 50, 11} {
			got := new(Canvas).Draw(Source{Image: img}, side)
			for _, p := range []image.Point{{0, 0}, {got.Width / 2, got.Height / 3}, {got.Width - 1, got.Height - 1}} {
				want := img.YCbCrAt((2*p.X+1)*67/(2*got.Width), (2*p.Y+1)*45/(2*got.Height))
				r, g, b := color.YCbCrToRGB(want.Y, want.Cb, want.Cr)
				assert.InDeltaSlice(t, []byte{r, g, b}, got.Row(p.Y)[3*p.X:][:3], 4, "%v at %d, %v", ratio, side, p)
			}
		}
	}
}

func TestColourPlanesAreResizedAsGreyIs(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		img := image.NewYCbCr(image.Rect(0, 0, 1+random.IntN(90), 1+random.IntN(90)), image.YCbCrSubsampleRatio444)
		scramble(img.Cb, img.Cr)
		from := img.Rect.Size()
		to := Fit(from, 1+random.IntN(90))
		both, blue, red := resizeChroma(img, to), resizeLuma(img.Cb, img.CStride, from, to), resizeLuma(img.Cr, img.CStride, from, to)
		var got, want []byte
		for y := range to.Y {
			pairs, blues, reds := both(y), blue(y), red(y)
			for x := range to.X {
				got, want = append(got, pairs[x].mean(1), pairs[x].mean(3)), append(want, blues[x].mean(3), reds[x].mean(3))
			}
		}
		require.Equal(t, want, got, "from %v to %v", from, to)
	}
}

func TestStudioRangeReachesBlackAndWhite(t *testing.T) {
	t.Parallel()
	img := image.NewYCbCr(image.Rect(0, 0, 2, 1), image.YCbCrSubsampleRatio420)
	img.Y[0], img.Y[1], img.Cb[0], img.Cr[0] = 16, 235, 128, 128
	assert.Equal(t, []byte{0, 0, 0, 255, 255, 255}, new(Canvas).Draw(Source{Image: img, StudioRange: true}, 2).Row(0))
}

func TestHiddenColoursDoNotBleed(t *testing.T) {
	t.Parallel()
	img := &image.NRGBA{Pix: []byte{255, 0, 0, 255, 0, 255, 0, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	assert.Equal(t, []byte{255, 0, 0, 128}, new(Canvas).Draw(Source{Image: img}, 1).Row(0))
}

func TestFourLeftTurns(t *testing.T) {
	t.Parallel()
	var o Orientation
	for _, exif := range []uint32{8, 3, 6, 1} {
		o = o.TurnedLeft()
		assert.Equal(t, FromEXIF(exif), o)
	}
}

func TestWideColoursAreBroughtToSRGB(t *testing.T) {
	t.Parallel()
	// The red of sRGB, and white, as Display P3 writes them.
	img := &image.NRGBA{Pix: []byte{234, 51, 35, 255, 255, 255, 255, 255}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	assert.InDeltaSlice(t, []byte{255, 0, 0, 255, 255, 255}, new(Canvas).Draw(Source{Image: img, Space: PrimariesSpace(12)}, 2).Row(0), 2)
	assert.Nil(t, PrimariesSpace(1))
	assert.Nil(t, ProfileSpace([]byte("no profile"), img))
}

func BenchmarkDraw(b *testing.B) {
	img, canvas := image.NewYCbCr(image.Rect(0, 0, 1600, 1200), image.YCbCrSubsampleRatio420), new(Canvas)
	scramble(img.Y, img.Cb, img.Cr)
	b.ReportAllocs()
	for b.Loop() {
		canvas.Draw(Source{Image: img}, 1024)
	}
}
