package silhouette

import (
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/tasks/evidence"
)

// Contrast runs from 0, the background itself, to 255.
const (
	// plainPercent of the border must be background. The rest allows for a subject that touches the frame.
	plainPercent = 80
	// plainContrast is the most that a pixel of a plain border differs from the background.
	plainContrast = 10
	// leastFloor is the contrast that compression gives even to flat areas.
	leastFloor = 6
)

// lumaWeights are the shares of red, green and blue in brightness, in 256ths.
var lumaWeights = [3]int32{77, 150, 29}

// background is what surrounds the subject.
type background struct {
	transparent bool
	rgb         [3]uint8
	// flat says that the border is of one colour, as in a cut-out, and not merely near it.
	flat bool
	// floor is the contrast up to which a pixel may be only noise.
	floor uint8
	// shift holds how much brighter than rgb each value of each channel makes a pixel, in 256ths. That is in the upper
	// half of an entry, and again without its sign in the lower, so that one addition sums both.
	shift [3][256]int64
	// plainRun is a run of pixels of the colour rgb.
	plainRun [run * raster.RGB]uint8
}

const run = 32

// backgroundOf judges the background from the picture's outermost pixels, and reports whether it is plain.
func backgroundOf(picture raster.Rows) (*background, bool) {
	border := borderOf(picture)
	var channels [raster.RGBA]histogram
	for _, pixel := range border {
		for c, value := range pixel {
			channels[c][value]++
		}
	}
	ground := &background{transparent: channels[3].percentile(50) <= plainContrast}
	for c := range ground.rgb {
		ground.rgb[c] = channels[c].percentile(50)
		for value := range 256 {
			shift := lumaWeights[c] * (int32(value) - int32(ground.rgb[c]))
			ground.shift[c][value] = int64(shift)<<32 | int64(abs(shift))
		}
	}
	for i := range ground.plainRun {
		ground.plainRun[i] = ground.rgb[i%raster.RGB]
	}

	var contrasts histogram
	var one [1]uint8
	for _, pixel := range border {
		ground.contrastRow(one[:], pixel[:], raster.RGBA)
		contrasts[one[0]]++
	}
	ground.flat = contrasts.percentile(plainPercent) <= trace
	if contrasts.percentile(plainPercent) > plainContrast {
		return ground, false
	}
	// What is beyond plainContrast is the subject, which says nothing about the noise.
	clear(contrasts[plainContrast+1:])
	ground.floor = leastFloor + 2*contrasts.percentile(90)
	return ground, true
}

func borderOf(picture raster.Rows) [][raster.RGBA]uint8 {
	border := make([][raster.RGBA]uint8, 0, 2*(picture.Width+picture.Height))
	for y := range picture.Height {
		row, step := picture.Row(y), max(picture.Width-1, 1)
		if y == 0 || y == picture.Height-1 {
			step = 1
		}
		for x := 0; x < picture.Width; x += step {
			pixel := [raster.RGBA]uint8{3: 0xff}
			copy(pixel[:], row[x*picture.Channels:][:picture.Channels])
			border = append(border, pixel)
		}
	}
	return border
}

// contrastRow writes how much each pixel of row differs from the background, as it would look laid over it.
func (b *background) contrastRow(out, row []uint8, channels int) {
	switch {
	case b.transparent:
		for x := range out {
			out[x] = row[x*raster.RGBA+3]
		}
	case channels == raster.RGB:
		for ; len(out) >= run; out, row = out[run:], row[run*raster.RGB:] {
			contrasts, pixels := (*[run]uint8)(out), (*[run * raster.RGB]uint8)(row)
			if *pixels == b.plainRun { // Much of a product photo is exactly the background.
				clear(contrasts[:])
				continue
			}
			for x, i := 0, 0; x < run && i < len(pixels)-2; x, i = x+1, i+raster.RGB {
				contrasts[x] = b.contrast(pixels[i], pixels[i+1], pixels[i+2])
			}
		}
		for x := range out {
			out[x] = b.contrast(row[3*x], row[3*x+1], row[3*x+2])
		}
	default:
		for x := range out {
			pixel := row[x*raster.RGBA:][:raster.RGBA]
			out[x] = uint8(uint(b.contrast(pixel[0], pixel[1], pixel[2])) * uint(pixel[3]) / 0xff)
		}
	}
}

// contrast is the difference in brightness, which compression keeps sharp. A difference in hue alone, which it smears,
// counts for a quarter.
func (b *background) contrast(red, green, blue uint8) uint8 {
	sum := b.shift[0][red] + b.shift[1][green] + b.shift[2][blue]
	return uint8((max(abs(int32(sum>>32)), int32(sum)>>2) + 255) >> 8)
}

func abs(n int32) int32 { return max(n, -n) }

func (b *background) document() evidence.Background {
	if b.transparent {
		return evidence.Background{Mode: evidence.BackgroundTransparent}
	}
	return evidence.Background{Mode: evidence.BackgroundColor, RGB: &[3]int{int(b.rgb[0]), int(b.rgb[1]), int(b.rgb[2])}}
}

type histogram [256]int64

// percentile returns the least value that the given share of the counts does not exceed.
func (h *histogram) percentile(percent int64) uint8 {
	var total, seen int64
	for _, count := range h {
		total += count
	}
	for value, count := range h {
		if seen += count; seen*100 >= total*percent {
			return uint8(value)
		}
	}
	return 0xff
}
