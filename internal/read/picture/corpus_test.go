//go:build !race

package picture

import (
	"image"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/picture/pixels"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

func corpusImage(tb testing.TB, name string) []byte { return testkit.CorpusFile(tb, "images", name) }

// corpusConversions holds a func() Picture for each file, since several tests look at the same ones.
var corpusConversions sync.Map

func corpusConversion(tb testing.TB, name string) Picture {
	tb.Helper()
	data := corpusImage(tb, name)
	once, _ := corpusConversions.LoadOrStore(name, sync.OnceValue(func() Picture { return converted(tb, "", data) }))
	return once.(func() Picture)()
}

func corpusPicture(tb testing.TB, name string) image.Image {
	tb.Helper()
	return decoded(tb, corpusConversion(tb, name).Bytes)
}

func TestEveryCorpusImageConverts(t *testing.T) {
	t.Parallel()
	var manifest []struct {
		File     string `json:"file"`
		Format   string `json:"format"`
		Width    int    `json:"width"`
		Height   int    `json:"height"`
		HasAlpha bool   `json:"has_alpha"`
	}
	require.NoError(t, json.Unmarshal(corpusImage(t, "manifest.json"), &manifest))
	require.GreaterOrEqual(t, len(manifest), 16+68)
	for _, entry := range manifest {
		t.Run(entry.File, func(t *testing.T) {
			t.Parallel()
			picture, size := corpusConversion(t, entry.File), image.Pt(entry.Width, entry.Height)
			assert.Contains(t, picture.SourceMediaType, entry.Format)
			if min(size.X, size.Y) < MinShortSide {
				require.Equal(t, evidence.ReasonTooSmall, picture.Reason)
				var err error
				picture.Bytes, err = Photo(t.Context(), corpusImage(t, entry.File))
				require.NoError(t, err)
			} else {
				require.Empty(t, picture.Reason)
			}
			img := decoded(t, picture.Bytes)
			assert.Equal(t, pixels.Fit(size, MaxLongSide), img.Bounds().Size())
			assert.Equal(t, entry.HasAlpha, !img.(interface{ Opaque() bool }).Opaque())
			if picture.Measurement != nil {
				assert.NotEqual(t, evidence.NoSubject, picture.Measurement.Reason, "it is blank")
			}
			if strings.HasPrefix(entry.File, "photo-white-") {
				assert.Equal(t, &[3]int{255, 255, 255}, picture.Measurement.Background.RGB)
				assertBoxHugsTheDarkPixels(t, img, picture.Measurement.BBox)
			}
		})
	}
}

// assertBoxHugsTheDarkPixels allows the box a little room for a pale rim or a shadow.
func assertBoxHugsTheDarkPixels(t *testing.T, img image.Image, box evidence.Box) {
	t.Helper()
	var dark image.Rectangle
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if slices.Max(colourAt(img, x, y)[:3]) < 200 {
				dark = dark.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	assert.InDeltaSlice(t, []int{dark.Min.X, dark.Min.Y, dark.Max.X, dark.Max.Y}, []int{box.X, box.Y, box.X + box.Width, box.Y + box.Height}, 5)
}

func TestCorpusScenesAreBusy(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"photo-kodak-23.png", "photo-clic-1.png", "photo-saw.jpg", "photo-shop-1.jpg", "photo-shop-2.jpg", "photo-shop-5.jpg", "orient-1.jpg",
		"heic-phone-grid.heic",
	} {
		assert.Equal(t, evidence.BusyBackground, corpusConversion(t, name).Measurement.Reason, name)
	}
}

func meanColour(img image.Image, area image.Rectangle) []float64 {
	mean := make([]float64, 3)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			for c, level := range colourAt(img, x, y)[:3] {
				mean[c] += float64(level) / float64(area.Dx()*area.Dy())
			}
		}
	}
	return mean
}

// The expected colours are what libvips, or libheif for HEIC, gives for the top left 200 pixels of the saved picture.
func TestCorpusColoursAndOrientation(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]float64{
		"webp-lossy.webp":      {45, 142, 207},
		"webp-anim.webp":       {111, 132, 90},
		"jpeg-ycck-icc.jpg":    {114, 117, 105},
		"jpeg-411.jpg":         {131, 135, 80},
		"avif-rot90.avif":      {193, 204, 185},
		"avif-8bit-420.avif":   {35, 43, 42},
		"orient-5.jpg":         {154, 187, 231},
		"orient-7.jpg":         {154, 187, 231},
		"tiff-rgb.tiff":        {116, 128, 102},
		"heic-example.heic":    {123, 139, 164},
		"heic-phone-grid.heic": {164, 159, 150},
	} {
		assert.InDeltaSlice(t, want, meanColour(corpusPicture(t, name), image.Rect(0, 0, 200, 200)), 2.5, name)
	}
}

func TestCMYKWithoutAProfileLooksAsPrinted(t *testing.T) {
	t.Parallel()
	// libvips assumes a press profile too.
	assert.InDeltaSlice(t, []float64{196, 38, 33}, meanColour(corpusPicture(t, "jpeg-ycck.jpg"), image.Rect(0, 0, 200, 200)), 8)
}

func TestDamagedCorpusImagesAreRefused(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"avif-grid.avif", "heic-phone-grid.heic", "webp-lossy.webp", "webp-lossless.webp", "bmp-24bit.bmp", "tiff-rgb.tiff",
		"ico-png-256.ico", "svg-drawing.svg", "jpeg-progressive.jpg",
	} {
		data := corpusImage(t, name)
		assert.Equal(t, evidence.ReasonConvertFailed, converted(t, "", data[:len(data)*2/3]).Reason, name)
	}
	// With its index whole and its tiles ruined, the AVIF library reports success.
	for _, name := range []string{"avif-grid.avif", "avif-8bit-alpha.avif"} {
		ruined := corpusImage(t, name)
		clear(ruined[len(ruined)/4:])
		assert.Equal(t, evidence.ReasonConvertFailed, converted(t, "", ruined).Reason, name)
	}
}

func TestAPhonesHEICBecomesAnUprightPhoto(t *testing.T) {
	t.Parallel()
	png, err := Photo(t.Context(), corpusImage(t, "heic-phone-grid.heic"))
	require.NoError(t, err)
	assert.LessOrEqual(t, len(png), document.MaxUserImageBytes)
	size := decoded(t, png).Bounds().Size()
	assert.InDelta(t, 0.75, float64(size.X)/float64(size.Y), 0.001)
	assert.Greater(t, size.Y, 3000)
}

func BenchmarkConvert(b *testing.B) {
	for _, name := range []string{
		"photo-shop-2.jpg", "photo-saw.jpg", "photo-white-backpack.jpg", "webp-lossy.webp", "photo-clic-1.png", "photo-kodak-23.png",
	} {
		b.Run(name, func(b *testing.B) {
			c, data := converter(b, ""), corpusImage(b, name)
			b.ReportAllocs()
			for b.Loop() {
				picture, err := c.Convert(b.Context(), data)
				require.NoError(b, err)
				b.ReportMetric(float64(len(picture.Bytes)), "stored-B")
			}
		})
	}
}
