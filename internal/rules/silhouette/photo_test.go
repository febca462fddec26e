package silhouette_test

import (
	"flag"
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

var (
	shots = flag.Int("shots", 2, "photos of each kind of product before each backdrop")
	seed  = flag.Uint64("seed", 1, "the seed of those photos")
)

const tolerance = 0.04

func ratioError(m evidence.Measurement, truth image.Rectangle) float64 {
	return math.Abs(m.AspectHOverW*float64(truth.Dx())/float64(truth.Dy()) - 1)
}

// measureShots fails on any wrong ratio, and if less than the given share of the photos is measured.
func measureShots(t *testing.T, backdrops map[string]backdrop, least float64, next func(studio) product) {
	t.Helper()
	testkit.Slow(t)
	var right, wrong, all int
	for name, behind := range backdrops {
		for n := range *shots {
			s := studio{rand.New(rand.NewPCG(*seed<<32|uint64(n), uint64(crc32.ChecksumIEEE([]byte(t.Name()+name)))))}
			img, truth := s.shoot(t, []int{480, 800, 640}[n%3], next(s), behind)
			m := silhouette.MeasurePhoto(raster.Of(img))
			switch all++; {
			case m.Status != evidence.Measured:
			case assert.LessOrEqual(t, ratioError(m, truth), tolerance, "%s %d: %v for %v", name, n, m.BBox, truth):
				right++
			default:
				wrong++
			}
		}
	}
	t.Logf("of %d photos, %d right, %d wrong, %d unknown", all, right, wrong, all-right-wrong)
	assert.GreaterOrEqual(t, float64(right), least*float64(all))
}

func TestDrawnProductsInPhotos(t *testing.T) {
	t.Parallel()
	for name, least := range map[string]float64{"dark": 0.85, "coloured": 0.85, "grey": 0.5, "white": 0.5} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			measureShots(t, backdrops, least, func(s studio) product { return s.drawn(finishes[name](s)) })
		})
	}
}

func decoded(t *testing.T, path string) image.Image {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	img, _, err := image.Decode(file)
	require.NoError(t, err)
	return inRGB(img)
}

func TestCorpusCutOuts(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	var products []product
	for _, folder := range []string{"images", "more/images"} {
		paths, err := filepath.Glob(testkit.Corpus(t, folder, "photo-white-*"))
		require.NoError(t, err)
		for _, path := range paths {
			img := decoded(t, path)
			clean := silhouette.Measure(raster.Of(img))
			require.Equal(t, evidence.Measured, clean.Status, path)
			assert.Equal(t, clean, silhouette.MeasurePhoto(raster.Of(img)), "%s is measured as it was", path)
			box := clean.BBox
			products = append(products, product{clean.AspectHOverW, func(u, v float64) (light, bool) {
				c := lightAt(img, box.X+int(u*float64(box.Width)), box.Y+int(v*float64(box.Height)))
				return c, min(c[0], c[1], c[2]) < 240
			}})
		}
	}
	require.Len(t, products, 10)
	measureShots(t, backdrops, 0.85, func(s studio) product { return products[s.IntN(len(products))] })
}

// Each box was labelled by a model, from the picture at the size given. A photo without one is a scene, or leaves its
// product's outline in doubt.
func TestCorpusPhotos(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	for name, truth := range map[string]image.Rectangle{
		"images/photo-hairdryer.jpg":       image.Rect(117, 184, 620, 700), // 700 px, with its cord
		"images/photo-watch.jpg":           image.Rect(135, 129, 614, 590), // 700 px
		"images/photo-shop-3.jpg":          image.Rect(299, 300, 763, 619), // 1024 px
		"images/photo-shop-4.jpg":          image.Rect(187, 60, 887, 634),  // 1024 px
		"more/images/photo-mug.jpg":        image.Rect(78, 126, 578, 562),  // 700 px
		"more/images/photo-sunglasses.jpg": image.Rect(120, 145, 564, 472), // 700 px
		"images/photo-clic-1.png":          {}, "images/photo-kodak-23.png": {}, "images/photo-saw.jpg": {}, "images/photo-shop-1.jpg": {},
		"images/photo-shop-2.jpg": {}, "images/photo-shop-5.jpg": {}, "more/images/photo-clic-1.png": {}, "more/images/photo-gain-map.jpg": {},
		"more/images/photo-shop-1.jpg": {}, "more/images/photo-shop-2.jpg": {}, "more/images/photo-shop-3.jpg": {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := silhouette.MeasurePhoto(raster.Of(decoded(t, testkit.Corpus(t, name))))
			if truth.Empty() {
				assert.Equal(t, silhouette.Unknown(evidence.BusyBackground), m)
				return
			}
			t.Logf("%v, %.1f%% off", m.BBox, 100*ratioError(m, truth))
			assert.LessOrEqual(t, ratioError(m, truth), tolerance, "%+v", m)
		})
	}
}

func TestAProductInASceneIsNeverMeasuredWrongly(t *testing.T) {
	t.Parallel()
	scenes := map[string]backdrop{}
	for _, name := range []string{"images/photo-kodak-23.png", "images/photo-shop-5.jpg", "more/images/photo-shop-1.jpg", "images/orient-1.jpg"} {
		img := decoded(t, testkit.Corpus(t, name))
		scenes[name] = func(s studio, _ float64) func(x, y float64) light {
			// The closer the crop, the more the scene is out of focus.
			share, size := s.between(0.1, 1), img.Bounds().Size()
			left, top := s.between(0, 1-share), s.between(0, 1-share)
			return func(x, y float64) light {
				return lightAt(img, int((left+x*share)*float64(size.X)), int((top+y*share)*float64(size.Y)))
			}
		}
	}
	measureShots(t, scenes, 0, func(s studio) product { return s.drawn(s.tinted(130, 120)) })
}

func lightAt(img image.Image, x, y int) light {
	c := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
	return light{float64(c.R), float64(c.G), float64(c.B)}
}
