package heif

import (
	"bytes"
	"maps"
	"slices"
)

var (
	decoderProperties = []string{"hvcC", "av1C", "a1op", "a1lx", "lsel", "ispe", "auxC"}
	knownProperties   = append([]string{"colr", "pixi", "pasp", "clap", "irot", "imir", "clli", "mdcv"}, decoderProperties...)
)

// forDecoder reports whether the decoder needs a property. It must not see pixi, which writers get wrong.
func forDecoder(p property) bool {
	return slices.Contains(decoderProperties, p.kind) || isNCLX(p)
}

func isNCLX(p property) bool { return p.kind == "colr" && bytes.HasPrefix(p.body, []byte("nclx")) }

// asRGB is a colour property whose matrix is the identity.
var asRGB = property{box: box{"colr", []byte("nclx\x00\x01\x00\x0d\x00\x00\x80")}}

// asRGBGrid returns the picture as a grid that claims to be RGB. The HEIC decoder converts a grid's tiles to RGB, each
// by its own matrix and range, and returns a picture that claims to be RGB as it is: with 8 bits, and with its alpha.
// Any other picture it returns as bare planes, without their range or alpha.
func (p *Picture) asRGBGrid() *Picture {
	grid := *p.primary
	if grid.kind != kindGrid {
		const wideSizes = 1
		size := grid.size()
		grid.kind, grid.tiles = kindGrid, []*item{{kind: grid.kind, extents: grid.extents, properties: grid.properties}}
		grid.extents = [][]byte{{0, wideSizes, 0, 0}, u32(size.X), u32(size.Y)}
	}
	grid.tiles = slices.Clone(grid.tiles)
	nclx := slices.IndexFunc(grid.properties, isNCLX)
	for i, shared := range grid.tiles {
		tile := *shared
		if nclx >= 0 && !slices.ContainsFunc(tile.properties, isNCLX) {
			tile.properties = append(slices.Clip(tile.properties), grid.properties[nclx])
		}
		grid.tiles[i] = &tile
	}
	grid.properties = []property{{box: box{"ispe", slices.Concat([]byte(noVersion), p.primary.property("ispe", noVersion))}}, asRGB}
	return &Picture{primary: &grid}
}

// plainFile returns a file of a brand that holds only the picture and what decoding it needs.
func (p *Picture) plainFile(brand string) []byte {
	items := p.items()
	ids := make(map[*item]int, len(items))
	for i, it := range items {
		ids[it] = i + 1
	}
	full := []byte(noVersion)
	var kinds, references []byte
	for _, it := range items {
		kinds = append(kinds, newBox("infe", []byte{2, 0, 0, 0}, u16(ids[it]), u16(0), []byte(it.kind), []byte{0})...)
		references = append(references, it.references(ids)...)
	}
	if references != nil {
		references = newBox("iref", full, references)
	}
	head := func(locations []byte) []byte {
		return slices.Concat(
			newBox("ftyp", []byte(brand), u32(0), []byte("mif1"+brand)),
			newBox("meta", full,
				newBox("hdlr", full, u32(0), []byte("pict"), make([]byte, 13)),
				newBox("pitm", full, u16(ids[p.primary])),
				newBox("iloc", full, []byte{0x44, 0}, u16(len(items)), locations),
				newBox("iinf", full, u16(len(items)), kinds),
				references,
				propertiesBox(items),
			),
		)
	}
	const locationSize = 14
	start := len(head(make([]byte, locationSize*len(items)))) + boxHeaderSize
	var locations, data []byte
	for _, it := range items {
		body := slices.Concat(it.extents...)
		locations = append(locations, slices.Concat(u16(ids[it]), u16(0), u16(1), u32(start+len(data)), u32(len(body)))...)
		data = append(data, body...)
	}
	return append(head(locations), newBox("mdat", data)...)
}

func (it *item) references(ids map[*item]int) (all []byte) {
	refer := func(kind string, from *item, to ...*item) {
		body := append(u16(ids[from]), u16(len(to))...)
		for _, target := range to {
			body = append(body, u16(ids[target])...)
		}
		all = append(all, newBox(kind, body)...)
	}
	if it.tiles != nil {
		refer("dimg", it, it.tiles...)
	}
	if alpha := it.alpha(); alpha != nil {
		refer("auxl", alpha, it)
		if it.premultiplied {
			refer("prem", it, alpha)
		}
	}
	return all
}

// propertiesBox lists each distinct property once, and links the items, numbered from 1, to theirs.
func propertiesBox(items []*item) []byte {
	const wideLinks, essential = 1, 0x8000
	numbers := map[string]int{}
	links := slices.Concat(u32(wideLinks), u32(len(items)))
	for i, it := range items {
		var own []byte
		for _, prop := range it.properties {
			if !forDecoder(prop) {
				continue
			}
			encoded := string(newBox(prop.kind, prop.body))
			if numbers[encoded] == 0 {
				numbers[encoded] = len(numbers) + 1
			}
			link := numbers[encoded]
			if prop.essential {
				link |= essential
			}
			own = append(own, u16(link)...)
		}
		links = append(links, slices.Concat(u16(i+1), []byte{byte(len(own) / 2)}, own)...)
	}
	var list []byte
	for _, encoded := range slices.SortedFunc(maps.Keys(numbers), func(a, b string) int { return numbers[a] - numbers[b] }) {
		list = append(list, encoded...)
	}
	return newBox("iprp", newBox("ipco", list), newBox("ipma", links))
}
