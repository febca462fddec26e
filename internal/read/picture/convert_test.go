package picture

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/bmp"

	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/tasks/evidence"
)

func TestBadSettingsAreRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	notExecutable := filepath.Join(dir, "notes.txt")
	require.NoError(t, os.WriteFile(notExecutable, nil, 0o600))
	for _, setting := range []string{"None", "sh", "./convert", dir, notExecutable, filepath.Join(dir, "missing")} {
		_, err := New(setting)
		assert.ErrorContains(t, err, `must be unset, "none" or the absolute path of a program`, setting)
	}
}

func TestReasons(t *testing.T) {
	t.Parallel()
	png, jpeg := asPNG(t, product(200, 200)), asJPEG(t, noise(200, 200))
	for name, c := range map[string]struct {
		data []byte
		want evidence.Reason
	}{
		"empty":                   {nil, evidence.ReasonNotImage},
		"a page with a drawing":   {[]byte(`<!doctype html><html><svg width="300" height="300"/></html>`), evidence.ReasonNotImage},
		"text that starts as BMP": {[]byte("BMW makes cars and motorcycles"), evidence.ReasonNotImage},
		"a video":                 {[]byte("\x00\x00\x00\x10ftypisom\x00\x00\x00\x00"), evidence.ReasonNotImage},
		"just large enough":       {png, ""},
		"too narrow":              {asPNG(t, product(199, 400)), evidence.ReasonTooSmall},
		"too low":                 {asJPEG(t, product(400, 199)), evidence.ReasonTooSmall},
		"a cut PNG":               {png[:len(png)-30], evidence.ReasonConvertFailed},
		"a cut JPEG":              {jpeg[:len(jpeg)/2], evidence.ReasonConvertFailed},
		"a JPEG without its end":  {jpeg[:len(jpeg)-2], ""},
		"only a signature":        {png[:8], evidence.ReasonConvertFailed},
		"a huge declared size":    {declaring(png, 100_000, 100_000), evidence.ReasonConvertFailed},
	} {
		for _, setting := range []string{"", "none"} {
			assert.Equal(t, c.want, converted(t, setting, c.data).Reason, "%s with %q", name, setting)
		}
	}
}

func TestPixelLimit(t *testing.T) {
	t.Parallel()
	png := asPNG(t, product(8, 8))
	_, err := open(codec.PNG, declaring(png, 8000, 8000))
	require.NoError(t, err)
	_, err = open(codec.PNG, declaring(png, 8000, 8001))
	require.EqualError(t, err, "it has 8000 x 8001 pixels, and the limit is 64 million")
}

func TestOnlyAPNGWithinTheLimitsIsKept(t *testing.T) {
	t.Parallel()
	png := asPNG(t, product(300, 200))
	for name, c := range map[string]struct {
		data []byte
		kept bool
		size image.Point
	}{
		"longest side":    {asPNG(t, product(1024, 200)), true, image.Pt(1024, 200)},
		"one pixel more":  {asPNG(t, product(1025, 200)), false, image.Pt(1024, 200)},
		"largest file":    {paddedTo(png, MaxBytes), true, image.Pt(300, 200)},
		"one byte more":   {paddedTo(png, MaxBytes+1), false, image.Pt(300, 200)},
		"stored sideways": {withChunk(png, "eXIf", exif(6)), false, image.Pt(200, 300)},
		"animated":        {withChunk(png, "acTL", make([]byte, 8)), false, image.Pt(300, 200)},
	} {
		picture := converted(t, "", c.data)
		assert.Equal(t, c.kept, bytes.Equal(c.data, picture.Bytes), name)
		assert.Equal(t, c.size, decoded(t, picture.Bytes).Bounds().Size(), name)
	}
}

func TestNoiseIsShrunkUntilItFits(t *testing.T) {
	t.Parallel()
	size := decoded(t, converted(t, "", asPNG(t, noise(1000, 800))).Bytes).Bounds().Size()
	assert.InDelta(t, 1.25, float64(size.X)/float64(size.Y), 0.01)
	assert.InDelta(t, 820, size.X, 100)
}

func TestAPhotographIsNotShrunkForWantOfEffort(t *testing.T) {
	t.Parallel()
	// Only a search for repeats finds that every block of it is the same.
	tile, tiled := noise(16, 16), image.NewNRGBA(image.Rect(0, 0, 256, 256))
	for n := range 256 {
		draw.Draw(tiled, tile.Rect.Add(image.Pt(n%16, n/16).Mul(16)), tile, image.Point{}, draw.Src)
	}
	file, err := open(codec.JPEG, asJPEG(t, tiled))
	require.NoError(t, err)
	done, err := task{LongSide: MaxLongSide, MaxBytes: 50_000}.perform(t.Context(), file)
	require.NoError(t, err)
	assert.Equal(t, tiled.Rect, decoded(t, done.PNG).Bounds())
}

