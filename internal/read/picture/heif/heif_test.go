package heif

import (
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/picture/pixels"
)

// container returns a file with one picture of 400 by 300 pixels, which has these essential properties too.
func container(kind string, properties ...[]byte) []byte {
	full := []byte(noVersion)
	properties = append([][]byte{newBox("ispe", full, u32(400), u32(300))}, properties...)
	links := slices.Concat(full, u32(1), u16(7), []byte{byte(len(properties))})
	for i := range properties {
		links = append(links, 0x80|byte(i+1))
	}
	return slices.Concat(newBox("ftyp", []byte("mif1"), u32(0)), newBox("meta", full,
		newBox("pitm", full, u16(7)),
		newBox("iinf", full, u16(1), newBox("infe", []byte{2, 0, 0, 0}, u16(7), u16(0), []byte(kind))),
		newBox("iloc", []byte{1, 0, 0, 0, 0x44, 0}, u16(1), u16(7), u16(1), u16(0), u16(1), u32(0), u32(6)),
		newBox("iprp", newBox("ipco", properties...), newBox("ipma", links)),
		newBox("idat", []byte("pixels")),
	))
}

func TestTurnsAndMirrors(t *testing.T) {
	t.Parallel()
	turn := func(quarters byte) []byte { return newBox("irot", []byte{quarters}) }
	mirror := func(axis byte) []byte { return newBox("imir", []byte{axis}) }
	for exif, properties := range map[uint32][][]byte{
		1: nil, 2: {mirror(1)}, 3: {turn(2)}, 4: {mirror(0)}, 5: {turn(1), mirror(0)}, 6: {turn(3)}, 7: {turn(3), mirror(0)}, 8: {turn(1)},
	} {
		picture, err := Open(container(kindAV1, properties...))
		require.NoError(t, err)
		assert.Equal(t, pixels.FromEXIF(exif), picture.Orientation, exif)
	}
}

func TestCroppingDoesNotHideTheSize(t *testing.T) {
	t.Parallel()
	picture, err := Open(container(kindHEVC, newBox("clap", u32(200), u32(1), u32(101), u32(1), u32(-40), u32(1), u32(1), u32(2))))
	require.NoError(t, err)
	assert.Equal(t, image.Rect(60, 100, 260, 201), picture.View)
	assert.EqualValues(t, 400*300, picture.Pixels)
}

func TestWhatCannotBeShownFaithfullyIsRefused(t *testing.T) {
	t.Parallel()
	for want, file := range map[string][]byte{
		"unsupported kind":     container("iovl"),
		"unsupported property": container(kindAV1, newBox("warp")),
		"high dynamic range":   container(kindAV1, newBox("colr", []byte("nclx"), u16(9), u16(16), u16(9), []byte{0})),
		"no still picture":     newBox("ftyp", []byte("avis")),
	} {
		_, err := Open(file)
		assert.ErrorContains(t, err, want)
	}
}

// FuzzContainer checks that the plain file holds the same picture as the one it was made from.
func FuzzContainer(f *testing.F) {
	single := container(kindHEVC, newBox("hvcC", make([]byte, 23)), newBox("irot", []byte{1}))
	picture, err := Open(single)
	require.NoError(f, err)
	f.Add(single)
	f.Add(picture.asRGBGrid().plainFile("heic"))
	f.Fuzz(func(t *testing.T, file []byte) {
		picture, err := Open(file)
		if err != nil {
			return
		}
		picture.BytesPerPixel()
		picture.asRGBGrid().plainFile("heic")
		again, err := primaryItem(picture.plainFile("avif"))
		require.NoError(t, err)
		require.Equal(t, slices.Concat(picture.primary.extents...), slices.Concat(again.extents...))
		require.Len(t, again.tiles, len(picture.primary.tiles))
	})
}
