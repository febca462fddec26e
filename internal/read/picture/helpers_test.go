package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) {
	ServeChild()
	goleak.VerifyTestMain(m)
}

var red = color.NRGBA{200, 30, 30, 255}

func converter(tb testing.TB, setting string) *Converter {
	tb.Helper()
	c, err := New(setting)
	require.NoError(tb, err)
	tb.Cleanup(c.Close)
	return c
}

// converted also checks what holds for every picture that is saved.
func converted(tb testing.TB, setting string, data []byte) Picture {
	tb.Helper()
	picture, err := converter(tb, setting).Convert(tb.Context(), data)
	require.NoError(tb, err)
	require.LessOrEqual(tb, len(picture.Bytes), MaxBytes)
	require.Equal(tb, picture.Reason == "", picture.Bytes != nil)
	require.Equal(tb, picture.MediaType == evidence.MediaTypePNG, picture.Measurement != nil)
	if m := picture.Measurement; m != nil && m.Reason != evidence.PNGTooLarge {
		require.Equal(tb, silhouette.MeasurePNG(picture.Bytes), *m)
	}
	return picture
}

// product is white, with a red box in its top left quarter.
func product(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(width/8, height/8, width/2, height/2), image.NewUniform(red), image.Point{}, draw.Src)
	return img
}

func noise(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	return img
}

func asPNG(tb testing.TB, img image.Image) []byte {
	tb.Helper()
	var file bytes.Buffer
	require.NoError(tb, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img))
	return file.Bytes()
}

func asJPEG(tb testing.TB, img image.Image) []byte {
	tb.Helper()
	var file bytes.Buffer
	require.NoError(tb, jpeg.Encode(&file, img, &jpeg.Options{Quality: 90}))
	return file.Bytes()
}

func decoded(tb testing.TB, file []byte) image.Image {
	tb.Helper()
	img, err := png.Decode(bytes.NewReader(file))
	require.NoError(tb, err)
	return img
}

func pngChunk(kind string, body []byte) []byte {
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(body))), []byte(kind), body)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

const pngHeaderEnd = 33

func withChunk(file []byte, kind string, body []byte) []byte {
	return slices.Concat(file[:pngHeaderEnd], pngChunk(kind, body), file[pngHeaderEnd:])
}

// paddedTo returns the same picture in a PNG file of an exact size.
func paddedTo(file []byte, size int) []byte {
	return withChunk(file, "paDd", make([]byte, size-len(file)-12))
}

// declaring returns a PNG with another size in its header.
func declaring(file []byte, width, height uint32) []byte {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return slices.Concat(file[:8], pngChunk("IHDR", append(header, file[24:29]...)), file[pngHeaderEnd:])
}

func exif(orientation byte) []byte {
	return []byte{'M', 'M', 0, '*', 0, 0, 0, 8, 0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0}
}

func withSegment(file []byte, marker byte, body []byte) []byte {
	return slices.Concat(file[:2], binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body, file[2:])
}

func colourAt(img image.Image, x, y int) []uint8 {
	c := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
	return []uint8{c.R, c.G, c.B, c.A}
}
