package silhouette_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// declaring returns a PNG with another size in its header.
func declaring(file []byte, width, height uint32) []byte {
	file = slices.Clone(file)
	binary.BigEndian.PutUint32(file[16:], width)
	binary.BigEndian.PutUint32(file[20:], height)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func TestUnreadableFilesGetTheirReason(t *testing.T) {
	t.Parallel()
	sound := encode(t, image.NewGray(image.Rect(0, 0, 50, 50)))
	flipped := slices.Clone(sound)
	flipped[len(flipped)-14] ^= 1
	for name, c := range map[string]struct {
		file []byte
		want evidence.MeasurementReason
	}{
		"not a PNG":            {[]byte("GIF89a and so on"), evidence.PNGCorrupt},
		"wrong checksum":       {flipped, evidence.PNGCorrupt},
		"no width":             {declaring(sound, 0, 50), evidence.PNGCorrupt},
		"inflates past size":   {declaring(sound, 50, 10), evidence.PNGTooLarge},
		"at the pixel limit":   {declaring(sound, 8000, 8000), evidence.PNGTruncated},
		"over the pixel limit": {declaring(sound, 8000, 8001), evidence.PNGTooLarge},
		"overflowing size":     {declaring(sound, 1<<31-1, 1<<31-1), evidence.PNGTooLarge},
	} {
		assert.Equal(t, silhouette.Unknown(c.want), silhouette.MeasurePNG(c.file), name)
	}
	for end := range len(sound) {
		assert.Equal(t, evidence.PNGTruncated, silhouette.MeasurePNG(sound[:end]).Reason, "cut at %d", end)
	}
}

func TestEveryColourTypeGivesTheSameBox(t *testing.T) {
	t.Parallel()
	frame := image.Rect(0, 0, 90, 70)
	for _, ground := range []color.Color{color.White, color.Transparent} {
		for _, img := range []draw.Image{
			image.NewGray(frame), image.NewGray16(frame), image.NewNRGBA(frame), image.NewNRGBA64(frame),
			image.NewPaletted(frame, color.Palette{ground, grey(90)}),
		} {
			fill(img, frame, ground)
			oval(img, image.Rect(11, 7, 60, 66), grey(90))
			assert.Equal(t, evidence.Box{X: 11, Y: 7, Width: 49, Height: 59}, silhouette.MeasurePNG(encode(t, img)).BBox, "%T", img)
		}
	}
}

func TestCorpusPNGsAreReadAsTheStandardLibraryReadsThem(t *testing.T) {
	t.Parallel()
	names, err := filepath.Glob(testkit.Corpus(t, "images", "pngsuite-*.png"))
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		file, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.NotContains(t, silhouette.MeasurePNG(file).Reason, "png_", name)
		img, err := png.Decode(bytes.NewReader(file))
		require.NoError(t, err)
		rows := raster.Of(img)
		for y := range rows.Height {
			for x := range rows.Width {
				want, got := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA), rows.Row(y)[4*x:][:4]
				if require.Equal(t, want.A, got[3], name); want.A != 0 {
					require.InDeltaSlice(t, []byte{want.R, want.G, want.B}, got[:3], 1, name)
				}
			}
		}
	}
}

func FuzzMeasure(f *testing.F) {
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\x00\x00\x00\xff\xff\xff"), uint8(3))
	f.Add(append(make([]byte, 3000), bytes.Repeat([]byte{200, 9, 0, 0, 0}, 40)...), uint8(40))
	f.Fuzz(func(t *testing.T, pix []byte, width uint8) {
		if width == 0 || len(pix) < 3*int(width) {
			return
		}
		rows := raster.Packed(pix, int(width), len(pix)/3/int(width), raster.RGB)
		img := canvas(rows.Width, rows.Height, grey(0))
		for i := range rows.Width * rows.Height {
			copy(img.Pix[4*i:], pix[3*i:][:3])
		}
		m := silhouette.Measure(rows)
		require.Equal(t, silhouette.MeasurePNG(encode(t, img)), m)
		photo := silhouette.MeasurePhoto(rows)
		require.True(t, photo.Status != evidence.Measured || photo.BBox.In(photo.Image))
		require.True(t, image.Rect(0, 0, m.BBox.Width, m.BBox.Height).Add(image.Pt(m.BBox.X, m.BBox.Y)).In(img.Rect))
	})
}
