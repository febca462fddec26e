package heif

import (
	"errors"
	"slices"
)

// maxEntries bounds the items, extents, properties and references of a file together. A phone's photo has hundreds.
const maxEntries = 20_000

var errDamaged = errors.New("its index is damaged or cut short")

// item is a coded image, a grid of them, or metadata.
type item struct {
	kind       string
	extents    [][]byte
	missing    bool
	properties []property
	// tiles are the images of a grid, and auxiliaries those that describe this one: alpha, depth or gain.
	tiles, auxiliaries []*item
	premultiplied      bool
}

type property struct {
	box
	essential bool
}

// property returns the body of the first property of a kind that starts with prefix, after the prefix.
func (it *item) property(kind, prefix string) []byte {
	for _, p := range it.properties {
		if p.kind == kind && len(p.body) >= len(prefix) && string(p.body[:len(prefix)]) == prefix {
			return p.body[len(prefix):]
		}
	}
	return nil
}

// index is what a file's meta box says about its items.
type index struct {
	items   map[uint64]*item
	entries int
}

// primaryItem returns the picture that the file is meant to show.
func primaryItem(file []byte) (*item, error) {
	meta := find(file, "meta")
	if len(meta) < 4 {
		return nil, errors.New("it holds no still picture, or is cut short")
	}
	meta = meta[4:]
	x := &index{items: map[uint64]*item{}}
	x.readKinds(&reader{data: find(meta, "iinf")})
	x.readLocations(&reader{data: find(meta, "iloc")}, file, find(meta, "idat"))
	x.readProperties(find(meta, "iprp"))
	x.readReferences(&reader{data: find(meta, "iref")})
	r := &reader{data: find(meta, "pitm")}
	version, _ := r.versionAndFlags()
	primary := x.item(r.shortOrLong(version > 0))
	if r.short || x.entries > maxEntries {
		return nil, errDamaged
	}
	return primary, nil
}

func (x *index) item(id uint64) *item {
	if x.items[id] == nil {
		x.items[id] = new(item)
	}
	return x.items[id]
}

// more counts an entry, and reports whether reading should go on.
func (x *index) more(r *reader) bool {
	x.entries++
	return !r.short && x.entries <= maxEntries
}

func (x *index) readKinds(r *reader) {
	version, _ := r.versionAndFlags()
	r.shortOrLong(version > 0)
	for entry := range boxes(r.data) {
		if !x.more(r) {
			return
		}
		r := &reader{data: entry.body}
		version, _ := r.versionAndFlags()
		id, _ := r.shortOrLong(version > 2), r.take(2)
		x.item(id).kind = string(r.take(4))
	}
}

func (x *index) readLocations(r *reader, file, idat []byte) {
	version, _ := r.versionAndFlags()
	sizes := int(r.number(2))
	offsetSize, lengthSize, baseSize, indexSize := sizes>>12, sizes>>8&0xf, sizes>>4&0xf, sizes&0xf
	if version == 0 {
		indexSize = 0
	}
	for n := r.shortOrLong(version > 1); n > 0 && x.more(r); n-- {
		it, source := x.item(r.shortOrLong(version > 1)), file
		if version > 0 {
			source = [16][]byte{file, idat}[r.number(2)&0xf]
		}
		elsewhere, base := r.number(2) != 0, r.number(baseSize)
		for n := r.number(2); n > 0 && x.more(r); n-- {
			r.take(indexSize)
			offset, length := base+r.number(offsetSize), r.number(lengthSize)
			rest := source[min(offset, uint64(len(source))):]
			if length == 0 {
				length = uint64(len(rest))
			}
			it.missing = it.missing || elsewhere || r.short || length == 0 || length > uint64(len(rest))
			it.extents = append(it.extents, rest[:min(length, uint64(len(rest)))])
		}
	}
}

func (x *index) readProperties(iprp []byte) {
	var all []box
	for b := range boxes(find(iprp, "ipco")) {
		if all = append(all, b); len(all) == maxEntries {
			break
		}
	}
	for ipma := range boxes(iprp) {
		if ipma.kind != "ipma" {
			continue
		}
		r := &reader{data: ipma.body}
		version, flags := r.versionAndFlags()
		size := 1 + int(flags&1)
		essential := uint64(1) << (8*size - 1)
		for n := r.number(4); n > 0 && x.more(r); n-- {
			it := x.item(r.shortOrLong(version > 0))
			for n := r.number(1); n > 0 && x.more(r); n-- {
				link := r.number(size)
				if number := int(link &^ essential); number >= 1 && number <= len(all) {
					it.properties = append(it.properties, property{all[number-1], link&essential != 0})
				}
			}
		}
	}
}

func (x *index) readReferences(r *reader) {
	version, _ := r.versionAndFlags()
	for reference := range boxes(r.data) {
		if r = (&reader{data: reference.body}); !x.more(r) {
			return
		}
		from := x.item(r.shortOrLong(version > 0))
		for n := r.number(2); n > 0 && x.more(r); n-- {
			switch to := x.item(r.shortOrLong(version > 0)); reference.kind {
			case "dimg":
				from.tiles = append(from.tiles, to)
			case "auxl":
				to.auxiliaries = append(to.auxiliaries, from)
			case "prem":
				from.premultiplied = true
			}
		}
	}
}

// alphaTypes name an auxiliary image that is transparency.
var alphaTypes = []string{"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha", "urn:mpeg:hevc:2015:auxid:1"}

// alpha returns the item's transparency, or nil.
func (it *item) alpha() *item {
	for _, auxiliary := range it.auxiliaries {
		if slices.ContainsFunc(alphaTypes, func(name string) bool {
			return auxiliary.property("auxC", noVersion+name+"\x00") != nil
		}) {
			return auxiliary
		}
	}
	return nil
}
