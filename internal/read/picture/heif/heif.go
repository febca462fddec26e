// Package heif reads the container that AVIF and HEIC share, and has their pictures decoded.
//
// The bundled decoders refuse some valid containers and silently misread others. So a file's primary picture is
// moved to a plain container that they read well, and cropping, turning and colour are left to the caller.
package heif

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"example.com/refleet/internal/read/picture/pixels"
)

// The kinds of item that hold a picture.
const (
	kindHEVC = "hvc1"
	kindAV1  = "av01"
	kindGrid = "grid"
)

// noVersion is the start of a full box with version 0 and no flags.
const noVersion = "\x00\x00\x00\x00"

// IsAVIF reports whether data starts like an AVIF file.
func IsAVIF(data []byte) bool { return hasBrand(data, "avif", "avis") }

// IsHEIC reports whether data starts like a HEIF file that is not AVIF.
func IsHEIC(data []byte) bool {
	return hasBrand(data, "heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1") && !IsAVIF(data)
}

func hasBrand(data []byte, brands ...string) bool {
	if len(data) < boxHeaderSize || string(data[4:8]) != "ftyp" {
		return false
	}
	for brand := range slices.Chunk(find(data, "ftyp"), 4) {
		if slices.Contains(brands, string(brand)) {
			return true
		}
	}
	return false
}

// Picture is the primary picture of a file.
type Picture struct {
	// View is the area of the decoded image to show, before Orientation.
	View        image.Rectangle
	Orientation pixels.Orientation
	// Profile is the ICC profile, if there is one. Otherwise Primaries is an ITU-T H.273 code, or 0.
	Profile   []byte
	Primaries uint16
	// Pixels is the size of what is decoded, which cropping does not lessen.
	Pixels int64

	primary *item
	// coded is the first item with coded pixels: the primary one, or its first tile.
	coded *item
}

// Open reads a file's index. It fails if any of the picture's data is missing.
func Open(file []byte) (*Picture, error) {
	primary, err := primaryItem(file)
	if err != nil {
		return nil, err
	}
	p := &Picture{primary: primary, coded: primary, View: image.Rectangle{Max: primary.size()}}
	if primary.kind == kindGrid && len(primary.tiles) > 0 {
		p.coded = primary.tiles[0]
	}
	if err := p.check(len(file)); err != nil {
		return nil, err
	}
	for _, prop := range primary.properties {
		if err := p.transform(prop.box); err != nil {
			return nil, err
		}
	}
	return p, p.readColour()
}

// check makes sure that the picture is a coded image or a grid of them, all of one codec and all there.
func (p *Picture) check(fileSize int) error {
	if p.coded.kind != kindHEVC && p.coded.kind != kindAV1 {
		return fmt.Errorf("its picture is of the unsupported kind %q", p.coded.kind)
	}
	// Tiles may share their data, but not so as to make a small file a huge one.
	room := 4*fileSize + 1<<20
	for _, it := range p.items() {
		for _, extent := range it.extents {
			room -= len(extent)
		}
		for _, prop := range it.properties {
			if prop.essential && !slices.Contains(knownProperties, prop.kind) {
				return fmt.Errorf("it needs the unsupported property %q", prop.kind)
			}
			if forDecoder(prop) {
				room -= len(prop.body)
			}
		}
		nested := slices.ContainsFunc(it.tiles, func(tile *item) bool { return tile.kind != p.coded.kind })
		if it.missing || it.extents == nil || room < 0 || nested || it.kind != kindGrid && it.kind != p.coded.kind {
			return errDamaged
		}
		p.Pixels = max(p.Pixels, it.pixels())
	}
	return nil
}

// items returns the primary item and all that it is made of, each once.
func (p *Picture) items() []*item {
	items, seen := []*item{p.primary}, map[*item]bool{p.primary: true, nil: true}
	for next := 0; next < len(items); next++ {
		for _, part := range append(slices.Clip(items[next].tiles), items[next].alpha()) {
			if !seen[part] {
				items, seen[part] = append(items, part), true
			}
		}
	}
	return items
}

// longestSide is far beyond any limit, and keeps sums of areas from overflowing.
const longestSide = 1 << 20

func (it *item) size() image.Point {
	r := reader{data: it.property("ispe", noVersion)}
	return image.Pt(int(min(r.number(4), longestSide)), int(min(r.number(4), longestSide)))
}

// pixels returns the item's area. A grid's tiles may overhang it, but if they cover more than twice as much they count.
func (it *item) pixels() int64 {
	area := func(size image.Point) int64 { return int64(size.X) * int64(size.Y) }
	var tiles int64
	for _, tile := range it.tiles {
		tiles += area(tile.size())
	}
	return max(area(it.size()), tiles/2)
}

// transform applies a property that crops, turns or mirrors. They come in that order.
func (p *Picture) transform(prop box) error {
	r := reader{data: prop.body}
	switch prop.kind {
	case "irot":
		for range r.number(1) & 3 {
			p.Orientation = p.Orientation.TurnedLeft()
		}
	case "imir":
		leftForRight := r.number(1)&1 == 1
		p.Orientation.FlipX = p.Orientation.FlipX != leftForRight
		p.Orientation.FlipY = p.Orientation.FlipY == leftForRight
	case "clap":
		if !p.Orientation.Upright() {
			return errors.New("it is cropped after it is turned")
		}
		fraction := func() float64 { return float64(int32(r.number(4))) / float64(max(r.number(4), 1)) }
		width, height, right, down := fraction(), fraction(), fraction(), fraction()
		corner := image.Pt(int(math.Floor(right+(float64(p.View.Dx())-width)/2)), int(math.Floor(down+(float64(p.View.Dy())-height)/2)))
		crop := image.Rectangle{Max: image.Pt(int(math.Round(width)), int(math.Round(height)))}
		p.View = crop.Add(corner).Intersect(p.View)
	}
	return nil
}

func (p *Picture) readColour() error {
	for _, it := range []*item{p.coded, p.primary} {
		for _, kind := range []string{"prof", "rICC"} {
			if profile := it.property("colr", kind); profile != nil {
				p.Profile = profile
			}
		}
		if nclx := it.property("colr", "nclx"); nclx != nil {
			const perceptualQuantizer, hybridLogGamma = 16, 18
			r := reader{data: nclx}
			p.Primaries = uint16(r.number(2))
			if transfer := r.number(2); transfer == perceptualQuantizer || transfer == hybridLogGamma {
				return errors.New("it has a high dynamic range, and no version for ordinary screens")
			}
		}
	}
	return nil
}