func TestEveryOrientationComesOutUpright(t *testing.T) {
	t.Parallel()
	jpeg := asJPEG(t, product(400, 240))
	for orientation, box := range map[byte]image.Point{
		1: {100, 60}, 2: {300, 60}, 3: {300, 180}, 4: {100, 180}, 5: {60, 100}, 6: {180, 100}, 7: {180, 300}, 8: {60, 300}, 9: {100, 60},
	} {
		img := decoded(t, converted(t, "", withSegment(jpeg, 0xe1, append([]byte("Exif\x00\x00"), exif(orientation)...))).Bytes)
		assert.InDeltaSlice(t, []uint8{200, 30, 30, 255}, colourAt(img, box.X, box.Y), 3, "orientation %d", orientation)
	}
}

func TestAGIFsFirstFrameSitsOnItsCanvas(t *testing.T) {
	t.Parallel()
	frame := func(area image.Rectangle, c color.Color) *image.Paletted {
		return image.NewPaletted(area, color.Palette{c})
	}
	var file bytes.Buffer
	require.NoError(t, gif.EncodeAll(&file, &gif.GIF{
		Image: []*image.Paletted{frame(image.Rect(40, 30, 140, 230), red), frame(image.Rect(0, 0, 300, 260), color.Black)},
		Delay: []int{1, 1}, Config: image.Config{Width: 300, Height: 260},
	}))
	picture := converted(t, "", file.Bytes())
	assert.Equal(t, "image/gif", picture.SourceMediaType)
	assert.Equal(t, evidence.Box{X: 40, Y: 30, Width: 100, Height: 200}, picture.Measurement.BBox)
	assert.Equal(t, evidence.BackgroundTransparent, picture.Measurement.Background.Mode)
	assert.Equal(t, evidence.ReasonNeedsConverter, converted(t, "none", file.Bytes()).Reason)
}

func TestABMPWithUnusedAlphaIsNotBlank(t *testing.T) {
	t.Parallel()
	img := product(200, 200)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 0
	}
	var file bytes.Buffer
	require.NoError(t, bmp.Encode(&file, img))
	assert.Equal(t, []uint8{200, 30, 30, 255}, colourAt(decoded(t, converted(t, "", file.Bytes()).Bytes), 50, 50))
}

func TestAProfileThatDeclaresAHugeTableStaysOutOfThisProcess(t *testing.T) {
	t.Parallel()
	profile := append(append([]byte("ICC_PROFILE\x00\x01\x01"), make([]byte, 128)...), 0xff, 0xff, 0xff, 0xff)
	jpeg := asJPEG(t, product(200, 200))
	for data, bounded := range map[*[]byte]bool{&jpeg: true, new(withSegment(jpeg, 0xe2, profile)): false} {
		file, err := open(codec.JPEG, *data)
		require.NoError(t, err)
		assert.Equal(t, bounded, file.Bounded)
	}
}

func TestNoneKeepsOriginals(t *testing.T) {
	t.Parallel()
	jpeg := asJPEG(t, product(1200, 300))
	assert.Equal(t, Picture{Bytes: jpeg, MediaType: "image/jpeg", SourceMediaType: "image/jpeg"}, converted(t, "none", jpeg))

	png := asPNG(t, product(300, 200))
	assert.Equal(t, evidence.Measured, converted(t, "none", paddedTo(png, MaxBytes)).Measurement.Status)
	assert.Equal(t, evidence.ReasonNeedsConverter, converted(t, "none", paddedTo(png, MaxBytes+1)).Reason)

	for height, want := range map[int]evidence.MeasurementReason{2048: evidence.NoSubject, 2049: evidence.PNGTooLarge} {
		large := asPNG(t, image.NewGray(image.Rect(0, 0, 2048, height)))
		picture := converted(t, "none", large)
		assert.Equal(t, large, picture.Bytes)
		assert.Equal(t, want, picture.Measurement.Reason)
	}
}

func TestAnEndedContextIsNotTheImagesFault(t *testing.T) {
	t.Parallel()
	c, data := converter(t, ""), asJPEG(t, product(200, 200))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := c.Convert(ctx, data)
	require.ErrorIs(t, err, context.Canceled)
	_, err = Photo(ctx, data)
	require.ErrorIs(t, err, context.Canceled)
	c.Close()
	_, err = c.Convert(t.Context(), data)
	require.ErrorIs(t, err, context.Canceled)
}
