package outline

import (
	"image"

	"example.com/refleet/internal/rules/silhouette/raster"
)

// maxSide is the longest side of a sketch. Every length in this package is in a sketch's pixels, so that an edge is
// judged alike in a large photo and a small one, and memory does not grow with the photo.
const maxSide = 720

// colour is brightness, and then how red and how blue it is.
type colour [3]int16

// sketch is a picture shrunk by a whole factor.
type sketch struct {
	size   image.Point
	factor int
	pix    []colour
}

func factorFor(picture raster.Rows) int {
	return (max(picture.Width, picture.Height) + maxSide - 1) / maxSide
}

// sketchOf averages each square of pixels, as they would look laid over white.
func sketchOf(picture raster.Rows) *sketch {
	factor := factorFor(picture)
	s := &sketch{size: image.Pt(picture.Width/factor, picture.Height/factor), factor: factor}
	s.pix = make([]colour, 0, s.size.X*s.size.Y)
	sums := make([][3]int, s.size.X)
	for y := range s.size.Y * factor {
		row := picture.Row(y)
		for x := range sums {
			for range factor {
				alpha := 0xff
				if picture.Channels == raster.RGBA {
					alpha = int(row[3])
				}
				for c := range sums[x] {
					sums[x][c] += int(row[c])*alpha + 0xff*(0xff-alpha)
				}
				row = row[picture.Channels:]
			}
		}
		if (y+1)%factor == 0 {
			for _, sum := range sums {
				whole := 0xff * factor * factor
				red, green, blue := (sum[0]+whole/2)/whole, (sum[1]+whole/2)/whole, (sum[2]+whole/2)/whole
				luma := (77*red + 150*green + 29*blue + 128) >> 8
				s.pix = append(s.pix, colour{int16(luma), int16((red - green) >> 1), int16((blue - luma) >> 1)})
			}
			clear(sums)
		}
	}
	return s
}

func (s *sketch) bounds() image.Rectangle { return image.Rectangle{Max: s.size} }

func (s *sketch) long() int { return max(s.size.X, s.size.Y) }

// at returns the colour at p, or at the nearest point of the frame.
func (s *sketch) at(p image.Point) colour {
	return s.pix[min(max(p.Y, 0), s.size.Y-1)*s.size.X+min(max(p.X, 0), s.size.X-1)]
}

// mean returns the average colour of an area that lies in the sketch.
func (s *sketch) mean(area image.Rectangle) colour {
	sum := s.weighted(area)
	return colour{sum[0] / weight, sum[1] / weight, sum[2] / weight}
}

// weighted returns weight times the mean.
func (s *sketch) weighted(area image.Rectangle) (mean colour) {
	var sum [3]int
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, pixel := range s.pix[y*s.size.X:][area.Min.X:area.Max.X] {
			sum[0], sum[1], sum[2] = sum[0]+int(pixel[0]), sum[1]+int(pixel[1]), sum[2]+int(pixel[2])
		}
	}
	for c := range mean {
		mean[c] = int16(weight * sum[c] / max(area.Dx()*area.Dy(), 1))
	}
	return mean
}

func abs[T int | int16](n T) T { return max(n, -n) }

// Memory returns the most that Find holds for a photo of so many pixels: the sketch, its edges, and their copies in
// figures, for a photo that is all edges.
func Memory(pixels int64) int64 {
	const bytesPerPixel = 64
	return bytesPerPixel * min(pixels, maxSide*maxSide)
}
