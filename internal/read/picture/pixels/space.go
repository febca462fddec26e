package pixels

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"

	"github.com/kovidgoyal/imaging/prism/meta"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// Space is a colour space, as the function from its channels (RGB and a zero, or CMYK) to sRGB. All run from 0 to 1.
type Space func(channels [4]float64) [3]float64

// ProfileSpace returns the space that an ICC profile gives img. It is nil for sRGB and, as in a browser, for a profile
// that is damaged or made for other channels.
func ProfileSpace(profile []byte, img image.Image) (space Space) {
	if len(profile) == 0 {
		return nil
	}
	defer func() {
		if recover() != nil {
			space = nil
		}
	}()
	parsed, err := icc.DecodeProfile(bytes.NewReader(profile))
	if err != nil {
		return nil
	}
	channels, model := 3, icc.ColorSpaceRGB
	if _, inks := img.(*image.CMYK); inks {
		channels, model = 4, icc.ColorSpaceCMYK
	}
	if parsed.Header.DataColorSpace != model {
		return nil
	}
	const compensateBlack, clamp, mapGamut, optimize = true, true, false, true
	pipeline, err := parsed.CreateTransformerToSRGB(icc.PerceptualRenderingIntent, compensateBlack, channels, clamp, mapGamut, optimize)
	if err != nil {
		return nil
	}
	if channels == 3 {
		return rgbSpace(pipeline)
	}
	in, out := new([4]float64), new([4]float64)
	return func(inks [4]float64) [3]float64 {
		*in = inks
		pipeline.TransformGeneral(out[:], in[:])
		return [3]float64(out[:])
	}
}

// PrimariesSpace returns the space that has sRGB's tone curve and the primaries with this ITU-T H.273 code. It is nil
// unless they are wider than sRGB's.
func PrimariesSpace(code uint16) Space {
	const bt2020, displayP3, srgbCurve = 9, 12, 13
	if code != bt2020 && code != displayP3 {
		return nil
	}
	points := meta.CodingIndependentCodePoints{ColorPrimaries: uint8(code), TransferCharacteristics: srgbCurve, VideoFullRange: 1}
	return rgbSpace(points.PipelineToSRGB())
}

// rgbSpace returns nil for a pipeline that changes nothing visible, as the many profiles of sRGB itself do not.
func rgbSpace(pipeline *icc.Pipeline) Space {
	space := func(c [4]float64) [3]float64 {
		r, g, b := pipeline.Transform(c[0], c[1], c[2])
		return [3]float64{r, g, b}
	}
	const visible = 1.5 / 255
	levels := [...]float64{0.2, 0.5, 0.8}
	for n := range 27 {
		probe := [4]float64{levels[n%3], levels[n/3%3], levels[n/9]}
		for c, got := range space(probe) {
			if math.Abs(got-probe[c]) > visible {
				return space
			}
		}
	}
	return nil
}

// overprints are the sRGB colours of solid press inks on coated paper, indexed by the bits C, M, Y and K from the lowest.
// Cyan lies outside sRGB, hence its negative red.
var overprints = [16][3]float64{
	{255, 255, 255}, {-45, 174, 239}, {236, 0, 140}, {46, 49, 146}, {255, 242, 0}, {-45, 166, 81}, {237, 28, 36}, {54, 54, 57},
	{35, 31, 32}, {0, 20, 30}, {35, 0, 3}, {0, 0, 1}, {28, 25, 0}, {0, 17, 0}, {34, 0, 0}, {0, 0, 0},
}

// pressInks is the space of CMYK without a profile: a mix of the overprints by the area that each covers. Taking the
// inks for ideal filters instead would give garish colours.
func pressInks(inks [4]float64) (rgb [3]float64) {
	for set, colour := range overprints {
		area := 1.0 / 255
		for i, ink := range inks {
			if set>>i&1 == 0 {
				ink = 1 - ink
			}
			area *= ink
		}
		for c := range rgb {
			rgb[c] += area * colour[c]
		}
	}
	return rgb
}

// toSRGB converts the first three channels of each pixel in place. Photos repeat colours, so results are remembered.
func (s Space) toSRGB(pix []byte, channels int, inks bool) {
	const memoBits = 16
	type entry struct {
		from  [4]byte
		to    [3]byte
		known bool
	}
	memo := make([]entry, 1<<memoBits)
	for ; len(pix) > 0; pix = pix[channels:] {
		from := [4]byte{pix[0], pix[1], pix[2]}
		if inks {
			from[3] = pix[3]
		}
		e := &memo[binary.LittleEndian.Uint32(from[:])*0x9e3779b1>>(32-memoBits)]
		if !e.known || e.from != from {
			*e = entry{from: from, known: true}
			unit := func(c int) float64 { return float64(from[c]) / 255 }
			for c, level := range s([4]float64{unit(0), unit(1), unit(2), unit(3)}) {
				e.to[c] = uint8(math.Round(min(max(level, 0), 1) * 255))
			}
		}
		*(*[3]byte)(pix) = e.to
	}
}
