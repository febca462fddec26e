package silhouette

import (
	"image"
	"slices"
	"sync"

	"example.com/refleet/internal/rules/silhouette/raster"
)

const (
	// cell is the side of a JPEG block. An edge rings within its block, and its colour bleeds across two.
	cell = 8
	// echoCells is how many cells away an edge can still be heard.
	echoCells = 2
	// maxPooledPixels keeps the plane of a rare large picture out of the pool.
	maxPooledPixels = 1 << 20
)

// contrastMap holds how much each pixel differs from the background.
type contrastMap struct {
	bounds image.Rectangle
	pix    []uint8
	floor  uint8
	// peaks holds the highest contrast of each cell, and echoes that of the cells around it; 0 until asked for.
	peaks, echoes []uint8
	cells         image.Rectangle
}

var contrastMaps = sync.Pool{New: func() any { return new(contrastMap) }}

func contrastOf(picture raster.Rows, ground *background) *contrastMap {
	m := contrastMaps.Get().(*contrastMap)
	m.bounds, m.floor = image.Rect(0, 0, picture.Width, picture.Height), ground.floor
	m.pix = slices.Grow(m.pix[:0], picture.Width*picture.Height)[:picture.Width*picture.Height]
	for y := range picture.Height {
		ground.contrastRow(m.pix[y*picture.Width:][:picture.Width], picture.Row(y), picture.Channels)
	}
	m.cells = image.Rect(0, 0, (picture.Width+cell-1)/cell, (picture.Height+cell-1)/cell)
	m.peaks = append(m.peaks[:0], make([]uint8, m.cells.Dx()*m.cells.Dy())...)
	m.echoes = append(m.echoes[:0], make([]uint8, len(m.peaks))...)
	return m
}

func (m *contrastMap) release() {
	if len(m.pix) <= maxPooledPixels {
		contrastMaps.Put(m)
	}
}

func (m *contrastMap) at(p image.Point) *uint8 { return &m.pix[p.Y*m.bounds.Max.X+p.X] }

// row returns the part of row y that lies within area.
func (m *contrastMap) row(area image.Rectangle, y int) []uint8 {
	return m.pix[y*m.bounds.Max.X:][area.Min.X:area.Max.X]
}

// echo returns the highest contrast near p: that of the edge whose ringing p might be.
func (m *contrastMap) echo(p image.Point) uint8 {
	home := p.Div(cell)
	echo := &m.echoes[home.Y*m.cells.Max.X+home.X]
	if *echo == 0 {
		near := around(home, echoCells).Intersect(m.cells)
		for y := near.Min.Y; y < near.Max.Y; y++ {
			for x := near.Min.X; x < near.Max.X; x++ {
				*echo = max(*echo, m.peak(x, y))
			}
		}
	}
	return *echo
}

func (m *contrastMap) peak(cellX, cellY int) uint8 {
	peak := &m.peaks[cellY*m.cells.Max.X+cellX]
	if *peak == 0 {
		area := image.Rect(0, 0, cell, cell).Add(image.Pt(cellX, cellY).Mul(cell)).Intersect(m.bounds)
		*peak = max(m.peakOf(area), 1)
	}
	return *peak
}

func (m *contrastMap) peakOf(area image.Rectangle) (peak uint8) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		peak = max(peak, slices.Max(m.row(area, y)))
	}
	return peak
}

// around returns the square of the points at most reach away from p.
func around(p image.Point, reach int) image.Rectangle {
	return image.Rect(p.X-reach, p.Y-reach, p.X+reach+1, p.Y+reach+1)
}
