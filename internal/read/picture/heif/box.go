package heif

import (
	"encoding/binary"
	"iter"
	"slices"
)

const boxHeaderSize = 8

type box struct {
	kind string
	body []byte
}

// boxes yields the boxes that follow one another in data, up to the first that is not whole.
func boxes(data []byte) iter.Seq[box] {
	return func(yield func(box) bool) {
		for len(data) >= boxHeaderSize {
			r := reader{data: data}
			size, kind := r.number(4), string(r.take(4))
			switch size {
			case 0:
				size = uint64(len(data))
			case 1:
				size = r.number(8)
			}
			header := uint64(len(data) - len(r.data))
			if r.short || size < header || size > uint64(len(data)) || !yield(box{kind, data[header:size]}) {
				return
			}
			data = data[size:]
		}
	}
}

// find returns the body of the first box of a kind, or nil.
func find(data []byte, kind string) []byte {
	for b := range boxes(data) {
		if b.kind == kind {
			return b.body
		}
	}
	return nil
}

func newBox(kind string, body ...[]byte) []byte {
	joined := slices.Concat(body...)
	return slices.Concat(u32(boxHeaderSize+len(joined)), []byte(kind), joined)
}

func u16(n int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(n)) }
func u32(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

// reader reads big-endian fields. Past the end it reads zeros, and sets short.
type reader struct {
	data  []byte
	short bool
}

func (r *reader) take(size int) []byte {
	if size > len(r.data) {
		r.data, r.short = nil, true
		return make([]byte, size)
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}

func (r *reader) number(size int) (n uint64) {
	for _, b := range r.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

// versionAndFlags reads the first four bytes of a full box.
func (r *reader) versionAndFlags() (version, flags uint64) { return r.number(1), r.number(3) }

// shortOrLong reads a field that later versions of its box widen from two bytes to four.
func (r *reader) shortOrLong(long bool) uint64 {
	if long {
		return r.number(4)
	}
	return r.number(2)
}
